/* The packed, scaled and stochastic conversions against MPFR, laid out as the CDNA 4 and CDNA 5
 * manuals say. */
#include "base/hash.h"
#include "model/float/names.h"
#include "support/reference_float.h"

#include <math.h>
#include <stdlib.h>

struct layout {
    struct named_type to;
    struct named_type from;
    unsigned count;
    unsigned value_sources;
    bool is_random;
    bool is_scaled;
    bool has_scale_bytes;
    bool is_gfx1250;
};

static struct layout layout_of(const char *name) {
    const char *packed = strstr(name, "PK");
    struct layout layout = {
        .count = packed ? MAX(strtoul(packed + 2, NULL, 10), 2) << (packed[-1] == 'X') : 1,
        .value_sources = 1 + name_matches(name, "2XPK|CVT_(SCALEF32_|SR_)?PK_[BF].*_F32"),
        .is_random = strstr(name, "_SR_"),
        .is_scaled = strstr(name, "SCALE"),
        .has_scale_bytes = strstr(name, "SCALE_"),
        .is_gfx1250 = name_matches(name, "_PK(8|16)|CVT_SR_PK|CVT_(PK_|SR_)?(F16_.*8|...?_F16)$"),
    };
    types_in(name, &layout.to, &layout.from);
    return layout;
}

static uint64_t get_bits(const uint32_t *words, unsigned at, unsigned width) {
    uint64_t value = 0;
    for (unsigned i = 0; i < width; i++)
        value |= (uint64_t)(words[(at + i) / 32] >> (at + i) % 32 & 1) << i;
    return value;
}

/* A value that is often within the other format's range once it is scaled. */
static uint64_t choose_value(uint64_t *seed, const struct layout *layout) {
    const enum float_type from = layout->from.format;
    const unsigned fraction_bits = float_format(from).fraction_bits;
    if (float_format(from).bits <= 8 || random_next(seed) % 4 == 0)
        return awkward_float(seed, from, 0);
    return (float_one(from) + random_next(seed) % (16 << fraction_bits) - (8 << fraction_bits)) |
           (random_next(seed) & float_sign_bit(from));
}

static uint32_t random_for(const struct layout *layout, uint32_t random, unsigned number) {
    const bool is_split = layout->is_gfx1250 && layout->count > 1;
    for (unsigned i = 0; i < (is_split ? number / 2 : number); i++)
        random = random << 1 ^ (random >> 31) * 197;
    return is_split ? (random >> number % 2 * 16) << 16 : random;
}

static double expect(const struct layout *layout, uint64_t bits, int power, uint32_t random) {
    const struct float_format from = float_format(layout->from.format);
    const struct float_format to = float_format(layout->to.format);
    const double value =
        ldexp(reference_value(layout->from.format, bits), to.bits > from.bits ? power : -power);
    MPFR_DECL_INIT(exact, 400);
    mpfr_set_d(exact, value, MPFR_RNDN);
    if (!layout->is_random || !isfinite(value) || value == 0)
        return reference_round(layout->to.format, exact, (struct rounding){0});
    const int dropped = from.fraction_bits - to.fraction_bits;
    const int last_place = MAX(ilogb(value), 1 - to.bias) - to.fraction_bits;
    mpfr_add_d(exact, exact, copysign(ldexp(random >> (32 - dropped), last_place - dropped), value),
               MPFR_RNDN);
    const double cut = reference_round(layout->to.format, exact, (struct rounding){ROUND_TO_ZERO});
    const double top = reference_value(layout->to.format, float_largest(layout->to.format));
    if (fabs(mpfr_get_d(exact, MPFR_RNDZ)) < top + ldexp(1, ilogb(top) - to.fraction_bits))
        return cut;
    mpfr_set_inf(exact, value < 0 ? -1 : 1);
    return reference_round(layout->to.format, exact, (struct rounding){0});
}

/* Returns how many values it could compare. */
static unsigned check_lane(const struct float_row *row, const struct layout *layout,
                           uint64_t *seed) {
    const struct operation operation = operation_of(row, layout->is_gfx1250 ? "gfx1250" : "gfx950");
    const unsigned from_bits = float_format(layout->from.format).bits;
    const unsigned to_bits = float_format(layout->to.format).bits;
    const uint32_t random = random_next(seed);
    const int power = layout->is_scaled ? (int)(random_next(seed) % 9) - 4 : 0;
    uint32_t words[2][MOST_OPERAND_WORDS + 1] = {0};
    uint32_t result[MOST_OPERAND_WORDS] = {0};
    uint64_t values[32];
    struct lane lane = {.words = {words[0], words[1]}, .result_words = result};
    for (unsigned i = 0; i < layout->count; i++) {
        const unsigned at = i / layout->value_sources * from_bits;
        uint32_t *word = &words[i % layout->value_sources][at / 32];
        values[i] = choose_value(seed, layout);
        store64(word, load64(word) | values[i] << at % 32);
    }
    lane.sources[0] = load64(words[0]);
    lane.sources[1] = load64(words[1]);
    if (layout->is_random)
        lane.sources[layout->value_sources] = random;
    if (layout->is_scaled)
        lane.sources[layout->value_sources + layout->is_random] =
            layout->has_scale_bytes ? 127 + power : (127 + power) << 23 | 0x12345;

    const struct outcome outcome = row->function(&operation, &lane);
    if (row->result != ELEMENT_WORDS)
        store64(result, outcome.bits);
    for (unsigned i = 0; i < layout->count && !outcome.unknown; i++) {
        const double expected = expect(layout, values[i], power, random_for(layout, random, i));
        if (!reference_matches(layout->to.format, get_bits(result, i * to_bits, to_bits), expected))
            cr_assert_fail("%s of %lx with 2^%d is %a", row->name, values[i], power, expected);
    }
    return outcome.unknown ? 0 : layout->count;
}

Test(float_packed, every_row_agrees_with_its_name) {
    uint64_t seed = 13;
    for (size_t i = 0; i < COUNT_OF(float_rows); i++) {
        const struct float_row *row = &float_rows[i];
        if (!name_matches(row->name, JUDGED_AS_PACKED))
            continue;
        const struct layout layout = layout_of(row->name);
        unsigned compared = 0;
        for (unsigned count = 0; count < 500; count++)
            compared += check_lane(row, &layout, &seed);
        cr_expect(compared >= 8, "%s gave only %u known values", row->name, compared);
    }
}
