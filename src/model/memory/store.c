/* Stores whose lanes may collide. */
#include "model/memory/access.h"

void store_read_data(struct model *model, const struct prepared_insn *prepared, enum slot slot,
                     struct store *store) {
    const struct operand data = prepared->insn.operands[slot];
    store->shift = prepared->meaning->flags & HIGH_HALF ? 16 : 0;
    for (unsigned word = 0; word < data.count; word++)
        store->data[word] = read_vector(model, data.code + word, &store->scratch[word]);
}

/* The bytes that a lane stores from `at` on, up to the end of that word of its data. */
static struct scalar data_of(const struct store *part, uint64_t lane, uint32_t at) {
    const struct view word = part->data[at / 4];
    return scalar_bits(tracked(word.values[lane], view_causes(word, lane)),
                       part->shift + 8 * (at % 4), 8 * (MIN(part->access.size, 4) - at % 4));
}

/* The bits of an update in which one lane stores something else. */
static uint64_t contested_by(const struct store *part, uint64_t lane, const struct update *update) {
    const uint32_t address = part->access.addresses[lane];
    const uint32_t end = MIN(address + part->access.size, update->address + update->size);
    uint64_t contested = 0;
    for (uint32_t at = MAX(address, update->address), bytes; at < end; at += bytes) {
        const struct scalar other = data_of(part, lane, at - address);
        const unsigned shift = 8 * (at - update->address);
        bytes = MIN(end - at, 4 - (at - address) % 4);
        contested |=
            (((other.value ^ update->first.value >> shift) | other.unknown) & low_bits(8 * bytes))
            << shift;
    }
    return contested;
}

static uint64_t contested_bits(struct model *model, const struct store *parts, unsigned count,
                               const struct update *update) {
    uint64_t contested = 0;
    unsigned overlaps = 0;
    for (const struct store *part = parts; part < parts + count; part++) {
        FOR_EACH_LANE (lane, part->access.inside) {
            const uint32_t address = part->access.addresses[lane];
            if (address < update->address + update->size &&
                update->address < address + part->access.size) {
                contested |= contested_by(part, lane, update);
                overlaps++;
            }
        }
    }
    model->steps += overlaps / 32; /* so that the step limit bounds the time */
    return is_undefined(update->first) ? contested & ~update->first.unknown : contested;
}

static void store_word(struct model *model, const struct store *parts, unsigned count,
                       uint32_t at) {
    const struct exec exec = read_exec(model);
    const bool may_collide = count > 1 || !parts->access.rising;
    model->steps += may_collide ? count * count * model->isa.wave / 4 : 1;
    for (const struct store *part = parts; part < parts + count; part++) {
        FOR_EACH_LANE (lane, part->access.inside) {
            const uint32_t address = part->access.addresses[lane];
            struct update update = {PRIMITIVE_MOVE,
                                    ELEMENT_U32,
                                    address + at,
                                    MIN(part->access.size, 4),
                                    data_of(part, lane, at),
                                    .is_lds = part->access.space->is_lds};
            struct scalar *const value = &update.first;
            const struct space *const space = part->access.space;
            const uint64_t contested =
                may_collide ? contested_bits(model, parts, count, &update) : 0;
            if (contested)
                *value = (struct scalar){value->value, value->unknown | contested,
                                         cause_here(model, CAUSE_LANES_RACE, 0)};
            if (has_lane(exec.doubtful, lane))
                *value = scalar_select((struct scalar){0, 1, exec.cause}, *value,
                                       space->read(model, update.address, update.size, false));
            space->write(model, &update, *value);
        }
    }
}

void store_lanes(struct model *model, const struct store *stores, unsigned count) {
    for (uint32_t at = 0; at < stores->access.size; at += 4)
        store_word(model, stores, count, at);
}
