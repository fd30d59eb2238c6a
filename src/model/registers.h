/* Reading and writing the current wave's registers, with EXEC and unfinished loads in mind. */
#ifndef MODEL_REGISTERS_H
#define MODEL_REGISTERS_H

#include "model/flights.h"

/* A value in each lane, somewhere. `causes` is NULL when all of it is defined. */
struct view {
    const uint32_t *values;
    const uint32_t *causes;
};

static inline uint32_t view_causes(struct view view, uint64_t lane) {
    return view.causes ? view.causes[lane] : 0;
}

static inline struct scalar view_lane(struct view view, uint64_t lane) {
    return tracked(view.values[lane], view_causes(view, lane));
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
    const unsigned doubtful_half = (uint32_t)doubtful ? REG_EXEC : REG_EXEC + 1;
    return (struct exec){(load64(&wave->sgprs[REG_EXEC]) & model->all_lanes) | doubtful, doubtful,
                         wave->sgpr_causes[doubtful_half]};
}

static inline bool sgpr_is_written(const struct wave *wave, unsigned code) {
    return has_lane(wave->sgprs_written[code / 64], code % 64);
}

struct scalar read_scalar_slowly(struct model *model, struct operand operand);
void spoil_awaited_sgpr(struct model *model, unsigned code);

/* Reads one or two scalar registers, an inline constant or a read-only source. */
static inline struct scalar read_scalar(struct model *model, struct operand operand) {
    const struct wave *const wave = model->wave;
    const unsigned code = operand.code;
    if (code < SCALAR_REGISTERS && operand.count == 1 && sgpr_is_written(wave, code) &&
        !wave->awaited[code])
        return (struct scalar){wave->sgprs[code], wave->sgpr_unknown[code],
                               wave->sgpr_causes[code]};
    return read_scalar_slowly(model, operand);
}

static inline void write_scalar(struct model *model, struct operand operand, struct scalar scalar) {
    struct wave *const wave = model->wave;
    if (operand.code >= REG_EXEC)
        scalar = accept_estimate(model, scalar);
    for (unsigned i = 0; i < MIN(operand.count, 2U) && operand.code != REG_NULL; i++) {
        const unsigned code = operand.code + i;
        if (code >= SCALAR_REGISTERS) /* a compare may name src_scc or its like as its result */
            return;
        wave->sgprs_written[code / 64] |= UINT64_C(1) << code % 64;
        wave->sgprs[code] = (uint32_t)(scalar.value >> 32 * i);
        wave->sgpr_unknown[code] = (uint32_t)(scalar.unknown >> 32 * i);
        wave->sgpr_causes[code] = scalar.cause;
        if (scalar.unknown)
            wave->sgpr_approximate[code] = 0;
        if (wave->awaited[code])
            spoil_awaited_sgpr(model, code);
    }
}

/* Says, of a lane mask that was just written, which of its unknown lanes are only approximate. */
void mark_approximate_lanes(struct model *model, struct operand mask, lane_mask lanes);

/* Those lanes again. A mask that scalar instructions have made or copied has none. */
lane_mask approximate_lanes(const struct model *model, struct operand mask);

struct view read_vector_slowly(struct model *model, unsigned code, struct vector *scratch);

/* Reads one vector register. The view may point into `scratch`, or at the register itself. */
static inline struct view read_vector(struct model *model, unsigned code, struct vector *scratch) {
    struct wave *const wave = model->wave;
    if (wave->vector_states[code - REG_V0] == VECTOR_DEFINED && !wave->awaited[code])
        return (struct view){wave->vectors[code - REG_V0].values, NULL};
    return read_vector_slowly(model, code, scratch);
}

/* A value of up to 64 bits in each lane, as its low and its high word. */
struct wide_view {
    struct view words[2];
};

extern const uint32_t zero_lanes[MAX_LANES];

/* Reads up to two vector registers. A word that the operand lacks reads as zeros. */
static inline struct wide_view read_wide_vector(struct model *model, struct operand operand,
                                                struct vector scratch[2]) {
    struct wide_view wide = {{{zero_lanes}, {zero_lanes}}};
    for (unsigned i = 0; i < MIN(operand.count, 2U); i++)
        wide.words[i] = read_vector(model, operand.code + i, &scratch[i]);
    return wide;
}

static inline struct scalar wide_lane(const struct wide_view *wide, uint64_t lane) {
    return scalar_join(view_lane(wide->words[0], lane), view_lane(wide->words[1], lane), 32);
}

/* The same 32 bits in every lane, in `scratch`. */
struct view spread_scalar(const struct model *model, struct scalar value, struct vector *scratch);

/* As accept_estimate does for one value. The view may then point into `scratch`. */
struct view accept_estimates(struct model *model, struct view view, struct vector *scratch);

/* Writes these `bytes` of some lanes. `queue` is that of the load that writes, or QUEUE_COUNT for
 * any other instruction. */
void write_lanes(struct model *model, unsigned code, struct view from, uint32_t bytes,
                 enum queue queue, struct exec lanes);

/* The same for the active lanes. */
static inline void write_vector(struct model *model, unsigned code, struct view from,
                                uint32_t bytes, enum queue queue) {
    write_lanes(model, code, from, bytes, queue, read_exec(model));
}

/* For a write of `value` that may either clear these bytes of a register or keep them: gives them
 * this cause in `value`, unless they were zero anyway. */
void doubt_cleared_bytes(const struct model *model, unsigned code, uint32_t bytes, uint8_t cause,
                         struct vector *value);

/* Makes all registers unwritten, but for EXEC and those whose bits are set. */
void forget_registers(struct model *model, const uint64_t kept_vectors[8], uint32_t kept_sgprs);

#endif
