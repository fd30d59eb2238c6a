/* Most instructions have no modifiers, and find their operands defined and all lanes active. They
 * skip the pipeline's tracking, which would take most of a sweep's time. */
#include "model/alu/alu.h"

static bool has_fast_scalar_function(const struct meaning *meaning) {
    switch (meaning->function) {
    case FUNCTION_integer_combine: return meaning->variant == first_primitive(meaning->variant);
    case FUNCTION_integer_product: return meaning->variant == PRIMITIVE_MUL;
    case FUNCTION_integer_sum: return meaning->result == ELEMENT_U32;
    case FUNCTION_integer_compare: return true;
    default: return false;
    }
}

bool suits_fast_path(const struct prepared_insn *prepared) {
    const struct meaning *const meaning = prepared->meaning;
    for (size_t i = 0; i < prepared->source_count; i++)
        if (!prepared->sources[i].is_plain)
            return false;
    if (meaning->flags & (RELATIVE_SOURCE | RELATIVE_RESULT | SETS_EXEC))
        return false;
    if (meaning->action == ACTION_SALU)
        return has_fast_scalar_function(meaning);
    return meaning->action == ACTION_VALU && quick_function_of(prepared) && !prepared->has_dpp &&
           !(meaning->flags & (READS_FLAG | SETS_FLAG)) && prepared->result.count == 1 &&
           prepared->result_width == 32 && element_bits(meaning->result) == 32 &&
           element_bits(meaning->sources[0]) <= 32;
}

static inline bool read_known(const struct wave *wave, const struct source *source,
                              uint64_t *value) {
    *value = source->operand.count ? 0 : source->constant;
    for (unsigned i = 0; i < source->operand.count; i++) {
        const unsigned code = source->operand.code + i;
        if (code >= SCALAR_REGISTERS || !sgpr_is_written(wave, code) || wave->awaited[code] ||
            wave->sgpr_unknown[code])
            return false;
        *value |= (uint64_t)wave->sgprs[code] << 32 * i;
    }
    return !source->cause;
}

bool try_fast_scalar(struct model *model, const struct prepared_insn *prepared) {
    const struct meaning *const meaning = prepared->meaning;
    struct wave *const wave = model->wave;
    const bool takes_carry = meaning->flags & READS_FLAG;
    uint64_t a;
    uint64_t b;
    if (!read_known(wave, &prepared->sources[0], &a) ||
        !read_known(wave, &prepared->sources[1], &b) || (takes_carry && wave->scc.unknown))
        return false;
    uint64_t value = a;
    if (meaning->function == FUNCTION_integer_sum) {
        b += takes_carry ? wave->scc.value : 0;
        value = meaning->variant == PRIMITIVE_ADD ? a + b : a - b;
    } else if (meaning->variant != PRIMITIVE_MOVE) {
        value = alu_apply(meaning->variant, meaning->sources[0], a, b);
    }
    write_scalar(model, prepared->result, known(value));
    if (meaning->flags & SETS_FLAG)
        wave->scc = known(meaning->function == FUNCTION_integer_sum ? value >> 32 & 1 : value != 0);
    return true;
}

/* NULL unless it is defined in every lane. */
static const uint32_t *read_defined(const struct model *model, const struct source *source,
                                    struct vector *scratch) {
    const struct wave *const wave = model->wave;
    const unsigned code = source->operand.code;
    uint64_t value;
    if (code < REG_V0)
        return read_known(wave, source, &value) ? spread_scalar(model, known(value), scratch).values
                                                : NULL;
    return wave->vector_states[code - REG_V0] == VECTOR_DEFINED && !wave->awaited[code]
               ? wave->vectors[code - REG_V0].values
               : NULL;
}

static bool reads_result(const struct prepared_insn *prepared) {
    for (size_t i = 0; i < prepared->source_count; i++)
        if (prepared->sources[i].operand.code == prepared->result.code)
            return true;
    return false;
}

bool try_fast_vector(struct model *model, const struct prepared_insn *prepared) {
    struct wave *const wave = model->wave;
    const struct exec exec = read_exec(model);
    struct vector *const result = &wave->vectors[prepared->result.code - REG_V0];
    struct vector scratch[MOST_SOURCES + 1];
    struct wave_operands operands;
    if (exec.active != model->all_lanes || exec.doubtful || wave->awaited[prepared->result.code])
        return false;
    const bool is_move = meaning_is_move(prepared->meaning);
    for (size_t i = 0; i < MOST_SOURCES; i++) {
        /* A scalar that is only moved is spread straight into the register. */
        operands.low[i] = i < prepared->source_count ? read_defined(model, &prepared->sources[i],
                                                                    is_move ? result : &scratch[i])
                                                     : operands.low[0];
        operands.high[i] = NULL;
        if (!operands.low[i])
            return false;
    }
    /* If lanes are left over, the pipeline computes all of them again, from the same sources. */
    uint32_t *const into = reads_result(prepared) ? scratch[MOST_SOURCES].values : result->values;
    if (operands.low[0] != result->values || !is_move) {
        struct operation operation = prepared->operation;
        operation.modes = wave->modes;
        operands.lanes = model->isa.wave;
        operands.result_low = into;
        operands.result_high = NULL;
        operands.flags_in = 0;
        if (quick_function_of(prepared)(&operation, &operands) & model->all_lanes)
            return false;
        if (into != result->values)
            memcpy(result->values, into, model->isa.wave * sizeof *into);
    }
    wave->vector_states[prepared->result.code - REG_V0] = VECTOR_DEFINED;
    return true;
}
