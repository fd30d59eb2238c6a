/* Which adder a matrix instruction has. docs/matrices.md gives the sources. */
#include "model/matrix/sum.h"

#include "model/float/dot.h"

enum { XF32_DROPPED_BITS = 13 };

struct real sum_factor(const struct sum *sum, enum matrix_operand input, unsigned k) {
    const uint64_t bits = sum->inputs[input]->values[k];
    return float_unpack(
        matrix_float_type(sum->matrix, input),
        sum->matrix->types[input] == MATRIX_XF32 ? bits & ~low_bits(XF32_DROPPED_BITS) : bits);
}

struct rounding sum_rounding(const struct sum *sum) {
    return (struct rounding){.saturates = sum->modes.fp16_overflow &&
                                          sum->matrix->pipe == PIPE_XDL &&
                                          !target_in(sum->matrix->isa.target, GFX908 | GFX90A) &&
                                          (!target_in(sum->matrix->isa.target, GFX11XX | GFX120X) ||
                                           sum->matrix->types[MATRIX_D] == MATRIX_F16)};
}

struct outcome sum_outcome(const struct sum *sum, uint64_t bits) {
    if (float_is_nan(matrix_float_type(sum->matrix, MATRIX_D), bits))
        return (struct outcome){bits, UINT64_MAX, .doubt = DOUBT_NAN_BITS};
    return (struct outcome){bits};
}

/* A WMMA is a chain of the steps that also make up the dot products. */
static struct outcome sum_by_dot_steps(const struct sum *sum) {
    const struct matrix *const matrix = sum->matrix;
    struct dot dot = {matrix_float_type(matrix, MATRIX_A),
                      matrix_float_type(matrix, MATRIX_B),
                      matrix_float_type(matrix, MATRIX_D),
                      .count = target_in(matrix->isa.target, GFX11XX) ? 2 : 4,
                      .c = (uint32_t)sum->c,
                      .fp16_overflow = sum->modes.fp16_overflow};
    for (unsigned first = 0; first < sum->count; first += dot.count) {
        for (unsigned i = 0; i < dot.count; i++) {
            dot.a[i] = (uint16_t)sum->inputs[MATRIX_A]->values[first + i];
            dot.b[i] = (uint16_t)sum->inputs[MATRIX_B]->values[first + i];
        }
        dot.c = dot_step(matrix->isa.target, &dot);
    }
    return (struct outcome){dot.c};
}

/* What was captured of a mnemonic says nothing of a generation that adds in another way. */
static struct outcome uncaptured(struct outcome outcome) {
    outcome.evidence = EVIDENCE_MANUAL;
    return outcome;
}

struct outcome matrix_sum(const struct sum *sum) {
    const struct matrix *const matrix = sum->matrix;
    const struct target *const target = matrix->isa.target;
    const enum matrix_type type = matrix->types[MATRIX_A];
    if (matrix_type_is_integer(type))
        return sum_integers(sum);
    if (matrix->is_sparse)
        return uncaptured(sum_in_any_order(sum));
    if (matrix->is_mfma && (type == MATRIX_F32 || type == MATRIX_F64))
        return sum_by_fma(sum);
    if (target_in(target, GFX908 | GFX90A))
        return uncaptured(sum_pairwise(sum));
    if (target_in(target, GFX942))
        return sum_fused(sum);
    if (target_in(target, GFX11XX | GFX120X) && matrix_type_bits(type) == 16)
        return sum_by_dot_steps(sum);
    return uncaptured(sum_in_any_order(sum));
}
