/* The three helpers around a division's Newton steps. They follow captures of gfx1201, as the
 * manuals' pseudo-code is wrong for all of them. */
#include "model/float/rules.h"

struct scaling {
    int gap;   /* between exponents, from which the quotient itself is scaled */
    int power; /* of two */
    int small_numerator;
};

static struct scaling scaling_of(enum float_type type) {
    return type == FLOAT_F64 ? (struct scaling){768, 128, 53} : (struct scaling){96, 64, 24};
}

/* The sources are the value to scale, the denominator and the numerator. The flag tells
 * v_div_fmas that only one of the two was scaled. */
struct outcome float_divide_scale(const struct operation *operation, const struct lane *lane) {
    const enum float_type type = float_type_of(operation->result);
    const struct scaling scaling = scaling_of(type);
    const uint64_t denominator = float_source_bits(operation, lane, 1);
    const uint64_t numerator = float_source_bits(operation, lane, 2);
    const bool is_denominator = float_source_bits(operation, lane, 0) == denominator;
    const int below = float_exponent_field(type, denominator);
    const int above = float_exponent_field(type, numerator);
    const bool is_huge = above - below >= scaling.gap;
    const bool is_tiny = below - above >= scaling.gap;
    int direction = !below || above <= scaling.small_numerator;
    if (is_huge)
        direction = is_denominator;
    else if (below >= 2 * float_format(type).bias - 1)
        direction = is_tiny && !is_denominator ? 0 : -1;
    else if (is_tiny)
        direction = !is_denominator;

    struct real value = real_scale(float_source(operation, lane, 0), direction * scaling.power);
    if (float_is_zero(type, denominator) || float_is_zero(type, numerator))
        value = real_default_nan();
    struct outcome outcome = float_result(operation, value);
    outcome.flag = is_huge || is_tiny;
    return outcome;
}

/* An fma that undoes the scaling before it rounds. It keeps denormal inputs in every mode. */
struct outcome float_divide_fma(const struct operation *operation, const struct lane *lane) {
    const enum float_type type = float_type_of(operation->result);
    const uint64_t *sources = lane->sources;
    const struct real product =
        real_multiply(float_unpack(type, sources[0]), float_unpack(type, sources[1]));
    const struct real sum =
        real_add(product, float_unpack(type, sources[2]), float_rounding(operation, type).mode);
    const bool is_large = float_exponent_field(type, sources[2]) > float_format(type).bias;
    const int direction = !lane->flag ? 0 : is_large ? 1 : -1;
    return float_result(operation, real_scale(sum, direction * scaling_of(type).power));
}

/* The gfx9 manuals quiet it in every mode, but gfx1036 only in IEEE mode. */
static struct outcome pass_nan(const struct operation *operation, uint64_t nan) {
    const uint64_t quieted = nan | float_quiet_bit(float_type_of(operation->result));
    const struct outcome outcome = {operation->modes.ieee ? quieted : nan};
    return float_has(operation, WITH_KNOWN_NANS) ? outcome
                                                 : float_either(outcome, quieted, DOUBT_NAN_BITS);
}

/* The sources are the quotient, the denominator and the numerator. */
struct outcome float_divide_fixup(const struct operation *operation, const struct lane *lane) {
    enum { FAR_OUT_OF_RANGE = 4096 };
    const enum float_type type = float_type_of(operation->result);
    const struct float_format format = float_format(type);
    const uint64_t denominator = float_source_bits(operation, lane, 1);
    const uint64_t numerator = float_source_bits(operation, lane, 2);
    const uint64_t sign = (denominator ^ numerator) & float_sign_bit(type);
    const bool is_infinite = float_is_zero(type, denominator) || float_is_infinite(type, numerator);
    const bool is_zero = float_is_zero(type, numerator) || float_is_infinite(type, denominator);
    const int gap = float_exponent_field(type, denominator) - float_exponent_field(type, numerator);
    const struct real one = real_from_integer(sign ? -1 : 1);
    const uint64_t quotient = float_magnitude(type, lane->sources[0]);
    struct outcome outcome = {0};
    if (float_is_nan(type, numerator) || float_is_nan(type, denominator))
        outcome = pass_nan(operation, float_is_nan(type, numerator) ? numerator : denominator);
    else if (is_infinite && is_zero)
        outcome.bits = float_default_nan(type);
    else if (is_infinite || is_zero)
        outcome.bits = sign | (is_zero ? 0 : float_infinity(type));
    else if (type != FLOAT_F16 && gap > format.bias + format.fraction_bits)
        outcome = float_result(operation, real_scale(one, -FAR_OUT_OF_RANGE));
    else if (quotient >= float_infinity(type))
        return float_result(operation, real_scale(one, FAR_OUT_OF_RANGE));
    else
        return (struct outcome){sign | quotient};
    outcome.ignored = 1; /* the quotient, which is approximate or a NaN */
    return outcome;
}
