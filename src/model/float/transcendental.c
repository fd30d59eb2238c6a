/* The functions that hardware only approximates. Each gives the correctly rounded value, marked as
 * approximate, but for special operands and the points where the hardware's tables are exact. */
#include "model/float/rules.h"

#include <math.h>

struct estimate {
    struct real value;
    bool is_exact;
};

static struct estimate exactly(struct real value) {
    return (struct estimate){value, true};
}

static struct estimate special(enum real_kind kind, bool negative) {
    return exactly((struct real){.kind = kind, .negative = negative});
}

static bool is_power_of_two(struct real value) {
    return !(value.significand & (value.significand - 1));
}

/* The same finite value, with its significand's leading bit at that place. */
static struct real with_leading_bit(struct real value, int place) {
    const int shift = place - (real_leading_exponent(value) - value.exponent);
    value.significand <<= shift;
    value.exponent -= shift;
    return value;
}

/* 1 / value to 120 bits, of which the last tells whether more follow. */
static struct real reciprocal(struct real value) {
    value = with_leading_bit(value, 62);
    const uint128 dividend = (uint128)1 << 120;
    const uint128 rest = dividend % value.significand << 64;
    value.significand = dividend / value.significand << 64 | rest / value.significand |
                        (rest % value.significand != 0);
    value.exponent = -value.exponent - 120 - 64;
    return value;
}

/* The root to 60 bits, likewise. */
static struct real square_root(struct real value) {
    value = with_leading_bit(value, 124 + (real_leading_exponent(value) & 1));
    uint64_t root = (uint64_t)sqrt((double)value.significand);
    root = (uint64_t)((root + value.significand / root) /
                      2); /* Newton's step ends at or just above it */
    while ((uint128)root * root > value.significand)
        root--;
    value.significand = root | ((uint128)root * root != value.significand);
    value.exponent /= 2;
    return value;
}

static struct estimate take_reciprocal(struct real x) {
    if (x.kind != REAL_FINITE)
        return special(x.kind == REAL_ZERO ? REAL_INFINITE : REAL_ZERO, x.negative);
    return (struct estimate){reciprocal(x), is_power_of_two(x)};
}

static struct estimate take_root(struct estimate x) {
    if (x.value.kind != REAL_FINITE)
        return x;
    const struct real root = square_root(x.value);
    return (struct estimate){root, x.is_exact && is_power_of_two(root)};
}

/* The rest are of 32 bits at most, so the host's long double has bits to spare. */

static long double to_host(struct real value) {
    const long double size = ldexpl((long double)(uint64_t)value.significand, value.exponent);
    return value.negative ? -size : size;
}

static struct estimate from_host(long double value, bool is_exact) {
    int exponent;
    const uint64_t significand = (uint64_t)ldexpl(frexpl(fabsl(value), &exponent), 64);
    if (!significand)
        return exactly(real_from_integer(0));
    return (struct estimate){{significand | !is_exact, exponent - 64, REAL_FINITE, value < 0},
                             is_exact};
}

static struct estimate take_exponential(struct real x) {
    const long double beyond_any_range = 1000;
    if (x.kind == REAL_INFINITE)
        return special(x.negative ? REAL_ZERO : REAL_INFINITE, false);
    const long double power = fmaxl(fminl(to_host(x), beyond_any_range), -beyond_any_range);
    return from_host(exp2l(power), power == floorl(power));
}

static struct estimate take_logarithm(struct real x) {
    if (x.kind != REAL_FINITE)
        return special(REAL_INFINITE, x.kind == REAL_ZERO);
    if (is_power_of_two(x))
        return exactly(real_from_integer(real_leading_exponent(x)));
    return from_host(log2l(to_host(x)), false);
}

/* The operand counts turns. Folding it into a quarter turn is exact. */
static struct estimate take_sine(struct real x, bool is_cosine) {
    if (x.kind == REAL_INFINITE)
        return exactly(real_default_nan());
    if (x.kind == REAL_ZERO)
        return exactly(is_cosine ? real_from_integer(1) : x);
    long double turns = to_host(x) - roundl(to_host(x));
    const bool is_exact = 4 * turns == floorl(4 * turns);
    if (is_cosine)
        turns = 0.25L - fabsl(turns);
    else if (fabsl(turns) > 0.25L)
        turns = copysignl(0.5L, turns) - turns;
    return from_host(is_exact ? 4 * turns : sinl(2 * M_PIl * turns), is_exact);
}

static struct estimate take_tanh(struct real x) {
    if (x.kind == REAL_FINITE)
        return from_host(tanhl(to_host(x)), false);
    return exactly(x.kind == REAL_ZERO ? x : real_from_integer(x.negative ? -1 : 1));
}

static struct estimate take(enum transcendental function, struct real x) {
    const bool needs_positive =
        function == TAKE_RSQ || function == TAKE_SQRT || function == TAKE_LOG;
    if (x.kind == REAL_NAN)
        return exactly(x);
    if (needs_positive && x.negative && x.kind != REAL_ZERO)
        return exactly(real_default_nan());
    switch (function) {
    case TAKE_RCP: return take_reciprocal(x);
    case TAKE_RSQ: return take_root(take_reciprocal(x));
    case TAKE_SQRT: return take_root(exactly(x));
    case TAKE_EXP: return take_exponential(x);
    case TAKE_LOG: return take_logarithm(x);
    case TAKE_TANH: return take_tanh(x);
    default: return take_sine(x, function == TAKE_COS);
    }
}

/* Whether the value overflows or vanishes even with an error far above the hardware's. */
static bool is_out_of_range(enum float_type type, struct real value, bool flushes) {
    const struct rounding rounding = {.flushes = flushes};
    const struct real error = real_scale(value, type == FLOAT_F16 ? -10 : -20);
    if (real_leading_exponent(value) < 0)
        return float_is_zero(type,
                             float_round(type, real_add(value, error, rounding.mode), rounding));
    return float_is_infinite(
        type, float_round(type, real_add(value, real_negate(error), rounding.mode), rounding));
}

/* The result is the same in every rounding mode. */
static struct outcome approximate(const struct operation *operation, struct real x) {
    const enum float_type type = float_type_of(operation->result);
    const struct estimate estimate = take((enum transcendental)operation->variant, x);
    struct rounding rounding = float_rounding(operation, type);
    rounding.mode = ROUND_NEAREST_EVEN;
    /* The manuals' examples give the NaN of an invalid operand, on gfx9 too. */
    if (estimate.value.kind == REAL_NAN && x.kind != REAL_NAN)
        return (struct outcome){float_default_nan(type)};
    struct outcome outcome = float_result_as(operation, type, estimate.value, rounding);
    /* A pole counts as an overflow. */
    if (rounding.saturates && estimate.value.kind == REAL_INFINITE && x.kind == REAL_ZERO)
        outcome.bits--;
    outcome.approximate =
        !estimate.is_exact && !is_out_of_range(type, estimate.value, rounding.flushes);
    return outcome;
}

struct outcome float_transcendental(const struct operation *operation, const struct lane *lane) {
    const struct operation flushing = float_flushing(operation);
    const bool is_f32 = operation->result == ELEMENT_F32;
    const struct operation *seen = is_f32 && operation->variant < TAKE_SIN ? &flushing : operation;
    struct outcome outcome = approximate(seen, float_source(seen, lane, 0));
    if (is_f32)
        return float_finish_flushed(operation, outcome);
    float_finish(operation, &outcome);
    return outcome;
}

/* The first 1,201 bits of 2/pi. */
static const uint64_t two_over_pi[] = {
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
    0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
    0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};

static uint64_t word_of_two_over_pi(unsigned index) {
    return index < COUNT_OF(two_over_pi) ? two_over_pi[index] : 0;
}

/* 53 bits of 2/pi, for reducing an angle. A large angle skips the bits that add only whole turns,
 * and the largest have the result scaled up, so that it stays normal. */
struct outcome float_trig_preop(const struct operation *operation, const struct lane *lane) {
    enum { SEGMENT = 53, SKIPS_FROM = 1077, SCALES_FROM = 1968, SCALE = 128 };
    const int field = float_exponent_field(FLOAT_F64, lane->sources[0]);
    const unsigned skipped =
        (unsigned)(lane->sources[1] & 31) * SEGMENT + (unsigned)MAX(field - SKIPS_FROM, 0);
    const uint128 window =
        (uint128)word_of_two_over_pi(skipped / 64) << 64 | word_of_two_over_pi(skipped / 64 + 1);
    const struct real segment =
        real_from_integer((int64_t)(window << skipped % 64 >> (128 - SEGMENT)));
    const int power = (field >= SCALES_FROM ? SCALE : 0) - SEGMENT - (int)skipped;
    struct rounding rounding = float_rounding(operation, FLOAT_F64);
    rounding.mode = ROUND_TO_ZERO;
    return float_result_as(operation, FLOAT_F64, real_scale(segment, power), rounding);
}
