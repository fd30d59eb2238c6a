/* The model's adder against the host's, which follows IEEE 754 in its default modes. */
#include "base/hash.h"
#include "model/floats.h"
#include "support/probes.h"

#include <fenv.h>
#include <math.h>

/* Random bits, with exponents often close enough for the fractions to meet. */
static void choose_pair(uint64_t *seed, struct float_format format, uint64_t pair[2]) {
    const unsigned bits = 1 + format.exponent_bits + format.fraction_bits;
    const uint64_t dense = random_next(seed);
    const uint64_t sparse = dense & hash_mix(dense) & random_next(seed);
    const uint64_t sign = low_bits(bits) ^ low_bits(bits - 1);
    const uint64_t differing = low_bits((unsigned)(random_next(seed) % bits)) | sign;
    pair[0] = (random_next(seed) % 2 ? dense : sparse) & low_bits(bits);
    pair[1] = pair[0] ^ (random_next(seed) & differing);
}

Test(floats, f32_and_f64_add_as_ieee_754_does) {
    uint64_t seed = 3;
    for (int i = 0; i < 1000000; i++) {
        uint64_t pair[2];
        float narrow[2];
        double wide[2];
        choose_pair(&seed, float_format_of(TYPE_F32), pair);
        memcpy(narrow, (uint32_t[]){(uint32_t)pair[0], (uint32_t)pair[1]}, sizeof narrow);
        narrow[0] += narrow[1];
        if (!isnan(narrow[0]) &&
            float_add(float_format_of(TYPE_F32), 3, pair[0], pair[1]) != load32(narrow))
            cr_assert_fail("%lx + %lx", pair[0], pair[1]);
        choose_pair(&seed, float_format_of(TYPE_F64), pair);
        memcpy(wide, pair, sizeof wide);
        wide[0] += wide[1];
        if (!isnan(wide[0]) &&
            float_add(float_format_of(TYPE_F64), 3, pair[0], pair[1]) != load64(wide))
            cr_assert_fail("%lx + %lx", pair[0], pair[1]);
    }
}

Test(floats, the_hosts_rounding_mode_changes_nothing) {
    fesetround(FE_UPWARD);
    cr_assert_str_eq(
        hex_row(run_on_model("target=gfx942",
                             "v_mov_b32 v11, 0.7 / v_mov_b32 v12, v6 / ds_write_b32 v1, v4 / "
                             "ds_add_f32 v1, v5 / ds_read_b32 v10, v1",
                             "1.0 0x33800000 0.7"),
                0),
        "3f800000 3f333333 3f333333");
}
