/* Scalar loads, and the scalar stores and atomics of gfx9 and gfx101x. */
#include "model/memory/global.h"
#include "model/memory/map.h"

/* Each part of the address loses the bits below a word, or below a narrower load's size. */
static struct scalar address_of(struct model *model, const struct prepared_insn *prepared,
                                uint32_t size) {
    const struct insn *const insn = &prepared->insn;
    const uint64_t aligned = ~(uint64_t)(MIN(size, 4) - 1);
    const struct operand offset = insn->operands[SLOT_OFFSET];
    const struct scalar base = read_scalar(model, insn->operands[SLOT_BASE]);
    const struct scalar added = offset.count ? read_scalar(model, offset) : known(0);
    const uint64_t address = (base.value & aligned) + (added.value * prepared->scale & aligned) +
                             ((uint64_t)(int64_t)prepared->offsets[0] & aligned);
    return scalar_spoiled_by(scalar_spoiled_by(known(address), base), added);
}

static struct operand part_of(struct operand operand, unsigned first, unsigned count) {
    return (struct operand){(uint16_t)(operand.code + first), (uint8_t)count};
}

static void load(struct model *model, const struct prepared_insn *prepared, uint32_t place,
                 uint32_t size) {
    const enum element element = prepared->meaning->result;
    for (unsigned i = 0; i < prepared->result.count; i++)
        write_scalar(model, part_of(prepared->result, i, 1),
                     scalar_extend(global_space.read(model, place + 4 * i, MIN(size, 4), true),
                                   element_bits(element), element_is_signed(element)));
    start_flight(model, QUEUE_SCALAR, prepared->result, UINT32_MAX);
}

static void store(struct model *model, struct operand data, uint32_t place) {
    for (unsigned i = 0; i < data.count; i++) {
        const struct update update = {PRIMITIVE_MOVE, ELEMENT_U32, place + 4 * i, 4,
                                      read_scalar(model, part_of(data, i, 1))};
        global_space.write(model, &update, update.first);
    }
}

/* With glc, the old value comes back in the first of the data's registers. */
static void update(struct model *model, const struct prepared_insn *prepared, struct operand data,
                   uint32_t place, uint32_t size) {
    const struct operand first = part_of(data, 0, size / 4);
    const bool returns = insn_field(&prepared->insn, FIELD_GLC);
    struct update change = {prepared->meaning->variant, prepared->meaning->result, place, size,
                            accept_estimate(model, read_scalar(model, first))};
    if (change.primitive == PRIMITIVE_CMPST) {
        change.second = change.first;
        change.first =
            accept_estimate(model, read_scalar(model, part_of(data, size / 4, size / 4)));
    }
    const struct scalar seen = global_space.read(model, place, size, returns);
    global_space.write(model, &change,
                       update_apply(model, &change, global_space.read(model, place, size, false)));
    if (returns) {
        write_scalar(model, first, seen);
        start_flight(model, QUEUE_SCALAR, first, UINT32_MAX);
    }
}

bool execute_scalar_memory(struct model *model, const struct prepared_insn *prepared) {
    const struct insn *const insn = &prepared->insn;
    const enum action action = prepared->meaning->action;
    const uint32_t size = opcode_behaviour(insn->op)->bytes;
    const struct operand data =
        insn->operands[SLOT_DATA0].count ? insn->operands[SLOT_DATA0] : prepared->result;
    const struct scalar address = address_of(model, prepared, size);
    uint32_t place;
    if (!can_steer(model, address))
        return true;
    if (!memory_locate(model, address.value, size, action != ACTION_STORE, action != ACTION_LOAD,
                       &place))
        return false;
    if (action == ACTION_LOAD)
        load(model, prepared, place, size);
    else if (action == ACTION_STORE)
        store(model, data, place);
    else
        update(model, prepared, data, place, size);
    return !model->memory.must_restart;
}
