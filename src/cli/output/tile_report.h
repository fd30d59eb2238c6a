/* The conflicts of several accesses to one tile, and the layouts that have fewer. */
#ifndef CLI_TILE_REPORT_H
#define CLI_TILE_REPORT_H

#include "banks/suggest.h"
#include "cli/output/print.h"

#define FILL_NOTE "Layouts that would slow a contiguous store of the tile are left out.\n"

struct tile_report {
    struct tile tile;
    const char *addresses[LIMIT_ACCESSES]; /* of each access, as an expression in `lane` */
    bool suggests;
    unsigned layout_count;
    struct lds_layout layouts[LAYOUT_KINDS];
};

static inline void tile_report_suggest(struct tile_report *report) {
    report->suggests = true;
    report->layout_count = suggest_layouts(&report->tile, report->layouts);
}

enum exit_status tile_report_print(const struct tile_report *report);
enum exit_status tile_report_print_json(const struct tile_report *report);

/* The same, as a part of some other output. */
void tile_report_put(const struct tile_report *report, struct buffer *text);
void tile_report_add_members(const struct tile_report *report, struct buffer *out);

/* Appends a line such as "Swizzle with XOR: cycles 8, ways 1 (no conflicts), 8192 bytes of LDS". */
void put_layout_heading(const struct lds_layout *layout, struct buffer *text);

#endif
