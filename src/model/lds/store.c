/* DS stores. */
#include "model/lds/lds.h"

static void store_word_quickly(struct model *model, const struct store *part, uint32_t at) {
    uint8_t *const bytes = model->lds.bytes + at;
    uint8_t *const causes = model->lds.causes + at;
    const struct view data = part->data[at / 4];
    FOR_EACH_LANE (lane, part->access.inside) {
        const uint32_t address = part->access.addresses[lane];
        store32(bytes + address, data.values[lane]);
        store32(causes + address, view_causes(data, lane));
    }
}

void execute_ds_store(struct model *model, const struct prepared_insn *prepared) {
    /* With equal offsets, the manuals have only the first data stored. */
    const unsigned count = prepared->offsets[0] != prepared->offsets[1] ? 2 : 1;
    struct vector scratch;
    struct store parts[2];
    const struct view base = lds_base(model, prepared, &scratch);
    for (unsigned i = 0; i < count; i++) {
        lds_resolve(model, prepared, base, (uint32_t)prepared->offsets[i], i, &parts[i].access);
        store_read_data(model, prepared, SLOT_DATA0 + i, &parts[i]);
    }
    if (count == 1 && parts->access.rising && parts->access.size >= 4 && !races_matter(model) &&
        !read_exec(model).doubtful)
        for (uint32_t at = 0; at < parts->access.size; at += 4)
            store_word_quickly(model, parts, at);
    else
        store_lanes(model, parts, count);
    for (unsigned i = 0; i < count; i++)
        lds_spoil(model, &parts[i].access);
    start_flight(model, QUEUE_DS, (struct operand){0}, 0);
}
