#include "model/matrix/execute.h"

#include "model/matrix/product.h"

enum { SCALE_OF_ONE = 0x7f };

bool matrix_is_modelled(const struct target *target, const struct opcode *op) {
    struct matrix matrix;
    return matrix_read_name(&matrix, (struct isa){target, target_default_wave(target)},
                            opcode_name(op), (struct matrix_modifiers){0});
}

/* A sparse product accumulates in its result, and has the indices where the others have C. */
static enum slot slot_of(const struct matrix *matrix, enum matrix_operand operand) {
    static const enum slot slots[MATRIX_OPERANDS] = {SLOT_SOURCE0, SLOT_SOURCE1, SLOT_SOURCE2,
                                                     SLOT_RESULT,  SLOT_SOURCE2, SLOT_SOURCE3,
                                                     SLOT_SOURCE4};
    return operand == MATRIX_C && matrix->is_sparse ? SLOT_RESULT : slots[operand];
}

/* gfx1250 takes the low byte of an SGPR, and 1.0 for the constant zero. */
static void read_uniform_scale(struct model *model, unsigned code, struct product_source *source) {
    if (code == CONSTANT_ZERO) {
        source->value = SCALE_OF_ONE;
    } else if (code < SCALAR_REGISTERS) {
        const struct scalar scale = read_scalar(model, (struct operand){(uint16_t)code, 1});
        source->value = scale.value;
        source->cause = (uint8_t)scale.unknown ? scale.cause : 0;
    } else {
        source->cause = cause_here(model, CAUSE_DOUBT, DOUBT_CONSTANT_SCALE);
    }
}

static void read_source_of(struct model *model, const struct insn *insn, struct product *product,
                           enum matrix_operand operand, struct vector **scratch) {
    const struct matrix *const matrix = &product->matrix;
    const enum slot slot = slot_of(matrix, operand);
    const unsigned code = insn->operands[slot].code;
    struct product_source *const source = &product->sources[operand];
    *source = (struct product_source){.is_uniform = code < REG_V0};
    if (!source->is_uniform)
        for (unsigned i = 0; i < placement_registers(&matrix->rules[operand]); i++)
            source->views[i] = read_vector(model, code + i, (*scratch)++);
    else if (operand >= MATRIX_SCALE_A)
        read_uniform_scale(model, code, source);
    else if (is_inline_constant(code))
        source->value = insn_constant(insn, slot);
    else
        source->cause = cause_here(model, CAUSE_DOUBT, DOUBT_MATRIX_OPERAND);
}

/* A cause that spoils the whole result, or 0. */
static uint8_t find_misuse(struct model *model, const struct matrix *matrix) {
    const struct exec exec = read_exec(model);
    cop_message error;
    if (!matrix_check_modifiers(matrix, &error))
        return cause_here(model, CAUSE_DOUBT, DOUBT_MATRIX_MODIFIERS);
    if (target_in(model->isa.target, GFX125X) && (exec.active != model->all_lanes || exec.doubtful))
        return cause_here(model, CAUSE_DOUBT, DOUBT_MATRIX_EXEC);
    return 0;
}

/* Every lane is written, whatever EXEC says. */
void execute_matrix(struct model *model, const struct insn *insn) {
    const struct operand result = insn->operands[SLOT_RESULT];
    struct product product;
    struct vector scratch[MOST_SOURCE_REGISTERS];
    struct vector *spare = scratch;
    matrix_describe(&product.matrix, model->isa, insn);
    matrix_place_operands(&product.matrix);
    const struct matrix *const matrix = &product.matrix;
    const struct placement_rule *const rule = &matrix->rules[MATRIX_D];
    const uint8_t misuse = find_misuse(model, matrix);
    for (enum matrix_operand operand = 0; !misuse && operand < MATRIX_OPERANDS; operand++)
        if (operand != MATRIX_D && matrix_has(matrix, operand))
            read_source_of(model, insn, &product, operand, &spare);
    memset(product.result, 0, placement_registers(rule) * sizeof product.result[0]);
    const bool has_causes = misuse || product_compute(model, &product);
    const uint32_t bytes =
        rule->stride == rule->width ? UINT32_MAX : (uint32_t)UINT16_MAX << rule->first_bit;
    for (unsigned i = 0; i < placement_registers(rule); i++) {
        struct vector *const vector = &product.result[i];
        if (misuse)
            memset(vector->causes, misuse, sizeof vector->causes);
        write_lanes(model, result.code + i,
                    (struct view){vector->values, has_causes ? vector->causes : NULL}, bytes,
                    QUEUE_COUNT, (struct exec){model->all_lanes});
    }
    /* The count of steps stands in for a clock, so it must grow with the work. */
    model->steps += (unsigned)matrix->blocks * matrix->m * matrix->n * matrix->k / 8;
}
