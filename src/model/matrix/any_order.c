/* Sums whose order and precision on hardware are not known. */
#include "model/matrix/sum.h"

#include <limits.h>
#include <stdlib.h>

/* real_add keeps 120 bits. Terms that span fewer than this add up exactly, carries included. */
enum { SAFE_SPAN = 100 };

struct terms {
    struct real items[MOST_PRODUCTS + 1];
    unsigned count;  /* without the zeros */
    int lowest_bit;  /* that any finite term has set */
    int highest_bit; /* likewise */
    bool has_plus_zero;
};

static void add_term(struct terms *terms, struct real term) {
    terms->has_plus_zero |= term.kind == REAL_ZERO && !term.negative;
    if (term.kind != REAL_ZERO)
        terms->items[terms->count++] = term;
    if (term.kind != REAL_FINITE)
        return;
    terms->lowest_bit = MIN(terms->lowest_bit, real_lowest_exponent(term));
    terms->highest_bit = MAX(terms->highest_bit, real_leading_exponent(term));
}

static struct real scaled_factor(const struct sum *sum, enum matrix_operand input, unsigned k) {
    const struct matrix *const matrix = sum->matrix;
    const struct real factor = sum_factor(sum, input, k);
    if (!matrix->scale_block)
        return factor;
    struct real scale = float_unpack(matrix_float_type(matrix, MATRIX_SCALE_A + input),
                                     sum->inputs[input]->scales[k / matrix->scale_block]);
    scale.negative = false; /* E4M3 as a scale has no sign */
    return real_multiply(factor, scale);
}

static int larger_first(const void *left, const void *right) {
    const struct real *const terms[] = {left, right};
    int sizes[2];
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        sizes[i] = terms[i]->kind == REAL_FINITE ? real_leading_exponent(*terms[i]) : INT_MAX;
    return (sizes[0] < sizes[1]) - (sizes[0] > sizes[1]);
}

/* Every partial sum is a multiple of the lowest bit, and lies between the sum of the negative terms
 * and that of the positive ones. So if the format holds all such numbers, nothing ever rounds. */
static bool is_exact_in_any_order(const struct terms *terms, enum float_type type) {
    const struct float_format format = float_format(type);
    struct real bounds[2] = {0};
    for (unsigned i = 0; i < terms->count; i++) {
        const struct real term = terms->items[i];
        if (term.kind == REAL_FINITE)
            bounds[term.negative] = real_add(bounds[term.negative], term, ROUND_NEAREST_EVEN);
    }
    for (size_t i = 0; i < COUNT_OF(bounds); i++)
        if (bounds[i].kind == REAL_FINITE &&
            real_leading_exponent(bounds[i]) >
                MIN(terms->lowest_bit + format.fraction_bits, format.bias))
            return false;
    return terms->lowest_bit >= 1 - format.bias - format.fraction_bits;
}

struct outcome sum_in_any_order(const struct sum *sum) {
    const enum float_type type = matrix_float_type(sum->matrix, MATRIX_D);
    struct terms terms;
    terms.count = 0;
    terms.lowest_bit = INT16_MAX;
    terms.highest_bit = INT16_MIN;
    terms.has_plus_zero = false;
    add_term(&terms, float_unpack(matrix_float_type(sum->matrix, MATRIX_C), sum->c));
    for (unsigned k = 0; k < sum->count; k++)
        add_term(&terms,
                 real_multiply(scaled_factor(sum, MATRIX_A, k), scaled_factor(sum, MATRIX_B, k)));
    /* Large terms then cancel before they can hide a small one. */
    if (terms.highest_bit - terms.lowest_bit > SAFE_SPAN)
        qsort(terms.items, terms.count, sizeof terms.items[0], larger_first);
    struct real total = {.negative = !terms.has_plus_zero};
    for (unsigned i = 0; i < terms.count; i++)
        total = real_add(total, terms.items[i], ROUND_NEAREST_EVEN);
    struct outcome outcome = sum_outcome(sum, float_round(type, total, sum_rounding(sum)));
    /* A sum of negative zeros is -0 in IEEE 754, and +0 in the adders that are known. */
    outcome.approximate =
        !is_exact_in_any_order(&terms, type) || (total.kind == REAL_ZERO && total.negative);
    return outcome;
}

/* Hardware saturates between groups of products, so only a sum that never turns back from a limit
 * is the same in any order. */
struct outcome sum_integers(const struct sum *sum) {
    int64_t parts[2] = {0}; /* the sums of the positive and of the negative products */
    for (unsigned k = 0; k < sum->count; k++) {
        const int64_t product =
            (int64_t)sum->inputs[MATRIX_A]->values[k] * (int64_t)sum->inputs[MATRIX_B]->values[k];
        parts[product < 0] += product;
    }
    const int64_t c = sign_extend(sum->c, 32);
    const int64_t total = c + parts[0] + parts[1];
    if (!sum->matrix->modifiers.clamp && !sum_rounding(sum).saturates)
        return (struct outcome){(uint64_t)total};
    const bool may_saturate = c + parts[0] > INT32_MAX || c + parts[1] < INT32_MIN;
    return (struct outcome){(uint64_t)MAX(MIN(total, INT32_MAX), INT32_MIN),
                            .approximate = may_saturate && parts[0] && parts[1]};
}
