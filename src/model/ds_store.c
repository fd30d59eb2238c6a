/* DS stores. */
#include "model/lds.h"

/* One address of a store, with its data. */
struct part {
    struct access access;
    struct view data[4];
    struct vector scratch[4];
    unsigned shift; /* of the data in its register */
};

/* The bytes that a lane stores from `at` on, up to the end of that word of its data. */
static struct scalar data_of(const struct part *part, uint64_t lane, uint32_t at) {
    const struct view word = part->data[at / 4];
    return scalar_bits(tracked(word.values[lane], view_causes(word, lane)),
                       part->shift + 8 * (at % 4), 8 * (MIN(part->access.size, 4) - at % 4));
}

/* The bits of an update in which one lane stores something else. */
static uint64_t contested_by(const struct part *part, uint64_t lane, const struct update *update) {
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

static uint64_t contested_bits(struct model *model, const struct part *parts, unsigned count,
                               const struct update *update) {
    uint64_t contested = 0;
    unsigned overlaps = 0;
    for (const struct part *part = parts; part < parts + count; part++) {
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
    return contested & ~update->first.unknown;
}

static void store_word_slowly(struct model *model, const struct part *parts, unsigned count,
                              uint32_t at) {
    const struct exec exec = read_exec(model);
    const bool may_collide = count > 1 || !parts->access.rising;
    model->steps += may_collide ? count * count * model->isa.wave / 4 : 1;
    for (const struct part *part = parts; part < parts + count; part++) {
        FOR_EACH_LANE (lane, part->access.inside) {
            const uint32_t address = part->access.addresses[lane];
            struct update update = {
                FUNCTION_MOVE,           TYPE_B32, address + at, MIN(part->access.size, 4),
                data_of(part, lane, at), known(0)};
            struct scalar *const value = &update.first;
            const uint64_t contested =
                may_collide ? contested_bits(model, parts, count, &update) : 0;
            if (contested)
                *value = (struct scalar){value->value, value->unknown | contested,
                                         cause_here(model, CAUSE_LANES_RACE, 0)};
            if (has_lane(exec.doubtful, lane))
                *value = scalar_select((struct scalar){0, 1, exec.cause}, *value,
                                       lds_read(model, update.address, update.size, false));
            lds_write(model, &update, *value);
        }
    }
}

static void store_word_quickly(struct model *model, const struct part *part, uint32_t at) {
    uint8_t *const bytes = model->lds.bytes + at;
    uint8_t *const causes = model->lds.causes + at;
    const struct view data = part->data[at / 4];
    FOR_EACH_LANE (lane, part->access.inside) {
        const uint32_t address = part->access.addresses[lane];
        store32(bytes + address, data.values[lane]);
        store32(causes + address, view_causes(data, lane));
    }
}

void execute_ds_store(struct model *model, const struct insn *insn) {
    /* With equal offsets, the manuals have only the first data stored. */
    const unsigned count = insn_byte_offset(insn, 0) != insn_byte_offset(insn, 1) ? 2 : 1;
    struct vector scratch;
    struct part parts[2];
    const struct view base = lds_base(model, insn, &scratch);
    for (unsigned i = 0; i < count; i++) {
        const struct operand data = insn->operands[SLOT_DATA0 + i];
        lds_resolve(model, insn, base, insn_byte_offset(insn, i), i, &parts[i].access);
        parts[i].shift = insn->op->flags & HIGH_HALF ? 16 : 0;
        for (unsigned word = 0; word < data.count; word++)
            parts[i].data[word] = read_vector(model, data.code + word, &parts[i].scratch[word]);
    }
    const bool is_plain = count == 1 && parts->access.rising && parts->access.size >= 4 &&
                          !races_matter(model) && !read_exec(model).doubtful;
    for (uint32_t at = 0; at < parts->access.size; at += 4) {
        if (is_plain)
            store_word_quickly(model, parts, at);
        else
            store_word_slowly(model, parts, count, at);
    }
    for (unsigned i = 0; i < count; i++)
        lds_spoil(model, &parts[i].access);
    start_flight(model, QUEUE_DS, (struct operand){0}, 0);
}
