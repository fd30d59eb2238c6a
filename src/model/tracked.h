/* Values that may be undefined in part, and the integer primitives that follow their bits. */
#ifndef MODEL_TRACKED_H
#define MODEL_TRACKED_H

#include "model/causes.h"
#include "model/function.h"

/* One value of up to 64 bits. It is undefined by the bit, so that a lane mask can be undefined by
 * the lane. An approximate bit counts as unknown too, but keeps the value that correct rounding
 * gives it. */
struct scalar {
    uint64_t value;
    uint64_t unknown;
    uint8_t cause; /* means nothing while no bit is unknown */
};

enum primitive {
    PRIMITIVE_NONE,
    PRIMITIVE_MOVE,
    PRIMITIVE_ADD,
    PRIMITIVE_SUB,
    PRIMITIVE_RSUB,
    PRIMITIVE_MUL,
    PRIMITIVE_MUL_HIGH,
    PRIMITIVE_MIN,
    PRIMITIVE_MAX,
    PRIMITIVE_AND,
    PRIMITIVE_AND_NOT,
    PRIMITIVE_OR,
    PRIMITIVE_XOR,
    PRIMITIVE_SHL,
    PRIMITIVE_SHR,
    /* Atomics only. */
    PRIMITIVE_INC,
    PRIMITIVE_DEC,
    PRIMITIVE_MSKOR,
    PRIMITIVE_CMPST,
    PRIMITIVE_WRAP,
    PRIMITIVE_CONDXCHG,
    PRIMITIVE_COND_SUB,
    PRIMITIVE_SUB_CLAMP,
    PRIMITIVE_ARRIVE,
    /* Compares. From NEVER, bits 0, 1 and 2 say whether it holds for less, equal and greater. */
    PRIMITIVE_NEVER,
    PRIMITIVE_LT,
    PRIMITIVE_EQ,
    PRIMITIVE_LE,
    PRIMITIVE_GT,
    PRIMITIVE_NE,
    PRIMITIVE_GE,
    PRIMITIVE_ALWAYS,
};

static inline struct scalar known(uint64_t value) {
    return (struct scalar){value, 0, 0};
}

static inline struct scalar undefined(uint64_t bits, uint8_t cause) {
    return (struct scalar){0, bits, cause};
}

static inline uint8_t scalar_cause(struct scalar scalar) {
    return scalar.unknown ? scalar.cause : 0;
}

/* Whether some of it is worse than approximate. */
static inline bool is_undefined(struct scalar scalar) {
    return scalar.unknown && scalar.cause != CAUSE_APPROXIMATE;
}

static inline uint8_t cause_of_both(struct scalar a, struct scalar b) {
    return worse_cause(scalar_cause(a), scalar_cause(b));
}

/* A value all of which depends on `input`. */
static inline struct scalar scalar_spoiled_by(struct scalar value, struct scalar input) {
    return input.unknown ? (struct scalar){value.value, UINT64_MAX, cause_of_both(value, input)}
                         : value;
}

/* `low` must have no bit where the shifted `high` has one. */
static inline struct scalar scalar_join(struct scalar low, struct scalar high, unsigned shift) {
    return (struct scalar){low.value | high.value << shift, low.unknown | high.unknown << shift,
                           cause_of_both(low, high)};
}

/* The low bits of a value, extended with zeros or with their sign. */
static inline struct scalar scalar_extend(struct scalar scalar, unsigned width, bool is_signed) {
    if (is_signed)
        return (struct scalar){(uint64_t)sign_extend(scalar.value, width),
                               (uint64_t)sign_extend(scalar.unknown, width), scalar.cause};
    return (struct scalar){scalar.value & low_bits(width), scalar.unknown & low_bits(width),
                           scalar.cause};
}

/* The result, in the 32 or 64 bits of the type; a compare gives 0 or 1. */
uint64_t alu_apply(enum primitive primitive, enum element type, uint64_t a, uint64_t b);

/* The same for values that may be undefined in part. A bit of the result is defined when it can be
 * seen that no undefined bit reaches it. */
struct scalar alu_track_undefined(enum primitive primitive, enum element type, struct scalar a,
                                  struct scalar b);

static inline struct scalar alu_track(enum primitive primitive, enum element type, struct scalar a,
                                      struct scalar b) {
    return a.unknown | b.unknown ? alu_track_undefined(primitive, type, a, b)
                                 : known(alu_apply(primitive, type, a.value, b.value));
}

static inline struct scalar tracked(uint64_t value, uint64_t causes) {
    return causes ? (struct scalar){value, nonzero_bytes(causes), first_cause(causes)}
                  : known(value);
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
