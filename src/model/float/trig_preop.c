/* v_trig_preop_f64, which looks up bits of 2/pi. */
#include "model/float/rules.h"

/* The first 1,201 bits of 2/pi. */
static const uint64_t two_over_pi[] = {
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
    0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
    0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};

static uint64_t word_of_two_over_pi(const struct operation *operation, unsigned index) {
    enum { SHORT_BITS = 1184 };
    if (index == SHORT_BITS / 64 && float_has(operation, WITH_SHORT_TWO_OVER_PI))
        return two_over_pi[index] & ~low_bits(64 - SHORT_BITS % 64);
    return index < COUNT_OF(two_over_pi) ? two_over_pi[index] : 0;
}

/* 53 bits of 2/pi, for reducing an angle. A large angle skips the bits that add only whole turns,
 * and the largest have the result scaled up, so that it stays normal. */
struct outcome float_trig_preop(const struct operation *operation, const struct lane *lane) {
    enum { SEGMENT = 53, SKIPS_FROM = 1077, SCALES_FROM = 1968, SCALE = 128 };
    const int field = float_exponent_field(FLOAT_F64, lane->sources[0]);
    const unsigned skipped =
        (unsigned)(lane->sources[1] & 31) * SEGMENT + (unsigned)MAX(field - SKIPS_FROM, 0);
    const uint128 window = (uint128)word_of_two_over_pi(operation, skipped / 64) << 64 |
                           word_of_two_over_pi(operation, skipped / 64 + 1);
    const struct real segment =
        real_from_integer((int64_t)(window << skipped % 64 >> (128 - SEGMENT)));
    const int power = (field >= SCALES_FROM ? SCALE : 0) - SEGMENT - (int)skipped;
    struct rounding rounding = float_rounding(operation, FLOAT_F64);
    rounding.mode = ROUND_TO_ZERO;
    return float_result_as(operation, FLOAT_F64, real_scale(segment, power), rounding);
}
