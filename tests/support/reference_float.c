#include "support/reference_float.h"

#include "base/hash.h"

#include <math.h>

/* From IEEE 754, the OCP's 8-bit and microscaling specifications, and the CDNA 3 manual. */
static const struct {
    int width;
    int precision;
    int lowest; /* the exponent of the least normal number */
    double largest;
    double beyond; /* what an overflow gives */
    bool has_one_zero;
    bool is_unsigned;
} formats[FLOAT_TYPE_COUNT] = {
    [FLOAT_F64] = {64, 53, -1022, 0x1.fffffffffffffp1023, INFINITY},
    [FLOAT_F32] = {32, 24, -126, 0x1.fffffep127, INFINITY},
    [FLOAT_F16] = {16, 11, -14, 65504, INFINITY},
    [FLOAT_BF16] = {16, 8, -126, 0x1.fep127, INFINITY},
    [FLOAT_FP8] = {8, 4, -6, 448, NAN},
    [FLOAT_BF8] = {8, 3, -14, 57344, INFINITY},
    [FLOAT_FP8_FNUZ] = {8, 4, -7, 240, NAN, true},
    [FLOAT_BF8_FNUZ] = {8, 3, -15, 57344, NAN, true},
    [FLOAT_FP6] = {6, 4, 0, 7.5, 7.5},
    [FLOAT_BF6] = {6, 3, -2, 28, 28},
    [FLOAT_FP4] = {4, 2, 0, 6, 6},
    [FLOAT_E5M3] = {8, 4, -14, 114688, NAN, true, true},
    [FLOAT_E8M0] = {8, 1, -127, 0x1p127, NAN, true, true},
};

double reference_value(enum float_type type, uint64_t bits) {
    const unsigned magnitude_bits = formats[type].width - !formats[type].is_unsigned;
    const int fraction_bits = formats[type].precision - 1;
    const uint64_t fraction = bits & low_bits(fraction_bits);
    const int field =
        (int)ldexp((double)((bits & low_bits(magnitude_bits)) - fraction), -fraction_bits);
    const bool negative = bits >> magnitude_bits & 1;
    double size = ldexp((double)fraction, -fraction_bits);
    if (type == FLOAT_E8M0)
        size = ldexp(1, field - 127);
    else
        size = ldexp(size + (field != 0), formats[type].lowest + MAX(field, 1) - 1);
    if (size > formats[type].largest)
        size = fraction ? NAN : formats[type].beyond;
    if (size == 0 && negative && formats[type].has_one_zero)
        return NAN;
    return negative ? -size : size;
}

double reference_round(enum float_type type, mpfr_srcptr exact, struct rounding rounding) {
    static const mpfr_rnd_t modes[] = {MPFR_RNDN, MPFR_RNDU, MPFR_RNDD, MPFR_RNDZ};
    const mpfr_rnd_t mode = modes[rounding.mode];
    const double sign = mpfr_signbit(exact) ? -1 : 1;
    const mpfr_exp_t usual_limit = mpfr_get_emin();
    mpfr_t rounded;
    mpfr_init2(rounded, formats[type].precision);
    const int direction = mpfr_set(rounded, exact, mode);
    if (!rounding.flushes) {
        mpfr_set_emin(formats[type].lowest - formats[type].precision + 2);
        mpfr_subnormalize(rounded, mpfr_check_range(rounded, direction, mode), mode);
        mpfr_set_emin(usual_limit);
    } else if (mpfr_regular_p(rounded) && mpfr_get_exp(rounded) <= formats[type].lowest) {
        mpfr_set_zero(rounded, (int)sign);
    }
    double value = mpfr_get_d(rounded, MPFR_RNDN);
    mpfr_clear(rounded);
    const bool inward = mode == MPFR_RNDZ || mode == (sign < 0 ? MPFR_RNDU : MPFR_RNDD);
    if (fabs(value) > formats[type].largest)
        value =
            sign * (!mpfr_inf_p(exact) && (inward || rounding.saturates) ? formats[type].largest
                                                                         : formats[type].beyond);
    return value == 0 && formats[type].has_one_zero ? 0 : value;
}

bool reference_matches(enum float_type type, uint64_t bits, double expected) {
    const double value = reference_value(type, bits);
    if (isnan(expected))
        return isnan(value);
    return value == expected && !signbit(value) == !signbit(expected);
}

uint64_t awkward_float(uint64_t *seed, enum float_type type, uint64_t near) {
    const unsigned width = formats[type].width;
    const uint64_t sign = UINT64_C(1) << (width - 1);
    const uint64_t dense = random_next(seed);
    const uint64_t sparse = dense & hash_mix(dense) & random_next(seed);
    const uint64_t tail = low_bits(random_next(seed) % width);
    const uint64_t choices[] = {dense,
                                sparse,
                                ~sparse,
                                dense & ~tail,
                                dense & (tail | sign),
                                ~tail ^ (dense & sign),
                                near ^ (dense & (tail | sign)),
                                near ^ (sparse & (tail | sign))};
    return choices[random_next(seed) % COUNT_OF(choices)] & low_bits(width);
}
