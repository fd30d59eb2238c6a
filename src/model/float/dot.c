/* Dot products. The hardware cuts every term to a common grid before it adds them, so a sum is not
 * the correctly rounded one. */
#include "model/float/dot.h"

#include "model/float/rules.h"

enum {
    PRODUCT_BITS = 24, /* that the grid keeps below the largest sum of two factors' exponents */
    TERM_BITS = 26,    /* and below the largest leading bit */
    NO_EXPONENT = -4096,
};

struct terms {
    struct real products[MOST_DOT_PRODUCTS];
    struct real addend;
    bool has_nan_factor;
};

static struct real unpack_term(enum float_type type, uint32_t bits, bool flushes) {
    return float_unpack(type, flushes && type != FLOAT_F16 ? float_flush(type, bits) : bits);
}

/* f16 denormals always stay. */
static struct terms unpack_terms(const struct dot *dot, bool flushes) {
    struct terms terms = {.addend = unpack_term(dot->result_type, dot->c, flushes)};
    for (unsigned i = 0; i < dot->count; i++) {
        const struct real a = unpack_term(dot->a_type, dot->a[i], flushes);
        const struct real b = unpack_term(dot->b_type, dot->b[i], flushes);
        terms.has_nan_factor |= a.kind == REAL_NAN || b.kind == REAL_NAN;
        terms.products[i] = real_multiply(a, b);
    }
    return terms;
}

static int leading_exponent(struct real value) {
    return value.kind == REAL_FINITE ? real_leading_exponent(value) : NO_EXPONENT;
}

/* The grid that some products ask for. */
static int product_grid(const struct dot *dot, const struct real *products, unsigned count) {
    const int fraction_bits =
        float_format(dot->a_type).fraction_bits + float_format(dot->b_type).fraction_bits;
    int grid = NO_EXPONENT;
    for (unsigned i = 0; i < count; i++)
        if (products[i].kind == REAL_FINITE)
            grid = MAX(grid, products[i].exponent + fraction_bits - PRODUCT_BITS);
    return grid;
}

static int64_t units_of(struct real value, int grid, enum round_mode mode) {
    return real_to_integer(real_scale(value, -grid), mode, INT64_MIN, INT64_MAX);
}

static int lowest_exponent(enum float_type type) {
    return 1 - float_format(type).bias;
}

/* A term whose sign differs from the addend's, even a zero, lands one unit too far from zero. */
static struct real add_as_gfx11(const struct dot *dot, const struct terms *terms) {
    int leading = leading_exponent(terms->addend);
    for (unsigned i = 0; i < dot->count; i++)
        leading = MAX(leading, leading_exponent(terms->products[i]));
    if (leading == NO_EXPONENT)
        return real_from_integer(0);
    if (dot->result_type == FLOAT_F16)
        leading = MAX(leading, lowest_exponent(FLOAT_F16));
    const int grid = MAX(product_grid(dot, terms->products, dot->count), leading - TERM_BITS);
    int64_t sum = units_of(terms->addend, grid, ROUND_TO_ZERO);
    for (unsigned i = 0; i < dot->count; i++) {
        const struct real product = terms->products[i];
        sum += units_of(product, grid, ROUND_TO_ZERO);
        if (product.negative != terms->addend.negative)
            sum += product.negative ? -1 : 1;
    }
    return real_scale(real_from_integer(sum), grid);
}

/* Products are first added in groups, each on a grid of its own. Terms are rounded down, but an
 * addend that lies wholly below a coarse grid is dropped. */
static struct real add_as_gfx12(const struct dot *dot, const struct terms *terms) {
    const unsigned group = float_format(dot->a_type).bits == 8 ? 4 : 2;
    const int lowest = lowest_exponent(dot->result_type);
    const int leading = leading_exponent(terms->addend);
    const int grid =
        MAX(product_grid(dot, terms->products, dot->count), MAX(leading, lowest) - TERM_BITS);
    int64_t sum = leading < grid && lowest < grid ? 0 : units_of(terms->addend, grid, ROUND_DOWN);
    for (unsigned first = 0; first < dot->count; first += group) {
        const int own_grid = product_grid(dot, &terms->products[first], group);
        int64_t part = 0;
        for (unsigned i = first; i < first + group; i++)
            part += units_of(terms->products[i], own_grid, ROUND_DOWN);
        sum += units_of(real_scale(real_from_integer(part), own_grid), grid, ROUND_DOWN);
    }
    return real_scale(real_from_integer(sum), grid);
}

static struct real add_exactly(const struct dot *dot, const struct terms *terms) {
    struct real sum = terms->products[0];
    for (unsigned i = 1; i < dot->count; i++)
        sum = real_add(sum, terms->products[i], ROUND_NEAREST_EVEN);
    return real_add(sum, terms->addend, ROUND_NEAREST_EVEN);
}

static bool is_finite(const struct dot *dot, const struct terms *terms) {
    bool finite = terms->addend.kind < REAL_INFINITE;
    for (unsigned i = 0; i < dot->count; i++)
        finite &= terms->products[i].kind < REAL_INFINITE;
    return finite;
}

/* A NaN factor gives a NaN of its own, and so does an invalid sum of 8-bit products. */
static uint32_t special_sum(const struct dot *dot, const struct terms *terms) {
    static const uint32_t marked_nans[] = {
        [FLOAT_F32] = 0xffc00a3d, [FLOAT_F16] = 0xfe3d, [FLOAT_BF16] = 0xfffd};
    struct terms numbers = *terms;
    if (terms->addend.kind == REAL_NAN)
        numbers.addend = real_from_integer(0);
    const bool is_invalid = add_exactly(dot, &numbers).kind == REAL_NAN;
    if (terms->has_nan_factor || (is_invalid && float_format(dot->a_type).bits == 8))
        return marked_nans[dot->result_type];
    return (uint32_t)float_round(dot->result_type, real_quiet(add_exactly(dot, terms)),
                                 (struct rounding){0});
}

uint32_t dot_step(const struct target *target, const struct dot *dot) {
    const bool is_gfx11 = target_in(target, WITH_ONES_COMPLEMENT_DOT);
    const struct terms terms = unpack_terms(dot, is_gfx11);
    if (!is_finite(dot, &terms))
        return special_sum(dot, &terms);
    const struct real sum = is_gfx11 ? add_as_gfx11(dot, &terms) : add_as_gfx12(dot, &terms);
    /* A bf16 result is the top half of the f32 one. A zero has no sign. */
    const bool is_f16 = dot->result_type == FLOAT_F16;
    const enum float_type type = is_f16 ? FLOAT_F16 : FLOAT_F32;
    const struct rounding rounding = {.flushes = is_gfx11 && !is_f16,
                                      .saturates = dot->fp16_overflow && is_f16};
    const uint32_t bits = (uint32_t)float_round(type, sum, rounding);
    if (float_is_zero(type, bits))
        return 0;
    return dot->result_type == FLOAT_BF16 ? bits >> 16 : bits;
}

/* On the other targets the sum is known only if every order of additions is exact. */
static struct outcome estimate_sum(const struct operation *operation, const struct dot *dot) {
    const struct terms terms = unpack_terms(dot, false);
    struct outcome outcome =
        float_result_as(operation, FLOAT_F32, add_exactly(dot, &terms), (struct rounding){0});
    struct real size = real_from_integer(0);
    bool has_denormal = float_is_denormal(FLOAT_F32, dot->c);
    int unit = -NO_EXPONENT;
    for (unsigned i = 0; i <= dot->count; i++) {
        struct real term = i < dot->count ? terms.products[i] : terms.addend;
        has_denormal |=
            float_is_denormal(dot->a_type, dot->a[i]) || float_is_denormal(dot->b_type, dot->b[i]);
        if (term.kind != REAL_FINITE)
            continue;
        term.negative = false;
        size = real_add(size, term, ROUND_NEAREST_EVEN);
        unit = MIN(unit, real_lowest_exponent(term));
    }
    if (has_denormal || unit < lowest_exponent(FLOAT_F32))
        return float_either(outcome, ~outcome.bits, DOUBT_DOT_DENORMAL);
    if (float_is_nan(FLOAT_F32, outcome.bits))
        return float_either(outcome, ~outcome.bits, DOUBT_NAN_BITS);
    if (outcome.bits == float_sign_bit(FLOAT_F32))
        return float_either(outcome, 0, DOUBT_ZERO_SIGN);
    const int leading = leading_exponent(size);
    outcome.approximate = leading > float_format(FLOAT_F32).bias ||
                          (is_finite(dot, &terms) && leading >= unit + PRODUCT_BITS);
    return outcome;
}

struct outcome float_dot(const struct operation *operation, const struct lane *lane) {
    struct dot dot = {
        .a_type = (enum float_type)field_get(operation->variant, 0, FORMAT_BITS),
        .b_type = (enum float_type)field_get(operation->variant, FORMAT_BITS, FORMAT_BITS),
        .result_type = float_type_of(operation->result),
        .c = (uint32_t)lane->sources[2],
        .fp16_overflow = operation->modes.fp16_overflow,
    };
    const unsigned width = float_format(dot.a_type).bits;
    for (unsigned at = 0; at < 32; at += width, dot.count++) {
        dot.a[dot.count] = (uint16_t)field_get((uint32_t)lane->sources[0], at, width);
        dot.b[dot.count] = (uint16_t)field_get((uint32_t)lane->sources[1], at, width);
    }
    if (float_has(operation, WITH_KNOWN_DOT))
        return (struct outcome){dot_step(operation->target, &dot)};
    struct outcome outcome = estimate_sum(operation, &dot);
    if (!float_has(operation, WITH_BARE_DOT))
        float_finish(operation, &outcome);
    return outcome;
}
