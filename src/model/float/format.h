/* The float formats, and what can be read off a value's bits. */
#ifndef MODEL_FLOAT_FORMAT_H
#define MODEL_FLOAT_FORMAT_H

#include "base/util.h"

enum float_type {
    FLOAT_F64,
    FLOAT_F32,
    FLOAT_F16,
    FLOAT_BF16,
    FLOAT_FP8,      /* the Open Compute Project's E4M3 */
    FLOAT_BF8,      /* its E5M2 */
    FLOAT_FP8_FNUZ, /* gfx942's E4M3 */
    FLOAT_BF8_FNUZ, /* gfx942's E5M2 */
    FLOAT_FP6,      /* E2M3 */
    FLOAT_BF6,      /* E3M2 */
    FLOAT_FP4,      /* E2M1 */
    FLOAT_E5M3,     /* a scale, without a sign */
    FLOAT_E8M0,     /* a power of two, without a sign or a zero */
    FLOAT_TYPE_COUNT,
};

/* Which codes are not finite numbers. */
enum float_specials {
    SPECIALS_IEEE,          /* the largest exponent holds infinities and NaNs */
    SPECIALS_LAST_CODE,     /* a magnitude of all ones is NaN */
    SPECIALS_NEGATIVE_ZERO, /* the code of -0 is NaN */
    SPECIALS_NONE,
};

/* The bits of a denormal mode. */
enum { KEEP_INPUTS = 1, KEEP_OUTPUTS = 2, KEEP_DENORMALS = KEEP_INPUTS | KEEP_OUTPUTS };

struct float_format {
    uint8_t bits;
    uint8_t exponent_bits;
    uint8_t fraction_bits;
    int16_t bias;
    enum float_specials specials;
};

static inline struct float_format float_format(enum float_type type) {
    static const struct float_format formats[FLOAT_TYPE_COUNT] = {
        [FLOAT_F64] = {64, 11, 52, 1023, SPECIALS_IEEE},
        [FLOAT_F32] = {32, 8, 23, 127, SPECIALS_IEEE},
        [FLOAT_F16] = {16, 5, 10, 15, SPECIALS_IEEE},
        [FLOAT_BF16] = {16, 8, 7, 127, SPECIALS_IEEE},
        [FLOAT_FP8] = {8, 4, 3, 7, SPECIALS_LAST_CODE},
        [FLOAT_BF8] = {8, 5, 2, 15, SPECIALS_IEEE},
        [FLOAT_FP8_FNUZ] = {8, 4, 3, 8, SPECIALS_NEGATIVE_ZERO},
        [FLOAT_BF8_FNUZ] = {8, 5, 2, 16, SPECIALS_NEGATIVE_ZERO},
        [FLOAT_FP6] = {6, 2, 3, 1, SPECIALS_NONE},
        [FLOAT_BF6] = {6, 3, 2, 3, SPECIALS_NONE},
        [FLOAT_FP4] = {4, 2, 1, 1, SPECIALS_NONE},
        [FLOAT_E5M3] = {8, 5, 3, 15, SPECIALS_LAST_CODE},
        [FLOAT_E8M0] = {8, 8, 0, 127, SPECIALS_LAST_CODE},
    };
    return formats[type];
}

static inline uint64_t float_magnitude(enum float_type type, uint64_t bits) {
    const struct float_format format = float_format(type);
    return bits & low_bits((unsigned)format.exponent_bits + format.fraction_bits);
}

/* 0 for a format without a sign. */
static inline uint64_t float_sign_bit(enum float_type type) {
    return low_bits(float_format(type).bits) ^ float_magnitude(type, UINT64_MAX);
}

static inline bool float_is_negative(enum float_type type, uint64_t bits) {
    return (bits & float_sign_bit(type)) != 0;
}

/* The exponent as it is stored, with its bias. */
static inline int float_exponent_field(enum float_type type, uint64_t bits) {
    /* NOLINTNEXTLINE(clang-analyzer-core.BitwiseShift): it cannot see into the table. */
    return (int)(float_magnitude(type, bits) >> float_format(type).fraction_bits);
}

static inline uint64_t float_one(enum float_type type) {
    return (uint64_t)float_format(type).bias << float_format(type).fraction_bits;
}

/* The rest is for the formats with SPECIALS_IEEE. */

static inline uint64_t float_infinity(enum float_type type) {
    return low_bits(float_format(type).exponent_bits) << float_format(type).fraction_bits;
}

static inline uint64_t float_quiet_bit(enum float_type type) {
    return (UINT64_C(1) << float_format(type).fraction_bits) / 2;
}

/* What an invalid operation gives on AMD's GPUs: the negative quiet NaN. */
static inline uint64_t float_default_nan(enum float_type type) {
    return float_sign_bit(type) | float_infinity(type) | float_quiet_bit(type);
}

static inline bool float_is_zero(enum float_type type, uint64_t bits) {
    return !float_magnitude(type, bits);
}

static inline bool float_is_denormal(enum float_type type, uint64_t bits) {
    return !float_is_zero(type, bits) && !float_exponent_field(type, bits);
}

static inline bool float_is_infinite(enum float_type type, uint64_t bits) {
    return float_magnitude(type, bits) == float_infinity(type);
}

static inline bool float_is_nan(enum float_type type, uint64_t bits) {
    return float_magnitude(type, bits) > float_infinity(type);
}

static inline bool float_is_signalling(enum float_type type, uint64_t bits) {
    return float_is_nan(type, bits) && !(bits & float_quiet_bit(type));
}

/* Turns a denormal into a zero of its sign. */
static inline uint64_t float_flush(enum float_type type, uint64_t bits) {
    return float_is_denormal(type, bits) ? bits & float_sign_bit(type) : bits;
}

/* Puts numbers in order, with -0 below +0. */
static inline int64_t float_rank(enum float_type type, uint64_t bits) {
    const int64_t size = (int64_t)float_magnitude(type, bits);
    return float_is_negative(type, bits) ? -size - 1 : size;
}

#endif
