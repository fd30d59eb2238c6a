/* The rounding core against MPFR, in every format, rounding mode and denormal mode. */
#include "base/hash.h"
#include "support/reference_float.h"

#include <criterion/criterion.h>
#include <math.h>

enum { ROUNDINGS = 16, UNSATURATED_ROUNDINGS = 8 };

static struct rounding rounding_number(unsigned number) {
    return (struct rounding){number % 4, number / 4 % 2, number / 8 % 2};
}

static void check_rounding(enum float_type type, struct real value, mpfr_srcptr exact,
                           unsigned number) {
    const struct rounding rounding = rounding_number(number);
    const uint64_t bits = float_round(type, value, rounding);
    const double expected = reference_round(type, exact, rounding);
    if (!reference_matches(type, bits, expected))
        cr_assert_fail("%a in format %d under rounding %u is %a, not 0x%lx",
                       mpfr_get_d(exact, MPFR_RNDN), type, number, expected, bits);
}

/* Whether a value has a place in the format, which may lack a sign or NaNs. */
static bool is_in_domain(enum float_type type, double value) {
    if (type == FLOAT_E8M0)
        return value >= 0x1p-127;
    if (type == FLOAT_E5M3)
        return !signbit(value);
    return !isnan(value) || float_format(type).specials != SPECIALS_NONE;
}

static void check_conversion(enum float_type to, enum float_type from, uint64_t bits,
                             unsigned number) {
    const double value = reference_value(from, bits);
    MPFR_DECL_INIT(exact, 53);
    mpfr_set_d(exact, value, MPFR_RNDN);
    if (is_in_domain(to, value))
        check_rounding(to, float_unpack(from, bits), exact, number);
}

Test(rounding, every_short_code_unpacks_to_its_value_and_packs_again) {
    for (enum float_type type = FLOAT_F16; type < FLOAT_TYPE_COUNT; type++)
        for (uint64_t code = 0; code >> float_format(type).bits == 0; code++) {
            const struct real value = float_unpack(type, code);
            const uint64_t wide = float_round(FLOAT_F64, value, (struct rounding){0});
            if (!reference_matches(FLOAT_F64, wide, reference_value(type, code)) ||
                float_round(type, value, (struct rounding){0}) != code)
                cr_assert_fail("0x%lx in format %d", code, type);
        }
}

static void convert_every_code(enum float_type from) {
    for (enum float_type to = FLOAT_F16; to < FLOAT_TYPE_COUNT; to++)
        for (uint64_t code = 0; code <= UINT16_MAX; code++)
            for (unsigned number = 0; number < UNSATURATED_ROUNDINGS; number++)
                check_conversion(to, from, code, number);
}

Test(rounding, every_f16_converts_to_every_short_format) {
    convert_every_code(FLOAT_F16);
}

Test(rounding, every_bf16_converts_to_every_short_format) {
    convert_every_code(FLOAT_BF16);
}

Test(rounding, doubles_near_the_codes_of_each_format_convert) {
    uint64_t seed = 1;
    for (enum float_type to = 0; to < FLOAT_TYPE_COUNT; to++)
        for (unsigned i = 0; i < 40000; i++) {
            const double near = reference_value(to, awkward_float(&seed, to, 0));
            check_conversion(to, FLOAT_F64, awkward_float(&seed, FLOAT_F64, load64(&near)),
                             i % ROUNDINGS);
        }
}

static void check_fma(enum float_type type, const uint64_t codes[3], unsigned number) {
    const enum round_mode mode = rounding_number(number).mode;
    MPFR_DECL_INIT(product, 106);
    MPFR_DECL_INIT(exact, EXACT_PRECISION);
    mpfr_set_d(product, reference_value(type, codes[0]), MPFR_RNDN);
    mpfr_mul_d(product, product, reference_value(type, codes[1]), MPFR_RNDN);
    mpfr_add_d(exact, product, reference_value(type, codes[2]),
               mode == ROUND_DOWN ? MPFR_RNDD : MPFR_RNDN);
    const struct real ours =
        real_multiply(float_unpack(type, codes[0]), float_unpack(type, codes[1]));
    check_rounding(type, real_add(ours, float_unpack(type, codes[2]), mode), exact, number);
}

Test(rounding, fused_multiply_adds_round_once) {
    uint64_t seed = 2;
    for (enum float_type type = FLOAT_F64; type <= FLOAT_BF16; type++)
        for (unsigned i = 0; i < 100000; i++) {
            uint64_t codes[3] = {awkward_float(&seed, type, float_one(type))};
            codes[1] = awkward_float(&seed, type, float_one(type));
            const struct real product =
                real_multiply(float_unpack(type, codes[0]), float_unpack(type, codes[1]));
            codes[2] = awkward_float(&seed, type, float_round(type, product, (struct rounding){0}));
            check_fma(type, codes, i % ROUNDINGS);
        }
}

Test(rounding, all_sums_and_products_of_two_bf8_values) {
    for (uint64_t pair = 0; pair <= UINT16_MAX; pair++)
        for (unsigned number = 0; number < UNSATURATED_ROUNDINGS; number++) {
            check_fma(FLOAT_BF8, (uint64_t[]){pair >> 8, float_one(FLOAT_BF8), pair & 255}, number);
            check_fma(FLOAT_BF8, (uint64_t[]){pair >> 8, pair & 255, 0x80}, number);
        }
}

/* It rounds away from zero exactly when the random fraction carries the value past the next code.
 */
Test(rounding, stochastic_rounding_adds_a_fraction_of_the_last_place) {
    uint64_t seed = 3;
    MPFR_DECL_INIT(exact, 200);
    for (enum float_type type = FLOAT_F16; type <= FLOAT_FP4; type++)
        for (unsigned i = 0; i < 20000; i++) {
            const uint64_t below = random_next(&seed) % float_largest(type);
            const double low = reference_value(type, below);
            const double step = reference_value(type, below + 1) - low;
            const double value = low + ldexp(step * (double)(random_next(&seed) % 4096), -12);
            const struct rounding rounding = {ROUND_STOCHASTIC,
                                              .random = awkward_float(&seed, FLOAT_F32, 0)};
            mpfr_set_d(exact, value, MPFR_RNDN);
            mpfr_add_d(exact, exact, ldexp(step * rounding.random, -32), MPFR_RNDN);
            const double expected = reference_round(type, exact, (struct rounding){ROUND_TO_ZERO});
            const struct real ours = float_unpack(FLOAT_F64, load64(&value));
            if (!reference_matches(type, float_round(type, ours, rounding), expected))
                cr_assert_fail("%a in format %d with 0x%x", value, type, rounding.random);
        }
}

Test(rounding, every_f16_converts_to_an_integer) {
    static const mpfr_rnd_t modes[] = {MPFR_RNDN, MPFR_RNDU, MPFR_RNDD, MPFR_RNDZ};
    MPFR_DECL_INIT(exact, 53);
    for (uint64_t code = 0; code <= UINT16_MAX; code++)
        for (enum round_mode mode = 0; mode < COUNT_OF(modes); mode++) {
            mpfr_set_d(exact, reference_value(FLOAT_F16, code), MPFR_RNDN);
            const long expected = MAX(MIN(mpfr_get_si(exact, modes[mode]), INT16_MAX), INT16_MIN);
            if (real_to_integer(float_unpack(FLOAT_F16, code), mode, INT16_MIN, INT16_MAX) !=
                expected)
                cr_assert_fail("0x%lx in mode %d", code, mode);
        }
}
