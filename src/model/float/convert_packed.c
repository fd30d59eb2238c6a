/* Conversions that work on a row of packed values: to and from the formats of 8 bits or fewer, with
 * a scale, or with stochastic rounding. They ignore omod and clamp. */
#include "model/float/rules.h"

struct conversion {
    const struct operation *operation;
    const struct lane *lane;
    enum float_type from;
    enum float_type to;
    unsigned count;
    unsigned value_sources;
    int power;       /* of two, by which each value is multiplied */
    uint8_t doubt;   /* that holds for every value */
    uint32_t random; /* for the next value */
};

static bool has_e5m3(const struct operation *operation) {
    const unsigned formats =
        operation->variant & ~(unsigned)(PACKS_2 | PACKS_TWO_SOURCES | PACKS_RANDOMLY);
    return operation->clamp && float_has(operation, WITH_E5M3) &&
           (formats == FORMATS(F32, FP8) || formats == FORMATS(FP8, F32));
}

/* Which 8-bit format a mnemonic's fp8 or bf8 stands for. */
static enum float_type format_at(const struct operation *operation, unsigned shift) {
    const enum float_type type = (enum float_type)field_get(operation->variant, shift, FORMAT_BITS);
    if (type == FLOAT_FP8 && has_e5m3(operation))
        return FLOAT_E5M3;
    if (!float_has(operation, WITH_FNUZ))
        return type;
    return type == FLOAT_FP8 ? FLOAT_FP8_FNUZ : type == FLOAT_BF8 ? FLOAT_BF8_FNUZ : type;
}

/* The operand holds the scales of lanes L % 16 and 16 + L % 16. This gives a bit for each of those
 * eight bytes that scale_sel may mean: the sources do not settle every case. */
static unsigned scale_candidates(const struct conversion *conversion) {
    const unsigned selector = conversion->operation->selector;
    const unsigned first = selector & 1 ? 4 : 0;
    const bool takes_first_byte = conversion->lane->index < 16 && !(selector & 2);
    if (float_format(conversion->from).bits < 8)
        return (takes_first_byte ? 0x1U : 0xfU) << first;
    if (selector < 8)
        return 1U << (first + (selector & 2) + (selector >> 2));
    return takes_first_byte && selector < 12 ? 0x1 : 0xff;
}

static uint8_t choose_scale(struct conversion *conversion, uint64_t scales) {
    const unsigned candidates = scale_candidates(conversion);
    const uint8_t chosen = (uint8_t)(scales >> 8 * __builtin_ctz(candidates));
    for (unsigned i = 0; i < 8; i++)
        if (candidates >> i & 1 && (uint8_t)(scales >> 8 * i) != chosen)
            conversion->doubt = DOUBT_SCALE_BYTE;
    return chosen;
}

/* Widening multiplies by the scale, and narrowing divides by it. */
static void read_scale(struct conversion *conversion, uint64_t operand) {
    const uint8_t code = conversion->operation->variant & PACKS_WITH_SCALE
                             ? (uint8_t)float_exponent_field(FLOAT_F32, operand)
                             : choose_scale(conversion, operand);
    const struct real scale = float_unpack(FLOAT_E8M0, code);
    const bool widens = float_format(conversion->to).bits > float_format(conversion->from).bits;
    if (scale.kind == REAL_NAN)
        conversion->doubt = DOUBT_NARROW_SPECIAL;
    conversion->power = widens ? scale.exponent : -scale.exponent;
}

static struct conversion describe(const struct operation *operation, const struct lane *lane) {
    struct conversion conversion = {
        .operation = operation,
        .lane = lane,
        .from = format_at(operation, 0),
        .to = format_at(operation, FORMAT_BITS),
        .count = 1U << field_get(operation->variant, PACKS_SHIFT, 3),
        .value_sources = operation->variant & PACKS_TWO_SOURCES ? 2 : 1,
    };
    const unsigned last = operation->sources[2] == ELEMENT_NONE ? 1 : 2;
    if (operation->variant & PACKS_RANDOMLY)
        conversion.random = (uint32_t)lane->sources[conversion.value_sources];
    if (operation->variant & (PACKS_WITH_SCALE | PACKS_WITH_SCALE_BYTES))
        read_scale(&conversion, lane->sources[last]);
    return conversion;
}

/* Where in a register a byte or a half lies. gfx12 has byte_sel, and gfx9 two bits of op_sel. */
static unsigned place(const struct operation *operation, unsigned width, unsigned byte,
                      bool is_high) {
    if (width == 8)
        return 8 * (target_in(operation->target, FROM_GFX12) ? operation->selector : byte);
    return width == 16 && is_high ? 16 : 0;
}

static uint64_t read_value(const struct conversion *conversion, unsigned number) {
    const struct operation *operation = conversion->operation;
    const unsigned source = number % conversion->value_sources;
    const unsigned width = float_format(conversion->from).bits;
    unsigned at = number / conversion->value_sources * width;
    if (operation->sources[source] == ELEMENT_WORDS) {
        const uint32_t *words = conversion->lane->words[source];
        const uint64_t pair = words[at / 32] | (uint64_t)words[(at + width - 1) / 32] << 32;
        return pair >> at % 32 & low_bits(width);
    }
    if (operation->sources[source] == ELEMENT_U32)
        at += place(operation, conversion->count * width, operation->op_sel & 3,
                    operation->op_sel & 1);
    return conversion->lane->sources[source] >> at & low_bits(width);
}

/* The results of 8 bits or fewer, for a value that is not a finite number that they can hold. */
static struct outcome narrow_special(const struct conversion *conversion, struct real value,
                                     struct rounding rounding) {
    const struct operation *operation = conversion->operation;
    const enum float_specials specials = float_format(conversion->to).specials;
    const bool is_captured = float_has(operation, WITH_KNOWN_NANS) && specials != SPECIALS_NONE;
    bool is_known = !value.negative || conversion->to != FLOAT_E5M3;
    if (value.kind == REAL_NAN) {
        value = real_default_nan();
        is_known = is_captured || specials == SPECIALS_NEGATIVE_ZERO;
    } else if (value.kind == REAL_INFINITE && rounding.saturates && specials != SPECIALS_NONE) {
        is_known &= is_captured; /* gfx1201 does not saturate an infinity, as the manuals do */
    }
    const struct outcome outcome = {float_round(conversion->to, value, rounding)};
    return is_known ? outcome : float_either(outcome, ~outcome.bits, DOUBT_NARROW_SPECIAL);
}

static struct outcome convert_value(const struct conversion *conversion, unsigned number,
                                    uint32_t random) {
    const struct operation *operation = conversion->operation;
    const struct float_format from = float_format(conversion->from);
    const struct float_format to = float_format(conversion->to);
    const uint64_t bits = float_input(operation, conversion->from, read_value(conversion, number));
    struct real value = real_scale(float_unpack(conversion->from, bits), conversion->power);
    struct rounding rounding = float_rounding(operation, conversion->to);
    rounding.mode = ROUND_NEAREST_EVEN;
    if (operation->variant & PACKS_RANDOMLY) {
        /* It takes as many random bits as a normal result drops, even for a denormal one. */
        rounding.mode = ROUND_STOCHASTIC;
        rounding.random = random & ~(UINT32_MAX >> (from.fraction_bits - to.fraction_bits));
    }
    if (to.bits <= 8)
        return narrow_special(conversion, value, rounding);
    if (from.bits <= 8 && value.kind == REAL_NAN)
        value = real_default_nan();
    return float_result_as(operation, conversion->to, value, rounding);
}

/* Further random numbers come from v_prng_b32's shift register. On gfx125x each serves two values,
 * a half for each. */
static uint32_t next_random(struct conversion *conversion, unsigned number) {
    const uint32_t random = conversion->random;
    const bool is_split =
        conversion->count > 1 && target_in(conversion->operation->target, GFX125X);
    if (is_split && number % 2 == 0)
        return random << 16;
    conversion->random = prng_step(random);
    return is_split ? random >> 16 << 16 : random;
}

static struct outcome convert_next(struct conversion *conversion, unsigned number) {
    struct outcome outcome = convert_value(conversion, number, next_random(conversion, number));
    /* The manual adds 16 random bits where a pair of f16 drops only 13, which cannot be right. */
    if (conversion->operation->variant & PACKS_RANDOMLY && conversion->count > 1 &&
        conversion->to == FLOAT_F16) {
        outcome =
            float_either(outcome, convert_value(conversion, number, 0).bits, DOUBT_RANDOM_BITS);
        outcome = float_either(outcome, convert_value(conversion, number, UINT32_MAX).bits,
                               DOUBT_RANDOM_BITS);
    }
    if (conversion->doubt)
        outcome = float_either(outcome, ~outcome.bits, (enum doubt)conversion->doubt);
    return outcome;
}

struct outcome float_convert_packed(const struct operation *operation, const struct lane *lane) {
    struct conversion conversion = describe(operation, lane);
    const unsigned width = float_format(conversion.to).bits;
    const unsigned total = conversion.count * width;
    struct outcome outcome = {0};
    unsigned at = 0;
    if (operation->result == ELEMENT_U32 && total < 32) {
        at = place(operation, total, operation->op_sel >> 2, operation->op_sel >> 3);
        outcome.kept = ~((uint32_t)low_bits(total) << at);
    }
    for (unsigned number = 0; number < conversion.count; number++, at += width) {
        const struct outcome one = convert_next(&conversion, number);
        const unsigned last = (at + width - 1) / 32;
        outcome.doubt = MAX(outcome.doubt, one.doubt);
        if (operation->result != ELEMENT_WORDS) {
            outcome.bits |= one.bits << at;
            outcome.unknown |= (one.unknown & low_bits(width)) << at;
            continue;
        }
        lane->result_words[at / 32] |= (uint32_t)(one.bits << at % 32);
        lane->result_words[last] |= (uint32_t)(one.bits << at % 32 >> 32);
        if (one.unknown)
            outcome.unknown |= UINT64_C(1) << at / 32 | UINT64_C(1) << last;
    }
    return outcome;
}
