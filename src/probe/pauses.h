/* What must stand between two steps of the code that cop writes. The macros of blobs/probe.S are
 * the same, and give the reasons. */
#ifndef PROBE_PAUSES_H
#define PROBE_PAUSES_H

#include "isa/target.h"

enum pause {
    WAIT_SCALAR,
    WAIT_LDS_AND_LOADS,
    WAIT_STORES,
    WAIT_OPERANDS_READ,
    PART_LDS_FROM_GLOBAL,
    WAIT_ALU, /* any result is then ready for any use, but for those of matrix instructions */
};

/* Appends the lines that the target needs, if any. */
void put_pause(struct buffer *text, const struct target *target, enum pause pause);

/* gfx101x mishandles a branch over exactly 63 words. An s_nop beside it changes the distance. */
static inline bool branch_is_mishandled(const struct target *target, int64_t words) {
    return words == 63 && target_in(target, GFX101X);
}

#endif
