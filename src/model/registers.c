#include "model/registers.h"

#include "isa/constant.h"
#include "object/initial_state.h"

const uint32_t zero_lanes[MAX_LANES] = {0};

/* The wave's index is filled in only when it is read, because waves that differ in a scalar cannot
 * share a tape. A body does not inherit it. */
__attribute__((noinline, cold)) static struct scalar read_unwritten_sgpr(struct model *model,
                                                                         unsigned code) {
    const struct wave *const wave = model->wave;
    if (code != WAVE_INDEX_REGISTER || !target_in(model->isa.target, FROM_GFX12) || wave->in_body)
        return (struct scalar){0, UINT32_MAX, cause_here(model, CAUSE_UNWRITTEN_REGISTER, code)};
    model->skips_tape = true;
    return (struct scalar){wave->index << WAVE_INDEX_SHIFT,
                           field_set(UINT32_MAX, WAVE_INDEX_SHIFT, WAVE_INDEX_WIDTH, 0),
                           cause_here(model, CAUSE_HARDWARE_STATE, 0)};
}

static struct scalar read_sgpr(struct model *model, unsigned code) {
    const struct wave *const wave = model->wave;
    if (wave->awaited[code])
        return (struct scalar){0, UINT32_MAX, early_scalar_cause(model, code, CAUSE_READ_EARLY)};
    if (!sgpr_is_written(wave, code))
        return read_unwritten_sgpr(model, code);
    return (struct scalar){wave->sgprs[code], wave->sgpr_unknown[code], wave->sgpr_causes[code]};
}

static struct scalar read_sgprs(struct model *model, struct operand operand) {
    const struct scalar low = read_sgpr(model, operand.code);
    if (operand.count == 1)
        return low;
    const struct scalar high = read_sgpr(model, operand.code + 1U);
    return scalar_join(low, high, 32);
}

/* The kernel after a body does not wait for SCC: that is a hazard, of which the body is warned. */
__attribute__((noinline, cold)) static struct scalar read_awaited_scc(struct model *model) {
    return !model->kernel->has_body || statement_at(model, model->wave->pc) ? early_scc(model)
                                                                            : model->wave->scc;
}

static struct scalar read_status(struct model *model, struct operand operand) {
    struct scalar status = model->wave->scc;
    if (operand.code == SOURCE_VCCZ || operand.code == SOURCE_EXECZ) {
        const uint16_t mask = operand.code == SOURCE_VCCZ ? REG_VCC : REG_EXEC;
        status = scalar_is_nonzero(read_sgprs(model, lane_mask_at(model->isa, mask)));
        status.value ^= 1;
    } else if (operand.code != SOURCE_SCC) {
        status = (struct scalar){0, low_bits(32U * operand.count),
                                 cause_here(model, CAUSE_HARDWARE_STATE, 0)};
    } else if (model->wave->scc_flight.active) {
        status = read_awaited_scc(model);
    } else if (status.unknown && status.cause == CAUSE_UNWRITTEN) {
        status.cause = cause_here(model, CAUSE_UNWRITTEN_REGISTER, SOURCE_SCC);
    }
    return status;
}

struct scalar read_scalar_slowly(struct model *model, struct operand operand) {
    if (operand.code < SCALAR_REGISTERS)
        return operand.code == REG_NULL ? known(0) : read_sgprs(model, operand);
    return is_inline_constant(operand.code)
               ? known(
                     inline_constant_value(operand.code, operand.count == 2 ? TYPE_B64 : TYPE_B32))
               : read_status(model, operand);
}

void spoil_awaited_sgpr(struct model *model, unsigned code) {
    model->wave->sgpr_unknown[code] = UINT32_MAX;
    model->wave->sgpr_approximate[code] = 0;
    model->wave->sgpr_causes[code] = early_scalar_cause(model, code, CAUSE_OVERWRITTEN_EARLY);
}

void mark_approximate_lanes(struct model *model, struct operand mask, lane_mask lanes) {
    for (unsigned i = 0; i < mask.count && mask.code + i < SCALAR_REGISTERS; i++)
        if (!model->wave->awaited[mask.code + i])
            model->wave->sgpr_approximate[mask.code + i] = (uint32_t)(lanes >> 32 * i);
}

lane_mask approximate_lanes(const struct model *model, struct operand mask) {
    const struct wave *const wave = model->wave;
    lane_mask lanes = 0;
    for (unsigned i = 0; i < mask.count && mask.code + i < SCALAR_REGISTERS; i++)
        if (sgpr_is_written(wave, mask.code + i) && !wave->awaited[mask.code + i])
            lanes |= (lane_mask)wave->sgpr_approximate[mask.code + i] << 32 * i;
    return lanes;
}

/* Gives a register real causes, so that part of it can change. */
static struct vector *make_mixed(struct model *model, unsigned code) {
    uint8_t *const state = &model->wave->vector_states[code - REG_V0];
    struct vector *const vector = &model->wave->vectors[code - REG_V0];
    if (*state == VECTOR_UNWRITTEN)
        memset(vector->values, 0, sizeof vector->values);
    if (*state != VECTOR_MIXED)
        memset(vector->causes, *state == VECTOR_UNWRITTEN ? CAUSE_UNWRITTEN : 0,
               sizeof vector->causes);
    *state = VECTOR_MIXED;
    return vector;
}

struct view read_vector_slowly(struct model *model, unsigned code, struct vector *scratch) {
    const struct vector *const vector = make_mixed(model, code);
    uint32_t any = 0;
    uint32_t renamed = 0;
    for (unsigned lane = 0; lane < model->isa.wave; lane++) {
        scratch->causes[lane] = vector->causes[lane];
        any |= vector->causes[lane];
        renamed |= vector->causes[lane] ^ name_unwritten(vector->causes[lane], 0);
    }
    if (renamed) {
        const uint8_t cause = cause_here(model, CAUSE_UNWRITTEN_REGISTER, code);
        for (unsigned lane = 0; lane < model->isa.wave; lane++)
            scratch->causes[lane] = name_unwritten(scratch->causes[lane], cause);
    }
    if (!any)
        model->wave->vector_states[code - REG_V0] = VECTOR_DEFINED;
    if (!model->wave->awaited[code])
        return (struct view){vector->values, any ? scratch->causes : NULL};
    mark_read_early(model, code, scratch->causes);
    return (struct view){vector->values, scratch->causes};
}

static void spread(uint32_t *lanes, unsigned count, uint32_t value) {
    for (size_t half = 0; half < count; half += 32)
        for (size_t lane = 0; lane < 32; lane++)
            lanes[half + lane] = value;
}

struct view spread_scalar(const struct model *model, struct scalar value, struct vector *scratch) {
    spread(scratch->values, model->isa.wave, (uint32_t)value.value);
    if (!value.unknown)
        return (struct view){scratch->values, NULL};
    spread(scratch->causes, model->isa.wave, (uint32_t)causes_for(value.unknown, value.cause));
    return (struct view){scratch->values, scratch->causes};
}

struct view accept_estimates(struct model *model, struct view view, struct vector *scratch) {
    const lane_mask active = read_exec(model).active;
    if (!view.causes)
        return view;
    for (unsigned lane = 0; lane < model->isa.wave; lane++)
        scratch->causes[lane] =
            has_lane(active, lane) && accept_estimate(model, view_lane(view, lane)).unknown
                ? view.causes[lane]
                : 0;
    return (struct view){view.values, scratch->causes};
}

void doubt_cleared_bytes(const struct model *model, unsigned code, uint32_t bytes, uint8_t cause,
                         struct vector *value) {
    const struct vector *const old = &model->wave->vectors[code - REG_V0];
    const enum vector_state state = model->wave->vector_states[code - REG_V0];
    for (unsigned lane = 0; lane < model->isa.wave; lane++) {
        const uint32_t differs = state == VECTOR_UNWRITTEN ? UINT32_MAX
                                 : state == VECTOR_DEFINED ? old->values[lane]
                                                           : old->values[lane] | old->causes[lane];
        value->causes[lane] |= (uint32_t)causes_for(differs & bytes, cause);
    }
}

__attribute__((noinline)) static void write_some_lanes(struct model *model, unsigned code,
                                                       struct view from, uint32_t bytes,
                                                       struct exec exec) {
    struct vector *const vector = make_mixed(model, code);
    FOR_EACH_LANE (lane, exec.active) {
        uint32_t causes = view_causes(from, lane);
        /* A lane that may not have run is defined only where old and new agree. */
        if (has_lane(exec.doubtful, lane))
            causes = (uint32_t)causes_for((vector->values[lane] ^ from.values[lane]) | causes |
                                              vector->causes[lane],
                                          exec.cause);
        vector->values[lane] = (vector->values[lane] & ~bytes) | (from.values[lane] & bytes);
        vector->causes[lane] = (vector->causes[lane] & ~bytes) | (causes & bytes);
    }
}

void write_lanes(struct model *model, unsigned code, struct view from, uint32_t bytes,
                 enum queue queue, struct exec exec) {
    struct wave *const wave = model->wave;
    struct vector *const vector = &wave->vectors[code - REG_V0];
    if (exec.active == model->all_lanes && !exec.doubtful && bytes == UINT32_MAX && !from.causes) {
        for (unsigned lane = 0; lane < model->isa.wave && from.values != vector->values; lane += 32)
            memcpy(vector->values + lane, from.values + lane, 32 * sizeof(uint32_t));
        wave->vector_states[code - REG_V0] = VECTOR_DEFINED;
    } else if (wave->vector_states[code - REG_V0] == VECTOR_DEFINED && !exec.doubtful &&
               !from.causes) {
        FOR_EACH_LANE (lane, exec.active)
            vector->values[lane] = (vector->values[lane] & ~bytes) | (from.values[lane] & bytes);
    } else {
        write_some_lanes(model, code, from, bytes, exec);
    }
    if (wave->awaited[code])
        mark_overwritten_early(model, code, bytes, queue, exec.active,
                               make_mixed(model, code)->causes);
}

void forget_registers(struct model *model, const uint64_t kept_vectors[8], uint32_t kept_sgprs) {
    struct wave *const wave = model->wave;
    /* No instruction gets past the allocation, so what lies beyond it can stay stale. */
    const size_t vectors =
        model->allocated.agprs ? sizeof wave->vector_states : MIN(model->allocated.vgprs, 256U);
    for (size_t first = 0; first < vectors; first += 64)
        FOR_EACH_LANE (i, ~kept_vectors[first / 64] & low_bits((unsigned)(vectors - first)))
            wave->vector_states[first + i] = VECTOR_UNWRITTEN;
    wave->sgprs_written[0] &= kept_sgprs;
    wave->sgprs_written[1] &= UINT64_C(3) << REG_EXEC % 64;
    wave->scc = (struct scalar){0, 1, CAUSE_UNWRITTEN};
}
