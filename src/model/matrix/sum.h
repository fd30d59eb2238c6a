/* One element of a matrix product: C plus the products of a row of A and a column of B. */
#ifndef MODEL_MATRIX_SUM_H
#define MODEL_MATRIX_SUM_H

#include "model/function.h"
#include "model/matrix/float_types.h"

enum { MOST_PRODUCTS = 128, MOST_SCALES = 8 };

/* A row of A or a column of B, as bits. A signed integer is sign-extended. */
struct factors {
    uint64_t values[MOST_PRODUCTS];
    uint8_t scales[MOST_SCALES];
};

struct sum {
    const struct matrix *matrix;
    struct modes modes;
    unsigned count; /* of products, without the zeros of a sparse A */
    const struct factors *inputs[2];
    uint64_t c;
};

/* Follows the hardware to the bit where its order and precision are known. Elsewhere, a sum that is
 * not exact in every order is approximate. */
struct outcome matrix_sum(const struct sum *sum);

/* One of the factors of product k, without its scale. */
struct real sum_factor(const struct sum *sum, enum matrix_operand input, unsigned k);

/* How the result is rounded. It is to nearest even in every mode. */
struct rounding sum_rounding(const struct sum *sum);

/* The outcome of a finished sum, where nothing settles which NaN comes out. */
struct outcome sum_outcome(const struct sum *sum, uint64_t bits);

/* Each of these is one kind of adder. */
struct outcome sum_in_any_order(const struct sum *sum);
struct outcome sum_integers(const struct sum *sum);
struct outcome sum_by_fma(const struct sum *sum);
struct outcome sum_pairwise(const struct sum *sum);
struct outcome sum_fused(const struct sum *sum);

#endif
