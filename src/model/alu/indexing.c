/* Register numbers that M0 moves: in the relative moves, and in gfx9's indexing mode. */
#include "model/alu/alu.h"

struct indexes {
    uint32_t sources[MOST_SOURCES];
    uint32_t result;
};

/* The hardware may allocate more than the descriptor asks for, so what lies beyond is not known. */
static bool move_operand(const struct model *model, struct operand *operand, uint32_t index) {
    const unsigned end = is_agpr(operand->code)   ? REG_A0 + model->allocated.agprs
                         : is_vgpr(operand->code) ? REG_V0 + MIN(model->allocated.vgprs, 256U)
                                                  : MIN(model->allocated.sgprs, REG_VCC);
    if (!index || !operand->count)
        return true;
    const bool fits = span_fits((uint64_t)operand->code + index, operand->count, end);
    *operand = fits ? (struct operand){(uint16_t)(operand->code + index), operand->count,
                                       operand->type, operand->flags}
                    : (struct operand){0};
    return fits;
}

/* Returns the bits of M0 that matter. */
static uint32_t indexes_of_row(const struct meaning *meaning, uint32_t m0,
                               struct indexes *indexes) {
    const bool is_split = meaning->action == ACTION_LANES || (meaning->variant & SPLIT_INDEX);
    if (meaning->flags & RELATIVE_SOURCE)
        indexes->sources[0] = is_split ? field_get(m0, 0, 10) : m0;
    if (meaning->flags & RELATIVE_RESULT)
        indexes->result = is_split ? field_get(m0, 16, 10) : m0;
    return is_split ? 0x03ff03ff : UINT32_MAX;
}

/* Bits 15:12 say which operands the index in bits 7:0 moves, if they are vector registers. */
static uint32_t indexes_of_mode(const struct prepared_insn *prepared, uint32_t m0,
                                struct indexes *indexes) {
    const uint32_t index = field_get(m0, 0, 8);
    if (field_get(m0, 15, 1) && prepared->result.code >= REG_V0)
        indexes->result = index;
    for (unsigned i = 0; i < prepared->source_count; i++) {
        if ((prepared->meaning->flags & ACCUMULATES) && i + 1 == prepared->source_count)
            indexes->sources[i] = indexes->result;
        else if (field_get(m0, 12 + i, 1) && prepared->sources[i].operand.code >= REG_V0)
            indexes->sources[i] = index;
    }
    return 0xf0ff;
}

bool index_registers(struct model *model, const struct prepared_insn *prepared,
                     struct prepared_insn *indexed) {
    struct scalar m0 = read_scalar(model, (struct operand){REG_M0, 1});
    struct indexes indexes = {0};
    m0.unknown &= prepared->meaning->flags & (RELATIVE_SOURCE | RELATIVE_RESULT)
                      ? indexes_of_row(prepared->meaning, (uint32_t)m0.value, &indexes)
                      : indexes_of_mode(prepared, (uint32_t)m0.value, &indexes);
    if (!can_steer(model, m0))
        return false;
    *indexed = *prepared;
    indexed->has_fast_path = false;
    indexed->cancels &= indexes.sources[0] == indexes.sources[1];
    for (size_t i = 0; i < prepared->source_count; i++)
        if (!move_operand(model, &indexed->sources[i].operand, indexes.sources[i]))
            indexed->sources[i].cause = cause_here(model, CAUSE_INDEX_BEYOND, 0);
    if (!move_operand(model, &indexed->result, indexes.result))
        indexed->missing_cause = cause_here(model, CAUSE_INDEX_BEYOND, 0);
    return true;
}
