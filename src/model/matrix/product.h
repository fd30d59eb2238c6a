/* A whole matrix product, from the registers of its operands to those of its result. */
#ifndef MODEL_MATRIX_PRODUCT_H
#define MODEL_MATRIX_PRODUCT_H

#include "matrix/matrix.h"
#include "model/function.h"
#include "model/registers.h"

enum { MOST_MATRIX_REGISTERS = 32, MOST_SOURCE_REGISTERS = 48 };

/* An operand's registers, or one value that stands for all its elements. */
struct product_source {
    struct view views[MOST_MATRIX_REGISTERS];
    bool is_uniform;
    uint64_t value;
    uint8_t cause;
};

struct product {
    struct matrix matrix;
    struct product_source sources[MATRIX_OPERANDS]; /* but for D */
    struct vector result[MOST_MATRIX_REGISTERS];
};

/* Adds the bits of D, and their causes, to a result that starts as zeros. Returns whether any of it
 * is undefined or approximate. */
bool product_compute(struct model *model, struct product *product);

#endif
