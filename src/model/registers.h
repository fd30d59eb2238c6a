/* Reading and writing the current wave's registers, with EXEC and unfinished loads in mind. */
#ifndef MODEL_REGISTERS_H
#define MODEL_REGISTERS_H

#include "model/alu.h"

/* A value in each lane, somewhere. `causes` is NULL when all of it is defined. */
struct view {
    const uint32_t *values;
    const uint32_t *causes;
};

static inline uint32_t view_causes(struct view view, uint64_t lane) {
    return view.causes ? view.causes[lane] : 0;
}

/* The lanes that run, and those of which that is undefined. */
struct exec {
    lane_mask active; /* with the doubtful */
    lane_mask doubtful;
    uint8_t cause;
};

static inline struct exec read_exec(const struct model *model) {
    const struct wave *const wave = model->wave;
    const lane_mask doubtful = load64(&wave->sgpr_unknown[REG_EXEC]) & model->all_lanes;
    return (struct exec){(load64(&wave->sgprs[REG_EXEC]) & model->all_lanes) | doubtful, doubtful,
                         wave->sgpr_causes[REG_EXEC + !(uint32_t)doubtful]};
}

static inline bool sgpr_is_written(const struct wave *wave, unsigned code) {
    return has_lane(wave->sgprs_written[code / 64], code % 64);
}

struct scalar read_scalar_slowly(struct model *model, const struct insn *insn,
                                 struct operand operand);
void spoil_awaited_sgpr(struct model *model, unsigned code);

/* Reads a scalar register, a constant or a read-only source. */
static inline struct scalar read_scalar(struct model *model, const struct insn *insn,
                                        struct operand operand) {
    const struct wave *const wave = model->wave;
    const unsigned code = operand.code;
    if (code < SCALAR_REGISTERS && operand.count == 1 && sgpr_is_written(wave, code) &&
        !wave->awaited[code])
        return (struct scalar){wave->sgprs[code], wave->sgpr_unknown[code],
                               wave->sgpr_causes[code]};
    if (code >= CONSTANT_ZERO && code < CONSTANT_MINUS_ONE)
        return known(code - CONSTANT_ZERO);
    return code == LITERAL && operand.count == 1 ? known(insn->literal)
                                                 : read_scalar_slowly(model, insn, operand);
}

static inline void write_scalar(struct model *model, struct operand operand, struct scalar scalar) {
    struct wave *const wave = model->wave;
    for (unsigned i = 0; i < MIN(operand.count, 2U) && operand.code != REG_NULL; i++) {
        const unsigned code = operand.code + i;
        if (code >= SCALAR_REGISTERS) /* a compare may name src_scc or its like as its result */
            return;
        wave->sgprs_written[code / 64] |= UINT64_C(1) << code % 64;
        wave->sgprs[code] = (uint32_t)(scalar.value >> 32 * i);
        wave->sgpr_unknown[code] = (uint32_t)(scalar.unknown >> 32 * i);
        wave->sgpr_causes[code] = scalar.cause;
        if (wave->awaited[code])
            spoil_awaited_sgpr(model, code);
    }
}

/* Whether the instruction is x ^ x or x - x, which is 0 whatever x holds. */
static inline bool cancels_itself(const struct model *model, const struct insn *insn) {
    const unsigned code = insn->operands[SLOT_SOURCE0].code;
    const enum function function = insn->op->function;
    return (function == FUNCTION_XOR || function == FUNCTION_SUB || function == FUNCTION_RSUB) &&
           insn->operands[SLOT_SOURCE1].count && insn->operands[SLOT_SOURCE1].code == code &&
           !model->wave->awaited[code];
}

struct view read_vector_slowly(struct model *model, unsigned code, struct vector *scratch);

/* Reads one vector register. The view may point into `scratch`, or at the register itself. */
static inline struct view read_vector(struct model *model, unsigned code, struct vector *scratch) {
    struct wave *const wave = model->wave;
    if (wave->vector_states[code - REG_V0] == VECTOR_DEFINED && !wave->awaited[code])
        return (struct view){wave->vectors[code - REG_V0].values, NULL};
    return read_vector_slowly(model, code, scratch);
}

/* A value of up to 64 bits in each lane, from up to two vector registers. */
struct wide_view {
    struct view halves[2];
    unsigned count;
};

static inline struct wide_view read_wide_vector(struct model *model, struct operand operand,
                                                struct vector scratch[2]) {
    struct wide_view wide = {.count = operand.count};
    for (unsigned i = 0; i < wide.count; i++)
        wide.halves[i] = read_vector(model, operand.code + i, &scratch[i]);
    return wide;
}

static inline struct scalar wide_lane(const struct wide_view *wide, unsigned lane) {
    uint64_t value = 0;
    uint64_t causes = 0;
    for (unsigned i = 0; i < wide->count; i++) {
        value |= (uint64_t)wide->halves[i].values[lane] << 32 * i;
        causes |= (uint64_t)view_causes(wide->halves[i], lane) << 32 * i;
    }
    return tracked(value, causes);
}

/* Reads a vector register, or spreads a scalar over the lanes. */
struct view read_source(struct model *model, const struct insn *insn, enum slot slot,
                        struct vector *scratch);

/* Writes these `bytes` of the active lanes. `queue` is that of the load that writes, whose own
 * earlier results land first; QUEUE_COUNT for any other instruction. */
void write_vector(struct model *model, unsigned code, struct view from, uint32_t bytes,
                  enum queue queue);

/* Notes that an access has started, whose result no instruction may touch before a wait. */
void start_flight(struct model *model, enum queue queue, struct operand result, uint32_t bytes);

/* Finishes all but the youngest `left` accesses. */
static inline void land_flights(struct model *model, enum queue queue, unsigned left) {
    struct flights *const flights = &model->wave->flights[queue];
    for (; flights->next - flights->oldest > left; flights->oldest++) {
        const struct operand result = flights->items[flights->oldest % QUEUE_LENGTH].result;
        for (unsigned i = 0; i < result.count; i++)
            model->wave->awaited[result.code + i]--;
    }
}

/* Starts a write of SCC that lands with the scalar loads, or at a wait for this barrier. */
void start_scc_flight(struct model *model, struct scalar value, int32_t barrier);
void land_scc(struct model *model);

/* Makes all registers unwritten, but for EXEC and the first 32 of each file whose bits are set. */
void forget_registers(struct model *model, uint32_t kept_vgprs, uint32_t kept_sgprs);

#endif
