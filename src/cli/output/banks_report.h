/* What cop banks has found, and the ways to show it. */
#ifndef CLI_BANKS_REPORT_H
#define CLI_BANKS_REPORT_H

#include "banks/measure.h"
#include "banks/suggest.h"
#include "cli/options/command.h"

struct suggestion {
    struct lds_layout layout;
    struct buffer address; /* each lane's, as an expression */
    struct buffer general; /* the same for any `address` */
};

struct banks_report {
    struct lds_access access;
    struct buffer addresses; /* as an expression; "address" for those of a file */
    bool has_basis;          /* a measurement needs none */
    struct basis basis;
    struct prediction prediction;
    bool suggests;
    unsigned suggestion_count;
    struct suggestion suggestions[LAYOUT_KINDS];
    struct measurement measurement;
};

enum exit_status banks_print(const struct banks_report *report);
enum exit_status banks_print_json(const struct banks_report *report);
enum exit_status banks_save_picture(const struct banks_report *report, const char *path);

#endif
