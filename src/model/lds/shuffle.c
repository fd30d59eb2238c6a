/* DS instructions that move data between lanes and touch no LDS: swizzle, permute and bpermute. */
#include "isa/swizzle.h"
#include "model/lds/ds.h"
#include "model/lds/facts.h"
#include "model/registers.h"

struct ds_shuffle {
    struct view data;
    struct exec exec;
    struct vector result;
};

/* An inactive source gives 0. */
static void pull(struct ds_shuffle *shuffle, unsigned lane, unsigned source) {
    const bool active = has_lane(shuffle->exec.active, source);
    shuffle->result.values[lane] = active ? shuffle->data.values[source] : 0;
    shuffle->result.causes[lane] = active ? view_causes(shuffle->data, source) : 0;
    if (has_lane(shuffle->exec.doubtful, source))
        shuffle->result.causes[lane] = all_bytes(shuffle->exec.cause);
}

static void swizzle(const struct model *model, uint16_t offset, struct ds_shuffle *shuffle) {
    uint8_t sources[32];
    swizzle_sources(offset, sources);
    for (unsigned lane = 0; lane < model->isa.wave; lane++)
        pull(shuffle, lane, (lane & 32) | sources[lane & 31]);
}

static unsigned chosen_lane(const struct model *model, unsigned lane, uint32_t address) {
    const unsigned span = ds_permute_span(model->isa);
    return (lane & ~(span - 1)) | (address / 4 & (span - 1));
}

/* Only the lowest byte of an address chooses the lane. */
static uint8_t address_cause(struct view addresses, uint64_t lane) {
    return (uint8_t)view_causes(addresses, lane);
}

static void permute_backward(const struct model *model, struct view addresses, uint16_t offset,
                             struct ds_shuffle *shuffle) {
    for (unsigned lane = 0; lane < model->isa.wave; lane++) {
        pull(shuffle, lane, chosen_lane(model, lane, addresses.values[lane] + offset));
        if (address_cause(addresses, lane))
            shuffle->result.causes[lane] = all_bytes(address_cause(addresses, lane));
    }
}

/* The highest lane wins a collision, and a lane that nobody sends to gets 0. */
static void permute_forward(const struct model *model, struct view addresses, uint16_t offset,
                            struct ds_shuffle *shuffle) {
    const unsigned span = ds_permute_span(model->isa);
    memset(&shuffle->result, 0, sizeof shuffle->result);
    FOR_EACH_LANE (lane, shuffle->exec.active) {
        const uint8_t cause = address_cause(addresses, lane);
        if (cause)
            memset(&shuffle->result.causes[lane & ~(span - 1)], cause, span * sizeof(uint32_t));
        else
            pull(shuffle, chosen_lane(model, (unsigned)lane, addresses.values[lane] + offset),
                 (unsigned)lane);
    }
}

void execute_ds_shuffle(struct model *model, const struct prepared_insn *prepared) {
    const struct meaning *const meaning = prepared->meaning;
    const uint16_t offset = (uint16_t)insn_field(&prepared->insn, FIELD_OFFSET);
    struct vector scratch[2];
    struct ds_shuffle shuffle;
    struct view first = read_vector(model, prepared->insn.operands[SLOT_ADDRESS].code, &scratch[0]);
    if (meaning->action != ACTION_DS_SWIZZLE)
        first = accept_estimates(model, first, &scratch[0]);
    shuffle.exec =
        meaning->flags & READS_INACTIVE ? (struct exec){model->all_lanes, 0, 0} : read_exec(model);
    shuffle.data = meaning->action == ACTION_DS_SWIZZLE
                       ? first
                       : read_vector(model, prepared->insn.operands[SLOT_DATA0].code, &scratch[1]);
    if (meaning->action == ACTION_DS_SWIZZLE)
        swizzle(model, offset, &shuffle);
    else if (meaning->action == ACTION_DS_BPERMUTE)
        permute_backward(model, first, offset, &shuffle);
    else
        permute_forward(model, first, offset, &shuffle);
    const bool has_causes = first.causes || shuffle.data.causes || shuffle.exec.doubtful;
    write_vector(model, prepared->insn.operands[SLOT_RESULT].code,
                 (struct view){shuffle.result.values, has_causes ? shuffle.result.causes : NULL},
                 UINT32_MAX, QUEUE_DS);
    start_flight(model, QUEUE_DS, prepared->insn.operands[SLOT_RESULT], UINT32_MAX);
}
