/* The LDS accesses of one kernel, and the layouts that would suit them better. */
#ifndef CLI_KERNEL_BANKS_REPORT_H
#define CLI_KERNEL_BANKS_REPORT_H

#include "banks/kernel.h"
#include "object/source_lines.h"

struct kernel_banks_style {
    bool json;
    bool suggests;
    uint32_t pitch; /* or 0 */
    struct phase_tables from;
};

struct kernel_banks_report {
    const struct routine *routine;
    const struct kernel_banks *banks;
    struct source_lines *lines; /* or NULL */
    struct kernel_banks_style style;
};

void kernel_banks_put(const struct kernel_banks_report *report, struct buffer *out);

#endif
