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
    /* Newton's steps come down to the root, or end one above it. */
    uint64_t root = UINT64_C(5) << 60;
    for (int i = 0; i < 6; i++)
        root = (uint64_t)((root + value.significand / root) / 2);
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

/* The rest have results of 32 bits at most, so a power series in the host's long double has bits to
 * spare. They do without libm, since loading that would slow every start of cop. */

enum { TERMS = 24 };

static long double to_host(struct real value) {
    const uint64_t bits = float_round(FLOAT_F64, value, (struct rounding){0});
    double host;
    memcpy(&host, &bits, sizeof host);
    return host;
}

static struct estimate from_host(long double value) {
    const double head = (double)value;
    const double tail = (double)(value - head);
    return (struct estimate){real_add(float_unpack(FLOAT_F64, load64(&head)),
                                      float_unpack(FLOAT_F64, load64(&tail)), ROUND_NEAREST_EVEN)};
}

/* What is left of a finite value when the nearest integer is taken away. */
static struct real excess(struct real x) {
    return real_add(x, real_negate(real_round(x, 0, (struct rounding){0})), ROUND_NEAREST_EVEN);
}

/* e^x - 1, for x within 1/2 of 0. */
static long double growth(long double x) {
    long double sum = 0;
    for (int n = TERMS; n > 0; n--)
        sum = (1 + sum) * (x / n);
    return sum;
}

static struct estimate take_exponential(struct real x) {
    enum { BEYOND_ANY_RANGE = 1000 };
    if (x.kind == REAL_INFINITE)
        return special(x.negative ? REAL_ZERO : REAL_INFINITE, false);
    const int64_t whole =
        real_to_integer(x, ROUND_NEAREST_EVEN, -BEYOND_ANY_RANGE, BEYOND_ANY_RANGE);
    const struct real rest = excess(x);
    const struct real factor = from_host(1 + growth(to_host(rest) * M_LN2l)).value;
    return (struct estimate){real_scale(factor, (int)whole), rest.kind == REAL_ZERO};
}

/* ln(m) is 2 * artanh((m - 1) / (m + 1)), whose series is short for m near 1. */
static struct estimate take_logarithm(struct real x) {
    if (x.kind != REAL_FINITE)
        return special(REAL_INFINITE, x.kind == REAL_ZERO);
    if (is_power_of_two(x))
        return exactly(real_from_integer(real_leading_exponent(x)));
    const int whole = real_leading_exponent(real_multiply(x, real_from_integer(3))) - 1;
    const long double m = to_host(real_scale(x, -whole));
    const long double z = (m - 1) / (m + 1);
    long double sum = 0;
    for (int n = TERMS; n >= 0; n--)
        sum = sum * z * z + 1.0L / (2 * n + 1);
    return from_host(whole + 2 * z * sum / M_LN2l);
}

/* The operand counts turns. Folding it to within a quarter turn of 0 is exact. */
static struct estimate take_sine(struct real x, bool is_cosine) {
    if (x.kind == REAL_INFINITE)
        return exactly(real_default_nan());
    if (x.kind == REAL_ZERO)
        return exactly(is_cosine ? real_from_integer(1) : x);
    const long double rest = to_host(excess(x));
    const long double size = rest < 0 ? -rest : rest;
    const long double turns =
        is_cosine ? 0.25L - size : MIN(size, 0.5L - size) * (rest < 0 ? -1 : 1);
    if (excess(real_scale(x, 2)).kind == REAL_ZERO)
        return exactly(real_from_integer((int64_t)(4 * turns)));
    const long double angle = 2 * M_PIl * turns;
    long double sum = 1;
    for (int n = TERMS; n > 0; n -= 2)
        sum = 1 - sum * (angle * angle / (n * (n + 1)));
    return from_host(angle * sum);
}

/* With g = e^2x - 1, tanh(x) is g / (g + 2). Each doubling of x turns g into g * (g + 2). */
static struct estimate take_tanh(struct real x) {
    enum { DOUBLINGS = 7 };
    const long double flat_from = 32;
    if (x.kind != REAL_FINITE)
        return exactly(x.kind == REAL_ZERO ? x : real_from_integer(x.negative ? -1 : 1));
    const long double limited = MAX(MIN(to_host(x), flat_from), -flat_from);
    long double grown = growth(2 * limited / (1 << DOUBLINGS));
    for (int i = 0; i < DOUBLINGS; i++)
        grown *= grown + 2;
    return from_host(grown / (grown + 2));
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

static struct outcome approximate(const struct operation *operation, struct real x) {
    const enum float_type type = float_type_of(operation->result);
    const struct estimate estimate = take((enum transcendental)operation->variant, x);
    const struct rounding rounding = float_rounding(operation, type);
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

/* The result is the same in every rounding mode, even where omod makes it overflow. */
struct outcome float_transcendental(const struct operation *operation, const struct lane *lane) {
    struct operation nearest = *operation;
    nearest.modes.round32 = nearest.modes.round16 = ROUND_NEAREST_EVEN;
    const struct operation flushing = float_flushing(&nearest);
    const bool is_f32 = operation->result == ELEMENT_F32;
    const struct operation *seen = is_f32 && operation->variant < TAKE_SIN ? &flushing : &nearest;
    struct outcome outcome = approximate(seen, float_source(seen, lane, 0));
    if (is_f32)
        return float_finish_flushed(&nearest, outcome);
    float_finish(&nearest, &outcome);
    return outcome;
}
