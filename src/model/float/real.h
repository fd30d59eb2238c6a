/* The rounding core. A float of any format is unpacked into a `struct real`, worked on exactly, and
 * rounded once. It is all done in integers, so that the host's float modes cannot reach it. */
#ifndef MODEL_FLOAT_REAL_H
#define MODEL_FLOAT_REAL_H

#include "model/float/format.h"

__extension__ typedef unsigned __int128 uint128;

enum real_kind { REAL_ZERO, REAL_FINITE, REAL_INFINITE, REAL_NAN };

/* A finite value is significand * 2^exponent, and its significand is not zero. A NaN's significand
 * is its payload, with the quiet bit at bit 63. */
struct real {
    uint128 significand;
    int exponent;
    enum real_kind kind;
    bool negative;
};

#define REAL_QUIET_BIT (UINT64_C(1) << 63)

/* The first four are the values of the MODE register. */
enum round_mode { ROUND_NEAREST_EVEN, ROUND_UP, ROUND_DOWN, ROUND_TO_ZERO, ROUND_STOCHASTIC };

/* All zeros is IEEE 754's default. */
struct rounding {
    enum round_mode mode;
    bool flushes;    /* a result that is tiny after rounding becomes a zero of its sign */
    bool saturates;  /* an overflow gives the largest number; an infinity stays what it is */
    uint32_t random; /* stochastic rounding adds this many 2^-32 of the last place, and truncates */
};

/* A number's significand is the stored fraction with its leading bit, and is not normalised. */
struct real float_unpack(enum float_type type, uint64_t bits);

/* A format without infinities gives its NaN for one, or its largest number if it has neither. A NaN
 * keeps its sign and the top of its payload, and becomes quiet only if none of that is left. */
uint64_t float_round(enum float_type type, struct real value, struct rounding rounding);

/* The bits of the largest finite number. */
uint64_t float_largest(enum float_type type);

struct real real_from_integer(int64_t value);

/* Rounds, and then limits the result to the range. A NaN gives 0. */
int64_t real_to_integer(struct real value, enum round_mode mode, int64_t least, int64_t most);

/* Rounds to a multiple of 2^unit. A result of zero keeps the sign. */
struct real real_round(struct real value, int unit, struct rounding rounding);

/* In these two, the first NaN operand passes unchanged, and an invalid operation gives the default
 * NaN. A product is exact; its factors' significands must fit 64 bits. */
struct real real_multiply(struct real a, struct real b);

/* A sum is exact to 120 bits, and its last bit tells whether more follow, so it rounds as the exact
 * sum would. The mode only decides the sign of a sum that cancels. */
struct real real_add(struct real a, struct real b, enum round_mode mode);

/* The exponent of a finite value's lowest set bit. Its significand must fit 64 bits. */
static inline int real_lowest_exponent(struct real value) {
    return value.exponent + __builtin_ctzll((uint64_t)value.significand);
}

/* The exponent of a finite value's leading bit. */
static inline int real_leading_exponent(struct real value) {
    const uint64_t high = (uint64_t)(value.significand >> 64);
    return value.exponent +
           (high ? 127 - __builtin_clzll(high) : 63 - __builtin_clzll((uint64_t)value.significand));
}

/* Multiplies by 2^power. */
static inline struct real real_scale(struct real value, int power) {
    value.exponent += power;
    return value;
}

static inline struct real real_negate(struct real value) {
    value.negative = !value.negative;
    return value;
}

static inline struct real real_default_nan(void) {
    return (struct real){REAL_QUIET_BIT, 0, REAL_NAN, true};
}

/* Leaves a number as it is. */
static inline struct real real_quiet(struct real value) {
    if (value.kind == REAL_NAN)
        value.significand |= REAL_QUIET_BIT;
    return value;
}

#endif
