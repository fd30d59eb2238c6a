/* DS loads: plain, with two addresses, into half a register, and transposing. */
#include "model/lds/lds.h"

/* A word that reaches beyond the allocation reads as 0, as a whole. */
static void cut_word(struct model *model, const struct access *access, uint32_t at,
                     struct vector *into) {
    FOR_EACH_LANE (lane, access->cut) {
        const uint32_t end = access->addresses[lane] + at + MIN(access->size, 4);
        if (end <= lds_end(&model->lds))
            continue;
        into->values[lane] = 0;
        into->causes[lane] = end > model->lds.rounded_size
                                 ? 0
                                 : (uint32_t)causes_for(low_bits(8 * MIN(access->size, 4)),
                                                        cause_here(model, CAUSE_LDS_EDGE, 0));
    }
}

/* Reads each lane's bytes into consecutive vectors. Returns whether any may be undefined. */
static bool gather(struct model *model, const struct access *access, struct vector *into) {
    const uint32_t kept = (uint32_t)low_bits(8 * MIN(access->size, 4));
    const bool racing = races_matter(model);
    uint32_t any = 0;
    for (uint32_t at = 0; at < access->size; at += 4, into++) {
        const uint8_t *const bytes = model->lds.bytes + at;
        const uint8_t *const causes = model->lds.causes + at;
        uint32_t undefined = 0;
        if (access->inside != model->all_lanes)
            memset(into, 0, sizeof *into);
        FOR_EACH_LANE (lane, access->inside) {
            into->values[lane] = load32(bytes + access->addresses[lane]) & kept;
            into->causes[lane] = load32(causes + access->addresses[lane]) & kept;
            undefined |= into->causes[lane];
        }
        if (racing)
            FOR_EACH_LANE (lane, access->inside)
                races_read(model, access->addresses[lane] + at, MIN(access->size, 4),
                           (uint8_t *)&into->causes[lane]);
        if (undefined) {
            const uint8_t unwritten = cause_here(model, CAUSE_UNWRITTEN_LDS, 0);
            FOR_EACH_LANE (lane, access->inside)
                into->causes[lane] = name_unwritten(into->causes[lane], unwritten);
        }
        FOR_EACH_LANE (lane, access->unknown)
            into->causes[lane] = all_bytes(access->causes[lane]) & kept;
        cut_word(model, access, at, into);
        any |= undefined;
    }
    return any || access->unknown || access->cut || racing;
}

void execute_ds_load(struct model *model, const struct prepared_insn *prepared) {
    const unsigned parts = prepared->has_two_addresses ? 2 : 1;
    struct vector scratch;
    struct vector loaded[4];
    struct access access;
    bool has_causes = false;
    const struct view base = lds_base(model, prepared, &scratch);
    for (unsigned part = 0; part < parts; part++) {
        lds_resolve(model, prepared, base, (uint32_t)prepared->offsets[part], part, &access);
        has_causes |= gather(model, &access, &loaded[part * prepared->result.count / 2]);
    }
    finish_load(model, prepared, loaded, has_causes, QUEUE_DS);
}
