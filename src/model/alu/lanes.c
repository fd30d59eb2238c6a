/* Instructions that move values between lanes, between a lane and a scalar, or between two
 * registers. */
#include "isa/permlane.h"
#include "model/alu/alu.h"

static struct view read_first_source(struct model *model, const struct prepared_insn *prepared,
                                     struct vector scratch[2]) {
    return read_source(model, &prepared->sources[0], scratch).words[0];
}

/* Without an active lane, it is lane 0. */
static struct scalar first_active_lane(const struct model *model) {
    const struct exec exec = read_exec(model);
    const unsigned lane = exec.active ? (unsigned)__builtin_ctzll(exec.active) : 0;
    return (struct scalar){lane, has_lane(exec.doubtful, lane), exec.cause};
}

static struct scalar named_lane(struct model *model, const struct prepared_insn *prepared) {
    return alu_track(PRIMITIVE_AND, ELEMENT_U32, read_uniform(model, &prepared->sources[1]),
                     known(model->isa.wave - 1));
}

static void read_lane(struct model *model, const struct prepared_insn *prepared,
                      struct scalar lane) {
    struct vector scratch[2];
    const struct view from = read_first_source(model, prepared, scratch);
    write_scalar(model, prepared->result, scalar_spoiled_by(view_lane(from, lane.value), lane));
}

static void write_lane(struct model *model, const struct prepared_insn *prepared) {
    const struct scalar lane = accept_estimate(model, named_lane(model, prepared));
    struct vector scratch[2];
    write_lanes(model, prepared->result.code, read_first_source(model, prepared, scratch),
                UINT32_MAX, QUEUE_COUNT,
                lane.unknown ? (struct exec){model->all_lanes, model->all_lanes, lane.cause}
                             : (struct exec){UINT64_C(1) << lane.value});
}

/* The lane that `lane` reads, by the selectors in the second and third sources. */
static struct scalar chosen_lane(struct model *model, const struct prepared_insn *prepared,
                                 const struct wide_view selectors[2], unsigned lane) {
    const enum lane_move move = prepared->meaning->variant;
    const struct scalar second = view_lane(selectors[0].words[0], lane);
    if (move == LANES_ACROSS_HALVES)
        return known(lane ^ 32);
    if (move == LANES_WITHIN_ROW || move == LANES_ACROSS_ROWS) {
        const struct scalar place =
            prepared->source_count == 2
                ? scalar_bits(second, 0, 4)
                : scalar_bits(view_lane(selectors[lane / 8 % 2].words[0], lane), 4 * (lane % 8), 4);
        return scalar_join(place, known(lane / 16 ^ (move == LANES_ACROSS_ROWS)), 4);
    }
    const struct scalar size = view_lane(selectors[1].words[0], lane);
    if (__builtin_popcountll(size.value) != 1 || size.value > model->isa.wave)
        return undefined(1, is_undefined(size) ? size.cause
                                               : cause_here(model, CAUSE_DOUBT, DOUBT_LANE_GROUP));
    const unsigned source = group_move_source((enum group_move)(move - LANES_BROADCAST), lane,
                                              (uint32_t)second.value, (uint32_t)size.value);
    return scalar_spoiled_by(scalar_spoiled_by(known(source), second), size);
}

/* The permlanes have DPP's fi and bound_ctrl, most of them written as op_sel. */
static struct lane_sources shuffle_by_op_sel(const struct prepared_insn *prepared) {
    return (struct lane_sources){.reads_inactive = (prepared->meaning->flags & READS_INACTIVE) ||
                                                   (prepared->operation.op_sel & 1) ||
                                                   insn_field(&prepared->insn, FIELD_FI),
                                 .reads_zero = (prepared->operation.op_sel & 2) ||
                                               insn_field(&prepared->insn, FIELD_BOUND_CTRL)};
}

static void permute(struct model *model, const struct prepared_insn *prepared) {
    struct lane_sources shuffle = shuffle_by_op_sel(prepared);
    struct vector scratch[MOST_SOURCES][2];
    struct wide_view selectors[2];
    struct vector moved;
    uint8_t causes[MAX_LANES] = {0};
    struct exec written = read_exec(model);
    for (size_t i = 0; i < 2; i++)
        selectors[i] = read_source(model, &prepared->sources[i + 1], scratch[i + 1]);
    for (unsigned lane = 0; lane < model->isa.wave; lane++) {
        const struct scalar source =
            accept_estimate(model, chosen_lane(model, prepared, selectors, lane));
        shuffle.sources[lane] = (uint8_t)(source.unknown ? lane : source.value);
        causes[lane] = scalar_cause(source);
    }
    shuffle_lanes(model, &shuffle, read_first_source(model, prepared, scratch[0]), &moved,
                  &written);
    for (unsigned lane = 0; lane < model->isa.wave; lane++)
        moved.causes[lane] = causes[lane] ? all_bytes(causes[lane]) : moved.causes[lane];
    write_lanes(model, prepared->result.code, (struct view){moved.values, moved.causes}, UINT32_MAX,
                QUEUE_COUNT, written);
}

/* One side of a swap: what a register is to get, and where. */
struct side {
    struct vector values;
    struct exec written;
};

/* Takes `lanes` of a register from the other one, `distance` lanes away. */
static void take_from(struct model *model, const struct prepared_insn *prepared,
                      const struct source *other, lane_mask lanes, unsigned distance,
                      struct side *side) {
    struct lane_sources shuffle = shuffle_by_op_sel(prepared);
    struct vector scratch[2];
    /* Only gfx950 has fi, in the long encoding. */
    shuffle.reads_inactive |= !distance || target_in(model->isa.target, GFX125X);
    for (unsigned lane = 0; lane < model->isa.wave; lane++)
        shuffle.sources[lane] = (uint8_t)(lane ^ distance);
    side->written = read_exec(model);
    side->written.active &= lanes;
    side->written.doubtful &= lanes;
    shuffle_lanes(model, &shuffle, read_source(model, other, scratch).words[0], &side->values,
                  &side->written);
}

static void write_side(struct model *model, const struct prepared_insn *prepared, struct operand to,
                       unsigned from_shift, unsigned to_shift, struct side *side) {
    struct vector *const values = &side->values;
    for (unsigned lane = 0; lane < model->isa.wave; lane++) {
        values->values[lane] = values->values[lane] >> from_shift << to_shift;
        values->causes[lane] = values->causes[lane] >> from_shift << to_shift;
    }
    if (to.count)
        write_lanes(model, to.code, (struct view){values->values, values->causes},
                    (uint32_t)low_bits(prepared->result_width) << to_shift, QUEUE_COUNT,
                    side->written);
}

/* The result's `upper` lanes change places with the source's lanes `distance` below them. */
static void swap(struct model *model, const struct prepared_insn *prepared, lane_mask upper,
                 unsigned distance) {
    const struct source *const source = &prepared->sources[0];
    const struct source result = {prepared->result, .cause = prepared->missing_cause};
    struct side sides[2];
    take_from(model, prepared, source, upper, distance, &sides[0]);
    take_from(model, prepared, &result, upper >> distance, distance, &sides[1]);
    write_side(model, prepared, prepared->result, source->shift[0], prepared->result_shift,
               &sides[0]);
    write_side(model, prepared, source->operand, prepared->result_shift, source->shift[0],
               &sides[1]);
}

void execute_lanes(struct model *model, const struct prepared_insn *prepared) {
    switch (prepared->meaning->variant) {
    case LANES_READ_FIRST: read_lane(model, prepared, first_active_lane(model)); break;
    case LANES_READ: read_lane(model, prepared, named_lane(model, prepared)); break;
    case LANES_WRITE: write_lane(model, prepared); break;
    case LANES_SWAP: swap(model, prepared, UINT64_MAX, 0); break;
    case LANES_SWAP_ROWS: swap(model, prepared, UINT64_C(0xffff0000ffff0000), 16); break;
    case LANES_SWAP_HALVES: swap(model, prepared, UINT64_C(0xffffffff00000000), 32); break;
    case LANES_ACROSS_HALVES: /* a wave32 takes it for v_nop */
        if (model->isa.wave == MAX_LANES)
            permute(model, prepared);
        break;
    default: permute(model, prepared); break;
    }
}
