/* Integer functions, for scalar, vector and atomic instructions alike. */
#ifndef MODEL_ALU_H
#define MODEL_ALU_H

#include "model/machine.h"

static inline struct scalar known(uint64_t value) {
    return (struct scalar){value, 0, 0};
}

/* The result, in the 32 or 64 bits of the type; a compare gives 0 or 1. */
uint64_t alu_apply(enum function function, enum value_type type, uint64_t a, uint64_t b);

/* The same for values that may be undefined in part. A bit of the result is defined when it can be
 * seen that no undefined bit reaches it. */
struct scalar alu_track_undefined(enum function function, enum value_type type, struct scalar a,
                                  struct scalar b);

static inline struct scalar alu_track(enum function function, enum value_type type, struct scalar a,
                                      struct scalar b) {
    return a.unknown | b.unknown ? alu_track_undefined(function, type, a, b)
                                 : known(alu_apply(function, type, a.value, b.value));
}

/* ADD, SUB or RSUB of 32 bits, with a carry or borrow in. That out is bit 32. */
static inline struct scalar alu_track_carry(enum function function, struct scalar a,
                                            struct scalar b, struct scalar carry) {
    return alu_track(function == FUNCTION_ADD ? FUNCTION_ADD : FUNCTION_SUB, TYPE_B64,
                     alu_track(function, TYPE_B64, a, b), carry);
}

static inline struct scalar tracked(uint64_t value, uint64_t causes) {
    return (struct scalar){value, nonzero_bytes(causes), first_cause(causes)};
}

static inline struct scalar scalar_bits(struct scalar scalar, unsigned shift, unsigned width) {
    return (struct scalar){scalar.value >> shift & low_bits(width),
                           scalar.unknown >> shift & low_bits(width), scalar.cause};
}

/* 1 if any bit is set. One defined bit that is set decides it. */
static inline struct scalar scalar_is_nonzero(struct scalar scalar) {
    const bool decided = (scalar.value & ~scalar.unknown) || !scalar.unknown;
    return (struct scalar){scalar.value != 0, !decided, scalar.cause};
}

/* `if_set` or `if_clear` by bit 0 of the condition; where they agree, it does not matter. */
struct scalar scalar_select(struct scalar condition, struct scalar if_set, struct scalar if_clear);

#endif
