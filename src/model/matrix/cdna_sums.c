/* The adders of the MFMA instructions up to gfx942. Source: Microsoft's MMA-Sim, a model that was
 * fitted to hardware. */
#include "model/matrix/sum.h"

/* Bits below the largest exponent that survive in gfx942's adder: of a product, of the products'
 * sum where it meets C, and of C. An 8-bit product drops a C that lies still further down. */
enum { PRODUCT_BITS = 24, SUM_BITS = 31, C_BITS = 24, FARTHEST_C = 25 };
enum { NO_EXPONENT = -1000, F32_OVERFLOW = 128 };

static struct real rounded(enum float_type type, struct real value, bool flushes) {
    const uint64_t bits = float_round(type, value, (struct rounding){0});
    return float_unpack(type, flushes ? float_flush(type, bits) : bits);
}

static struct real add(struct real a, struct real b) {
    return real_add(a, b, ROUND_NEAREST_EVEN);
}

/* With f32, A and B obey the denormal mode. The manuals contradict each other on C and D. */
struct outcome sum_by_fma(const struct sum *sum) {
    const enum float_type type = matrix_float_type(sum->matrix, MATRIX_D);
    const unsigned mode = type == FLOAT_F32 ? sum->modes.denorm32 : KEEP_DENORMALS;
    uint64_t total = sum->c;
    bool meets_denormal = float_is_denormal(type, total);
    for (unsigned k = 0; k < sum->count; k++) {
        const struct real product =
            real_multiply(rounded(type, sum_factor(sum, MATRIX_A, k), !(mode & KEEP_INPUTS)),
                          rounded(type, sum_factor(sum, MATRIX_B, k), !(mode & KEEP_INPUTS)));
        total = float_round(type, add(product, float_unpack(type, total)), (struct rounding){0});
        meets_denormal |= float_is_denormal(type, total);
    }
    struct outcome outcome = sum_outcome(sum, total);
    outcome.approximate = meets_denormal && mode != KEEP_DENORMALS;
    return outcome;
}

/* gfx90a takes a denormal or a zero of either sign for +0. */
static struct real pairwise_input(enum float_type type, uint64_t bits, bool flushes) {
    return float_unpack(type, flushes && !float_exponent_field(type, bits) ? 0 : bits);
}

/* Adds `count` products as a tree, and rounds to f32 at every node. */
static struct real add_tree(const struct sum *sum, unsigned first, unsigned count, bool flushes) {
    const enum float_type type = matrix_float_type(sum->matrix, MATRIX_A);
    if (count > 1)
        return rounded(FLOAT_F32,
                       add(add_tree(sum, first, count / 2, flushes),
                           add_tree(sum, first + count / 2, count / 2, flushes)),
                       flushes);
    const struct real product =
        real_multiply(pairwise_input(type, sum->inputs[MATRIX_A]->values[first], flushes),
                      pairwise_input(type, sum->inputs[MATRIX_B]->values[first], flushes));
    return rounded(FLOAT_F32, add(product, (struct real){0}), flushes);
}

/* A group is what one lane holds: four elements, or two of the older bf16. */
struct outcome sum_pairwise(const struct sum *sum) {
    const bool flushes = target_in(sum->matrix->isa.target, GFX90A);
    const unsigned group = sum->matrix->rules[MATRIX_A].slots;
    struct real total = pairwise_input(FLOAT_F32, sum->c, flushes);
    for (unsigned first = 0; first < sum->count; first += group)
        total = rounded(FLOAT_F32, add(total, add_tree(sum, first, group, flushes)), flushes);
    return sum_outcome(sum, float_round(FLOAT_F32, total, (struct rounding){0}));
}

/* A value with the exponent by which the adder aligns it, whatever its leading bit. */
struct aligned {
    struct real value;
    int exponent;
};

static struct real cut(struct real value, int unit, enum round_mode mode) {
    return real_round(value, unit, (struct rounding){mode});
}

/* A product's exponent is the sum of its factors' exponents. */
static struct aligned fused_product(const struct sum *sum, unsigned k) {
    struct aligned product = {
        real_multiply(sum_factor(sum, MATRIX_A, k), sum_factor(sum, MATRIX_B, k)), NO_EXPONENT};
    if (product.value.kind != REAL_FINITE)
        return product;
    product.exponent = product.value.exponent +
                       float_format(matrix_float_type(sum->matrix, MATRIX_A)).fraction_bits +
                       float_format(matrix_float_type(sum->matrix, MATRIX_B)).fraction_bits;
    if (real_leading_exponent(product.value) >= F32_OVERFLOW)
        product.value.kind = REAL_INFINITE;
    return product;
}

/* Adds every `step`th product from `first` up to `end`, each cut towards zero. */
static struct aligned add_products(const struct sum *sum, unsigned first, unsigned end,
                                   unsigned step) {
    struct aligned products[8];
    struct aligned total = {.exponent = NO_EXPONENT};
    unsigned count = 0;
    for (unsigned k = first; k < end; k += step, count++) {
        products[count] = fused_product(sum, k);
        total.exponent = MAX(total.exponent, products[count].exponent);
    }
    for (unsigned i = 0; i < count; i++)
        total.value =
            add(total.value, cut(products[i].value, total.exponent - PRODUCT_BITS, ROUND_TO_ZERO));
    return total;
}

/* Of 8-bit inputs, the even and the odd products are added apart first. */
static struct aligned add_even_and_odd(const struct sum *sum, unsigned first, unsigned end) {
    const struct aligned even = add_products(sum, first, end, 2);
    const struct aligned odd = add_products(sum, first + 1, end, 2);
    const int exponent = MAX(even.exponent, odd.exponent);
    return (struct aligned){add(cut(even.value, exponent - PRODUCT_BITS, ROUND_DOWN),
                                cut(odd.value, exponent - PRODUCT_BITS, ROUND_DOWN)),
                            exponent};
}

struct outcome sum_fused(const struct sum *sum) {
    const unsigned bits = matrix_type_bits(sum->matrix->types[MATRIX_A]);
    const unsigned group = MIN(128 / bits, sum->count);
    uint64_t total = sum->c;
    for (unsigned first = 0; first < sum->count; first += group) {
        const struct aligned products = bits == 8 ? add_even_and_odd(sum, first, first + group)
                                                  : add_products(sum, first, first + group, 1);
        const int c_exponent =
            MAX(float_exponent_field(FLOAT_F32, total), 1) - float_format(FLOAT_F32).bias;
        const int exponent = MAX(products.exponent, c_exponent);
        const struct real c =
            float_unpack(FLOAT_F32, bits == 8 && c_exponent < exponent - FARTHEST_C ? 0 : total);
        struct real next = add(cut(products.value, exponent - SUM_BITS, ROUND_DOWN),
                               cut(c, exponent - C_BITS, ROUND_DOWN));
        next.negative &= next.kind != REAL_ZERO;
        total = next.kind == REAL_NAN ? float_default_nan(FLOAT_F32)
                                      : float_round(FLOAT_F32, next, sum_rounding(sum));
    }
    return (struct outcome){total};
}
