/* Sums and products, and the instructions that take a float apart. */
#include "model/float/rules.h"

static enum round_mode result_mode(const struct operation *operation) {
    return float_rounding(operation, float_type_of(operation->result)).mode;
}

/* A subtraction negates its operand first, so a NaN there changes its sign. */
struct outcome float_add(const struct operation *operation, const struct lane *lane) {
    const enum round_mode mode = result_mode(operation);
    struct real a = float_source(operation, lane, 0);
    struct real b = float_source(operation, lane, 1);
    if (operation->variant == SUM_SUBTRACTS)
        b = real_negate(b);
    if (operation->variant != SUM_SUBTRACTS_REVERSED)
        return float_result(operation, real_add(a, b, mode));
    /* No capture shows which of two NaNs comes first once the operands are reversed. */
    a = real_negate(a);
    const struct outcome reversed = float_result(operation, real_add(b, a, mode));
    if (a.kind != REAL_NAN)
        return reversed;
    return float_either(reversed, float_result(operation, a).bits, DOUBT_NAN_BITS);
}

static struct real product_of(const struct operation *operation, const struct lane *lane) {
    const struct real a = float_source(operation, lane, 0);
    const struct real b = float_source(operation, lane, 1);
    if (operation->variant & PRODUCT_ZERO_WINS && (a.kind == REAL_ZERO || b.kind == REAL_ZERO))
        return real_from_integer(0);
    return real_multiply(a, b);
}

struct outcome float_multiply(const struct operation *operation, const struct lane *lane) {
    return float_result(operation, product_of(operation, lane));
}

struct outcome float_multiply_for_lighting(const struct operation *operation,
                                           const struct lane *lane) {
    const uint64_t lowest = float_sign_bit(FLOAT_F32) | float_largest(FLOAT_F32);
    const uint64_t factor = lane->sources[1];
    const struct real third = float_source(operation, lane, 2);
    if (factor >= lowest || float_is_nan(FLOAT_F32, factor) || third.negative ||
        third.kind == REAL_ZERO || third.kind == REAL_NAN)
        return (struct outcome){lowest};
    return float_multiply(operation, lane);
}

static struct real rounded_to(const struct operation *operation, enum float_type type,
                              struct real value) {
    return float_unpack(type, float_round(type, value, float_rounding(operation, type)));
}

struct outcome float_fma(const struct operation *operation, const struct lane *lane) {
    const struct real addend = float_source(operation, lane, 2);
    return float_result(operation,
                        real_add(product_of(operation, lane), addend, result_mode(operation)));
}

/* v_mad and the legacy v_fma, which flush in every mode. */
struct outcome float_multiply_add(const struct operation *operation, const struct lane *lane) {
    const struct operation flushing = float_flushing(operation);
    const struct real addend = float_source(&flushing, lane, 2);
    struct real product = product_of(&flushing, lane);
    if (operation->variant & PRODUCT_ROUNDED)
        product = rounded_to(&flushing, float_type_of(operation->result), product);
    return float_finish_flushed(
        operation, float_result(&flushing, real_add(product, addend, result_mode(operation))));
}

/* v_mad_mix is v_mad_f32, and then a conversion if the result is a half. */
struct outcome float_mad_mix(const struct operation *operation, const struct lane *lane) {
    struct operation inner = *operation;
    inner.modes.denorm32 = 0;
    const struct real product = rounded_to(&inner, FLOAT_F32, product_of(&inner, lane));
    const struct real sum =
        real_add(product, float_source(&inner, lane, 2), float_rounding(operation, FLOAT_F32).mode);
    return float_result(&inner, rounded_to(&inner, FLOAT_F32, sum));
}

/* v_fma_mixlo and mixhi. */
struct outcome float_fma_to_half(const struct operation *operation, const struct lane *lane) {
    const enum float_type type = float_type_of(operation->result);
    struct rounding rounding = float_rounding(operation, type);
    rounding.mode = (enum round_mode)operation->modes.round16;
    const struct real sum =
        real_add(product_of(operation, lane), float_source(operation, lane, 2), rounding.mode);
    const struct outcome outcome = float_result_as(operation, type, sum, rounding);
    if (float_has(operation, WITH_FUSED_MIX) || sum.kind == REAL_NAN)
        return outcome;
    return float_either(outcome, float_round(type, rounded_to(operation, FLOAT_F32, sum), rounding),
                        DOUBT_MIX_ROUNDING);
}

struct outcome float_ldexp(const struct operation *operation, const struct lane *lane) {
    enum { BEYOND_ANY_RANGE = 4096 };
    const int64_t power = MAX(MIN((int64_t)lane->sources[1], BEYOND_ANY_RANGE), -BEYOND_ANY_RANGE);
    return float_result(operation, real_scale(float_source(operation, lane, 0), (int)power));
}

/* The variant is the round_mode. */
struct outcome float_round_to_integer(const struct operation *operation, const struct lane *lane) {
    const struct rounding rounding = {(enum round_mode)operation->variant};
    return float_result(operation, real_round(float_source(operation, lane, 0), 0, rounding));
}

/* The result stays below 1 where the sum would round up to it, and a zero is always +0. */
struct outcome float_fraction(const struct operation *operation, const struct lane *lane) {
    const struct real value = float_source(operation, lane, 0);
    const struct real whole = real_round(value, 0, (struct rounding){ROUND_DOWN});
    const struct real fraction = real_add(value, real_negate(whole), ROUND_NEAREST_EVEN);
    struct outcome outcome = float_result(operation, fraction);
    if (outcome.bits == float_one(float_type_of(operation->result)))
        outcome.bits--;
    return outcome;
}

static int frexp_exponent(struct real value) {
    return value.kind == REAL_FINITE ? real_leading_exponent(value) + 1 : 0;
}

struct outcome float_frexp_mantissa(const struct operation *operation, const struct lane *lane) {
    const struct real value = float_source(operation, lane, 0);
    if (value.kind == REAL_NAN)
        return float_passed(operation, float_type_of(operation->result), lane->sources[0]);
    return float_result(operation, real_scale(value, -frexp_exponent(value)));
}

struct outcome float_frexp_exponent(const struct operation *operation, const struct lane *lane) {
    return (struct outcome){(uint64_t)frexp_exponent(float_source(operation, lane, 0))};
}
