/* Sets of GPUs, with a bit for each of `targets`, and short names for them. */
#ifndef EXPLAIN_TARGET_SET_H
#define EXPLAIN_TARGET_SET_H

#include "isa/opcode.h"

typedef uint64_t target_set;

static inline target_set target_bit(const struct target *target) {
    return UINT64_C(1) << (target - targets);
}

/* The set must not be empty. */
static inline const struct target *first_target(target_set set) {
    return &targets[__builtin_ctzll(set)];
}

/* gfx1100, which cop takes where nothing says otherwise. */
const struct target *usual_target(void);

/* Neither has generic targets. */
target_set targets_with(enum mnemonic mnemonic);
target_set targets_in(unsigned families);

/* Appends a list such as "gfx9, gfx1030-gfx1036, gfx12". */
void target_set_format(target_set set, struct buffer *out);

#endif
