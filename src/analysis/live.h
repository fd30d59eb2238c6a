/* The registers whose values the code still needs at a place. */
#ifndef ANALYSIS_LIVE_H
#define ANALYSIS_LIVE_H

#include "analysis/graph.h"

/* By operand code, with SCC as SOURCE_SCC. */
struct register_set {
    uint64_t bits[REGISTER_CODES / 64];
};

static inline bool register_set_has(const struct register_set *set, unsigned code) {
    return set->bits[code / 64] >> code % 64 & 1;
}

static inline void register_set_add(struct register_set *set, unsigned code) {
    set->bits[code / 64] |= UINT64_C(1) << code % 64;
}

/* Finds the registers that some path from the start of a step reads before it has overwritten
 * them. In doubt a register is live: a call, an unknown jump or word, and an indexed move read all.
 * False without memory. */
bool live_registers(const struct graph *graph, uint32_t step, struct register_set *live);

#endif
