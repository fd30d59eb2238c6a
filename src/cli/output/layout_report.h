/* What cop layout has been asked, and the ways to show the answer. */
#ifndef CLI_LAYOUT_REPORT_H
#define CLI_LAYOUT_REPORT_H

#include "banks/transfer.h"
#include "cli/output/tile_report.h"

enum { ANY = -1 };

/* Which elements to show. Each number may be ANY. */
struct selection {
    unsigned operands; /* a bit each */
    int at[AXES];
    int lane;
    int vector; /* a register, counted from the operand's first */
};

struct layout_report {
    struct matrix matrix;
    struct selection selection;
    bool by_lane; /* a grid of lanes and registers, and not of rows and columns */
};

static inline bool layout_shows(const struct layout_report *report, enum matrix_operand operand) {
    return report->selection.operands >> operand & 1;
}

/* The same as matrix_list_entries, but only those that are selected. */
void layout_list_entries(const struct layout_report *report, enum matrix_operand operand,
                         struct buffer *entries);

/* Such as "A: 16x16 f16, in 2 registers". */
struct operand_heading {
    char text[48];
};
struct operand_heading operand_heading(const struct matrix *matrix, enum matrix_operand operand);

/* Appends the lines that say what the instruction is. */
void layout_put_title(const struct layout_report *report, struct buffer *text);

enum exit_status layout_print_table(const struct layout_report *report);
enum exit_status layout_save_picture(const struct layout_report *report, const char *path);
enum exit_status layout_print_formulas(const struct layout_report *report);
enum exit_status layout_print_entries(const struct layout_report *report);
enum exit_status layout_print_json(const struct layout_report *report);

/* Adds what layout_print_json prints to an open object. */
void layout_add_members(const struct layout_report *report, struct buffer *out);

/* One operand's way to or from LDS. */
struct transfer_report {
    const struct layout_report *layout;
    enum matrix_operand operand;
    struct transfer transfer;
    struct transfer_accesses accesses; /* what `costs` points to */
    struct tile_report costs; /* has each step's address, but no accesses if no table applies */
};

enum exit_status transfer_print(const struct transfer_report *report);
enum exit_status transfer_print_json(const struct transfer_report *report);

#endif
