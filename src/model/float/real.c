#include "model/float/real.h"

/* E8M0 is the one format whose lowest exponent field holds a normal number, and not a zero. */
static int lowest_normal_field(struct float_format format) {
    return format.fraction_bits ? 1 : 0;
}

uint64_t float_largest(enum float_type type) {
    const uint64_t all_ones = float_magnitude(type, UINT64_MAX);
    switch (float_format(type).specials) {
    case SPECIALS_IEEE: return float_infinity(type) - 1;
    case SPECIALS_LAST_CODE: return all_ones - 1;
    default: return all_ones;
    }
}

struct real float_unpack(enum float_type type, uint64_t bits) {
    const struct float_format format = float_format(type);
    const uint64_t fraction = bits & low_bits(format.fraction_bits);
    const int field = float_exponent_field(type, bits);
    const bool negative = float_is_negative(type, bits);
    if (float_magnitude(type, bits) > float_largest(type)) {
        if (format.specials != SPECIALS_IEEE)
            return (struct real){REAL_QUIET_BIT, 0, REAL_NAN, negative};
        return (struct real){fraction * (REAL_QUIET_BIT / float_quiet_bit(type)), 0,
                             fraction ? REAL_NAN : REAL_INFINITE, negative};
    }
    if (format.specials == SPECIALS_NEGATIVE_ZERO && negative && float_is_zero(type, bits))
        return real_default_nan();
    const bool is_normal = field >= lowest_normal_field(format);
    const uint64_t significand = fraction | (uint64_t)is_normal << format.fraction_bits;
    return (struct real){significand, (is_normal ? field : 1) - format.bias - format.fraction_bits,
                         significand ? REAL_FINITE : REAL_ZERO, negative};
}

/* Sets the last bit if any that fall off were set. */
static uint128 shift_right_sticky(uint128 value, unsigned count) {
    if (count >= 128)
        return value != 0;
    return value >> count | ((value >> count << count) != value);
}

/* The significand of the same value with another exponent. */
static uint128 align(struct real value, int exponent) {
    const int shift = value.exponent - exponent;
    return shift >= 0 ? value.significand << shift
                      : shift_right_sticky(value.significand, (unsigned)-shift);
}

/* `rest` is what was cut off, in 2^-64 of the last place. */
static bool rounds_away(struct rounding rounding, bool negative, bool is_odd, uint64_t rest) {
    const uint64_t half = UINT64_C(1) << 63;
    switch (rounding.mode) {
    case ROUND_NEAREST_EVEN: return rest > half || (rest == half && is_odd);
    case ROUND_UP: return rest && !negative;
    case ROUND_DOWN: return rest && negative;
    case ROUND_STOCHASTIC: return (rest >> 32) + rounding.random > UINT32_MAX;
    default: return false;
    }
}

struct real real_round(struct real value, int unit, struct rounding rounding) {
    const int dropped = unit - value.exponent;
    if (value.kind != REAL_FINITE || dropped <= 0)
        return value;
    const uint128 kept = dropped < 128 ? value.significand >> dropped : 0;
    const uint64_t rest =
        (uint64_t)(dropped <= 64 ? value.significand << (64 - dropped)
                                 : shift_right_sticky(value.significand, (unsigned)dropped - 64));
    value.significand = kept + rounds_away(rounding, value.negative, kept & 1, rest);
    value.exponent = unit;
    value.kind = value.significand ? REAL_FINITE : REAL_ZERO;
    return value;
}

static uint64_t pack_zero(enum float_type type, uint64_t sign) {
    return float_format(type).specials == SPECIALS_NEGATIVE_ZERO ? 0 : sign;
}

static uint64_t pack_infinity(enum float_type type, uint64_t sign) {
    if (float_format(type).specials == SPECIALS_NEGATIVE_ZERO)
        return float_sign_bit(type);
    return sign | (float_largest(type) + (float_format(type).specials != SPECIALS_NONE));
}

static uint64_t pack_nan(enum float_type type, uint64_t sign, uint64_t payload) {
    if (float_format(type).specials != SPECIALS_IEEE)
        return pack_infinity(type, sign);
    const uint64_t kept = payload / (REAL_QUIET_BIT / float_quiet_bit(type));
    return sign | float_infinity(type) | (kept ? kept : float_quiet_bit(type));
}

static uint64_t pack_overflow(enum float_type type, uint64_t sign, struct rounding rounding) {
    const bool stays_finite = rounding.saturates || rounding.mode == ROUND_TO_ZERO ||
                              rounding.mode == (sign ? ROUND_UP : ROUND_DOWN);
    return stays_finite ? sign | float_largest(type) : pack_infinity(type, sign);
}

uint64_t float_round(enum float_type type, struct real value, struct rounding rounding) {
    const struct float_format format = float_format(type);
    const uint64_t sign = value.negative ? float_sign_bit(type) : 0;
    if (value.kind == REAL_NAN)
        return pack_nan(type, sign, (uint64_t)value.significand);
    if (value.kind == REAL_INFINITE)
        return pack_infinity(type, sign);
    if (value.kind == REAL_ZERO)
        return pack_zero(type, sign);

    /* Flushing first rounds as if the exponent had no lower limit. */
    const int lowest = lowest_normal_field(format) - format.bias;
    const int leading = real_leading_exponent(value);
    const int kept_leading = rounding.flushes ? leading : MAX(leading, lowest);
    value = real_round(value, kept_leading - format.fraction_bits, rounding);
    if (value.kind == REAL_ZERO)
        return pack_zero(type, sign);
    const int rounded_leading = real_leading_exponent(value);
    if (rounded_leading < lowest && rounding.flushes)
        return pack_zero(type, sign);
    const int field = rounded_leading < lowest ? 0 : rounded_leading + format.bias;
    if (field >> format.exponent_bits)
        return pack_overflow(type, sign, rounding);

    const uint64_t fraction =
        (uint64_t)align(value, MAX(rounded_leading, lowest) - format.fraction_bits);
    const uint64_t magnitude =
        (uint64_t)field << format.fraction_bits | (fraction & low_bits(format.fraction_bits));
    return magnitude > float_largest(type) ? pack_overflow(type, sign, rounding) : sign | magnitude;
}

struct real real_from_integer(int64_t value) {
    const uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;
    return (struct real){size, 0, value ? REAL_FINITE : REAL_ZERO, value < 0};
}

int64_t real_to_integer(struct real value, enum round_mode mode, int64_t least, int64_t most) {
    value = real_round(value, 0, (struct rounding){mode});
    if (value.kind == REAL_ZERO || value.kind == REAL_NAN)
        return 0;
    if (value.kind == REAL_INFINITE || real_leading_exponent(value) >= 63)
        return value.negative ? least : most;
    const int64_t size = (int64_t)(value.significand << value.exponent);
    return value.negative ? MAX(-size, least) : MIN(size, most);
}

struct real real_multiply(struct real a, struct real b) {
    const bool negative = a.negative != b.negative;
    const bool has_zero = a.kind == REAL_ZERO || b.kind == REAL_ZERO;
    if (a.kind == REAL_NAN || b.kind == REAL_NAN)
        return a.kind == REAL_NAN ? a : b;
    if (a.kind == REAL_INFINITE || b.kind == REAL_INFINITE)
        return has_zero ? real_default_nan() : (struct real){0, 0, REAL_INFINITE, negative};
    return (struct real){(uint128)(uint64_t)a.significand * (uint64_t)b.significand,
                         a.exponent + b.exponent, has_zero ? REAL_ZERO : REAL_FINITE, negative};
}

struct real real_add(struct real a, struct real b, enum round_mode mode) {
    enum { LEADING_BIT = 125 }; /* leaves room for a carry */
    const struct real cancelled = {0, 0, REAL_ZERO, mode == ROUND_DOWN};
    const bool subtracts = a.negative != b.negative;
    if (a.kind == REAL_NAN || b.kind == REAL_NAN)
        return a.kind == REAL_NAN ? a : b;
    if (a.kind == b.kind && a.kind != REAL_FINITE && subtracts)
        return a.kind == REAL_ZERO ? cancelled : real_default_nan();
    if (a.kind == REAL_INFINITE || b.kind == REAL_ZERO)
        return a;
    if (b.kind == REAL_INFINITE || a.kind == REAL_ZERO)
        return b;

    const int exponent = MAX(real_leading_exponent(a), real_leading_exponent(b)) - LEADING_BIT;
    const uint128 x = align(a, exponent);
    const uint128 y = align(b, exponent);
    if (!subtracts)
        return (struct real){x + y, exponent, REAL_FINITE, a.negative};
    if (x == y)
        return cancelled;
    return (struct real){x > y ? x - y : y - x, exponent, REAL_FINITE,
                         x > y ? a.negative : b.negative};
}
