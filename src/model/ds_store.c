/* DS stores. */
#include "model/lds.h"

/* One address of a store, with the word of its data that is being written. */
struct part {
    struct access access;
    struct view data;
    struct vector scratch;
};

static struct scalar data_of(const struct part *part, const struct opcode *op, uint64_t lane) {
    return scalar_bits(tracked(part->data.values[lane], view_causes(part->data, lane)),
                       op->flags & HIGH_HALF ? 16 : 0, 8 * MIN(part->access.size, 4));
}

/* The bits in which other lanes store something else to the same address. */
static uint64_t contested_bits(const struct part *parts, unsigned count, const struct opcode *op,
                               uint32_t address, struct scalar own) {
    uint64_t contested = 0;
    for (const struct part *part = parts; part < parts + count; part++) {
        FOR_EACH_LANE (lane, lanes_sharing(&part->access, part->access.inside, address)) {
            const struct scalar other = data_of(part, op, lane);
            contested |= (other.value ^ own.value) | other.unknown;
        }
    }
    return contested & ~own.unknown;
}

static void store_word_slowly(struct model *model, const struct opcode *op,
                              const struct part *parts, unsigned count, uint32_t at) {
    const struct exec exec = read_exec(model);
    const bool may_collide = count > 1 || !parts->access.rising;
    model->steps += may_collide ? 4 : 0;
    for (const struct part *part = parts; part < parts + count; part++) {
        FOR_EACH_LANE (lane, part->access.inside) {
            const uint32_t address = part->access.addresses[lane];
            struct update update = {
                FUNCTION_MOVE,           TYPE_B32, address + at, MIN(part->access.size, 4),
                data_of(part, op, lane), known(0)};
            struct scalar *const value = &update.first;
            const uint64_t contested =
                may_collide ? contested_bits(parts, count, op, address, *value) : 0;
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
    const struct view data = part->data;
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
    for (unsigned i = 0; i < count; i++)
        lds_resolve(model, insn, base, insn_byte_offset(insn, i), i, &parts[i].access);
    const bool is_plain = count == 1 && parts->access.rising && parts->access.size >= 4 &&
                          !races_matter(model) && !read_exec(model).doubtful;
    for (uint32_t at = 0; at < parts->access.size; at += 4) {
        for (unsigned i = 0; i < count; i++)
            parts[i].data =
                read_vector(model, insn->operands[SLOT_DATA0 + i].code + at / 4, &parts[i].scratch);
        if (is_plain)
            store_word_quickly(model, parts, at);
        else
            store_word_slowly(model, insn->op, parts, count, at);
    }
    for (unsigned i = 0; i < count; i++)
        lds_spoil(model, &parts[i].access);
    start_flight(model, QUEUE_DS, (struct operand){0}, 0);
}
