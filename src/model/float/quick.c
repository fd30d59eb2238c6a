/* The quick forms of the common float functions, on the host's own floats. Each loop has a
 * fixed length and no branch, so that it vectorises. A NaN, and a denormal that the mode would
 * flush, leave their lane to the exact function. */
#include "model/float/rules.h"

#include <math.h>

#define INLINED static inline __attribute__((always_inline))

/* Without an instruction for it, fma would be a slow call into libm. */
#ifdef __x86_64__
#define FUSING __attribute__((target("avx2,fma")))
#define HOST_FUSES (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
#else
#define FUSING
#define HOST_FUSES true
#endif

enum { BLOCK = 32 };

INLINED float as_float(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

INLINED double as_double(uint32_t low, uint32_t high) {
    const uint64_t bits = low | (uint64_t)high << 32;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

INLINED uint32_t is_nan(uint32_t bits) {
    return (int32_t)(bits & INT32_MAX) > (int32_t)float_infinity(FLOAT_F32);
}

/* The least normal number counts too, since a tiny result may have been rounded up to it. */
INLINED uint32_t is_tiny(uint32_t bits) {
    return (bits & INT32_MAX) - 1 < UINT32_C(1) << 23;
}

static bool keeps_denormals(const struct operation *operation, enum float_type type) {
    return float_denormal_mode(operation, type) == KEEP_DENORMALS;
}

VECTORISED static uint64_t tiny_lanes(const uint32_t *values, size_t count) {
    uint64_t lanes = 0;
    for (size_t first = 0; first < count; first += BLOCK) {
        uint32_t block = 0;
        for (uint32_t i = 0; i < BLOCK; i++)
            block |= is_tiny(values[first + i]) << i;
        lanes |= (uint64_t)block << first;
    }
    return lanes;
}

/* The lanes that a mode which flushes f32 denormals may change. */
static uint64_t flushed_lanes(const struct operation *operation, const struct wave_operands *wave) {
    if (keeps_denormals(operation, FLOAT_F32))
        return 0;
    uint64_t lanes =
        operation->result == ELEMENT_F32 ? tiny_lanes(wave->result_low, wave->lanes) : 0;
    for (size_t i = 0; i < MOST_SOURCES; i++)
        if (operation->sources[i] == ELEMENT_F32)
            lanes |= tiny_lanes(wave->low[i], wave->lanes);
    return lanes;
}

/* Whether every operand is of this type, which the host rounds as the mode asks. */
static bool is_plain(const struct operation *operation, enum element element) {
    bool plain = operation->result == element;
    for (size_t i = 0; i < MOST_SOURCES; i++)
        plain &= operation->sources[i] == element || operation->sources[i] == ELEMENT_NONE;
    if (element == ELEMENT_F32)
        return plain && operation->modes.round32 == ROUND_NEAREST_EVEN;
    return plain && operation->modes.round16 == ROUND_NEAREST_EVEN &&
           keeps_denormals(operation, FLOAT_F64);
}

enum formula { SUM, DIFFERENCE, REVERSED_DIFFERENCE, PRODUCT, FUSED };

INLINED float evaluate_f32(enum formula formula, float a, float b, float c) {
    switch (formula) {
    case SUM: return a + b;
    case DIFFERENCE: return a - b;
    case REVERSED_DIFFERENCE: return b - a;
    case PRODUCT: return a * b;
    default: return fmaf(a, b, c);
    }
}

INLINED uint32_t block_f32(enum formula formula, const uint32_t *a, const uint32_t *b,
                           const uint32_t *c, uint32_t *restrict result) {
    uint32_t nans = 0;
    for (uint32_t i = 0; i < BLOCK; i++) {
        const float value = evaluate_f32(formula, as_float(a[i]), as_float(b[i]), as_float(c[i]));
        result[i] = load32(&value);
        nans |= is_nan(result[i]) << i;
    }
    return nans;
}

INLINED double evaluate_f64(enum formula formula, double a, double b, double c) {
    switch (formula) {
    case SUM: return a + b;
    case DIFFERENCE: return a - b;
    case REVERSED_DIFFERENCE: return b - a;
    case PRODUCT: return a * b;
    default: return fma(a, b, c);
    }
}

/* Moved into an f32's place, a finite f16 is too small by the difference of the biases. */
INLINED double widen_f16(uint32_t bits) {
    return as_float((bits & 0x8000) << 16 | (bits & 0x7fff) << 13) * 0x1p112F;
}

/* A double is close enough to the exact result that rounding it again changes nothing. Only a zero
 * or a normal f16 is made here, from finite operands. */
INLINED uint32_t block_f16(enum formula formula, const uint32_t *a, const uint32_t *b,
                           const uint32_t *c, uint32_t *restrict result) {
    enum { DROPPED = 52 - 10, REBIAS = (1023 - 15) << 10, LEAST = 0x400, INFINITE = 0x7c00 };
    uint32_t left = 0;
    for (uint32_t i = 0; i < BLOCK; i++) {
        const double value =
            evaluate_f64(formula, widen_f16(a[i]), widen_f16(b[i]), widen_f16(c[i]));
        const uint64_t size = load64(&value) & INT64_MAX;
        const uint32_t rounded =
            (uint32_t)((size + low_bits(DROPPED - 1) + (size >> DROPPED & 1)) >> DROPPED);
        const uint32_t magnitude = MAX(rounded, REBIAS) - REBIAS;
        const uint32_t largest =
            MAX(MAX(a[i] & 0x7fff, b[i] & 0x7fff), MAX(c[i] & 0x7fff, magnitude));
        result[i] = ((uint32_t)(load64(&value) >> 48) & 0x8000) | magnitude;
        left |= (uint32_t)((largest >= INFINITE) | ((rounded != 0) & (magnitude < LEAST))) << i;
    }
    return left;
}

INLINED uint32_t block_f64(enum formula formula, const struct wave_operands *wave, size_t first,
                           uint32_t *restrict low, uint32_t *restrict high) {
    const struct wave_operands in = *wave;
    const size_t third = formula == FUSED ? 2 : 0;
    uint32_t nans = 0;
    for (uint32_t i = 0; i < BLOCK; i++) {
        const double a = as_double(in.low[0][first + i], in.high[0][first + i]);
        const double b = as_double(in.low[1][first + i], in.high[1][first + i]);
        const double c = as_double(in.low[third][first + i], in.high[third][first + i]);
        const double value = evaluate_f64(formula, a, b, c);
        low[i] = (uint32_t)load64(&value);
        high[i] = (uint32_t)(load64(&value) >> 32);
        /* The host's NaNs are quiet, so the high word tells. */
        nans |= (uint32_t)((high[i] & INT32_MAX) > float_infinity(FLOAT_F64) >> 32) << i;
    }
    return nans;
}

INLINED uint64_t compute(enum formula formula, const struct operation *operation,
                         struct wave_operands *wave) {
    const uint32_t *const third = wave->low[formula == FUSED ? 2 : 0];
    const bool has_f64 = formula != DIFFERENCE && formula != REVERSED_DIFFERENCE;
    uint64_t left = 0;
    if (is_plain(operation, ELEMENT_F32)) {
        for (size_t at = 0; at < wave->lanes; at += BLOCK)
            left |= (uint64_t)block_f32(formula, wave->low[0] + at, wave->low[1] + at, third + at,
                                        wave->result_low + at)
                    << at;
        return left | flushed_lanes(operation, wave);
    }
    if (is_plain(operation, ELEMENT_F16)) {
        for (size_t at = 0; at < wave->lanes; at += BLOCK)
            left |= (uint64_t)block_f16(formula, wave->low[0] + at, wave->low[1] + at, third + at,
                                        wave->result_low + at)
                    << at;
        return left;
    }
    if (!has_f64 || !is_plain(operation, ELEMENT_F64))
        return UINT64_MAX;
    for (size_t at = 0; at < wave->lanes; at += BLOCK)
        left |=
            (uint64_t)block_f64(formula, wave, at, wave->result_low + at, wave->result_high + at)
            << at;
    return left;
}

VECTORISED static uint64_t add(const struct operation *operation, struct wave_operands *wave) {
    switch (operation->variant) {
    case SUM_PLAIN: return compute(SUM, operation, wave);
    case SUM_SUBTRACTS: return compute(DIFFERENCE, operation, wave);
    default: return compute(REVERSED_DIFFERENCE, operation, wave);
    }
}

VECTORISED static uint64_t multiply(const struct operation *operation, struct wave_operands *wave) {
    return compute(PRODUCT, operation, wave);
}

FUSING static uint64_t fuse(const struct operation *operation, struct wave_operands *wave) {
    return compute(FUSED, operation, wave);
}

uint64_t float_add_quickly(const struct operation *operation, struct wave_operands *wave) {
    return add(operation, wave);
}

uint64_t float_multiply_quickly(const struct operation *operation, struct wave_operands *wave) {
    return operation->variant & PRODUCT_ZERO_WINS ? UINT64_MAX : multiply(operation, wave);
}

uint64_t float_fma_quickly(const struct operation *operation, struct wave_operands *wave) {
    return HOST_FUSES ? fuse(operation, wave) : UINT64_MAX;
}

/* As float_rank. */
INLINED int32_t rank(uint32_t bits) {
    return (int32_t)bits < 0 ? (int32_t)(bits ^ INT32_MAX) : (int32_t)bits;
}

VECTORISED static uint32_t choose_block(bool larger, const uint32_t *a, const uint32_t *b,
                                        uint32_t *restrict result) {
    const uint32_t flip = larger ? UINT32_MAX : 0;
    uint32_t nans = 0;
    for (uint32_t i = 0; i < BLOCK; i++) {
        const uint32_t smaller = rank(a[i]) < rank(b[i]) ? a[i] : b[i];
        result[i] = smaller ^ ((a[i] ^ b[i]) & flip);
        nans |= (is_nan(a[i]) | is_nan(b[i])) << i;
    }
    return nans;
}

uint64_t float_choose_quickly(const struct operation *operation, struct wave_operands *wave) {
    uint64_t left = 0;
    if (operation->result != ELEMENT_F32 || operation->sources[2] != ELEMENT_NONE)
        return UINT64_MAX;
    for (size_t at = 0; at < wave->lanes; at += BLOCK)
        left |= (uint64_t)choose_block(operation->variant & CHOOSE_FIRST_MAX, wave->low[0] + at,
                                       wave->low[1] + at, wave->result_low + at)
                << at;
    return left | flushed_lanes(operation, wave);
}

VECTORISED static uint32_t compare_block(unsigned relations, const uint32_t *a, const uint32_t *b) {
    uint32_t less = 0;
    uint32_t equal = 0;
    uint32_t greater = 0;
    for (uint32_t i = 0; i < BLOCK; i++) {
        less |= (uint32_t)(as_float(a[i]) < as_float(b[i])) << i;
        equal |= (uint32_t)(as_float(a[i]) == as_float(b[i])) << i;
        greater |= (uint32_t)(as_float(a[i]) > as_float(b[i])) << i;
    }
    return (relations & IF_LESS ? less : 0) | (relations & IF_EQUAL ? equal : 0) |
           (relations & IF_GREATER ? greater : 0) |
           (relations & IF_UNORDERED ? ~(less | equal | greater) : 0);
}

uint64_t float_compare_quickly(const struct operation *operation, struct wave_operands *wave) {
    if (operation->sources[0] != ELEMENT_F32)
        return UINT64_MAX;
    wave->flags_out = 0;
    for (size_t at = 0; at < wave->lanes; at += BLOCK)
        wave->flags_out |=
            (uint64_t)compare_block(operation->variant, wave->low[0] + at, wave->low[1] + at) << at;
    return flushed_lanes(operation, wave);
}
