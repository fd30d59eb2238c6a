/* The float format of each matrix type. */
#ifndef MODEL_MATRIX_FLOAT_TYPES_H
#define MODEL_MATRIX_FLOAT_TYPES_H

#include "matrix/matrix.h"
#include "model/float/real.h"

/* gfx942 has 8-bit formats of its own. */
static inline enum float_type matrix_float_type(const struct matrix *matrix,
                                                enum matrix_operand operand) {
    const bool is_fnuz = target_in(matrix->isa.target, GFX942);
    switch (matrix->types[operand]) {
    case MATRIX_FP8: return is_fnuz ? FLOAT_FP8_FNUZ : FLOAT_FP8;
    case MATRIX_BF8: return is_fnuz ? FLOAT_BF8_FNUZ : FLOAT_BF8;
    case MATRIX_FP6: return FLOAT_FP6;
    case MATRIX_BF6: return FLOAT_BF6;
    case MATRIX_FP4: return FLOAT_FP4;
    case MATRIX_F16: return FLOAT_F16;
    case MATRIX_BF16: return FLOAT_BF16;
    case MATRIX_F64: return FLOAT_F64;
    case MATRIX_E8M0: return FLOAT_E8M0;
    case MATRIX_E5M3: return FLOAT_E5M3;
    default: return FLOAT_F32;
    }
}

#endif
