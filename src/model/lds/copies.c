#include "model/lds/copies.h"

#include "model/lds/lds.h"

/* The DS store whose rules the write follows. All but the asynchronous loads widen to a word. */
static struct prepared_insn store_like(const struct model *model,
                                       const struct prepared_insn *prepared) {
    static const enum mnemonic stores[] = {OP_DS_WRITE_B8, OP_DS_WRITE_B32, OP_DS_WRITE_B64,
                                           OP_DS_WRITE_B96, OP_DS_WRITE_B128};
    const unsigned words = opcode_behaviour(prepared->insn.op)->bytes / 4;
    struct prepared_insn store = *prepared;
    store.insn.op = opcode_find(
        model->isa.target, stores[opcode_has(prepared->insn.op, ASYNC) ? words : MAX(words, 1)]);
    store.meaning = meaning_of(store.insn.op);
    return store;
}

/* An asynchronous load has an LDS address for each lane. In the others, the lanes follow one
 * another from M0, and three words take the room of four. */
static struct view copy_base(struct model *model, const struct prepared_insn *prepared,
                             struct vector *scratch) {
    if (opcode_has(prepared->insn.op, ASYNC))
        return read_vector(model, prepared->insn.operands[SLOT_DATA0].code, scratch);
    const uint32_t used = target_in(model->isa.target, GFX942 | GFX950) ? 0x3fffc : 0xfffc;
    const uint32_t pitch = opcode_behaviour(prepared->insn.op)->bytes > 4 ? 16 : 4;
    const struct scalar m0 = read_scalar(model, (struct operand){REG_M0, 1});
    for (uint32_t lane = 0; lane < model->isa.wave; lane++) {
        scratch->values[lane] = ((uint32_t)m0.value & used) + pitch * lane;
        scratch->causes[lane] = all_bytes(m0.cause);
    }
    return (struct view){scratch->values, m0.unknown & used ? scratch->causes : NULL};
}

/* A byte that is undefined anyway keeps its own cause. */
static void mark(struct model *model, const struct copy *copy, uint8_t cause) {
    FOR_EACH_LANE (lane, copy->lanes)
        for (uint32_t at = copy->addresses[lane]; at < copy->addresses[lane] + copy->size; at++)
            model->lds.causes[at] = model->lds.causes[at] ? model->lds.causes[at] : cause;
}

/* A byte that no longer bears the copy's mark was written meanwhile, so either write may be last.
 */
static void land(struct model *model, const struct copy *copy) {
    model->steps += copy->size;
    mark(model, copy, copy->overlap_cause);
    if (copy->is_overlapped)
        return;
    FOR_EACH_LANE (lane, copy->lanes) {
        for (uint32_t at = copy->addresses[lane]; at < copy->addresses[lane] + copy->size; at++) {
            const struct scalar byte = known(model->lds.bytes[at]);
            if (model->lds.causes[at] != copy->mark)
                continue;
            lds_space.write(
                model, &(struct update){PRIMITIVE_MOVE, ELEMENT_U8, at, 1, byte, .is_lds = true},
                byte);
        }
    }
}

static void land_oldest(struct model *model) {
    struct copies *const copies = &model->wave->copies;
    land(model, &copies->items[copies->oldest++ % QUEUE_LENGTH]);
}

/* Two copies to one place may land in either order. */
static void note_overlaps(struct model *model, struct copy *copy) {
    struct copies *const copies = &model->wave->copies;
    for (uint32_t i = copies->oldest; i != copies->next; i++) {
        struct copy *const earlier = &copies->items[i % QUEUE_LENGTH];
        bool overlaps = false;
        FOR_EACH_LANE (lane, copy->lanes)
            for (unsigned other = 0; other < model->isa.wave; other++)
                overlaps |= has_lane(earlier->lanes, other) &&
                            copy->addresses[lane] < earlier->addresses[other] + earlier->size &&
                            earlier->addresses[other] < copy->addresses[lane] + copy->size;
        earlier->is_overlapped |= overlaps;
        copy->is_overlapped |= overlaps;
        model->steps += model->isa.wave;
    }
}

void start_copy(struct model *model, const struct prepared_insn *prepared,
                const struct vector loaded[4]) {
    struct copies *const copies = &model->wave->copies;
    const struct prepared_insn like = store_like(model, prepared);
    struct vector scratch;
    struct store store = {0};
    if (copies->next - copies->oldest == QUEUE_LENGTH - 1) /* the counter holds no more */
        land_oldest(model);
    lds_resolve(model, &like, copy_base(model, prepared, &scratch), (uint32_t)prepared->offsets[0],
                NO_FOOTPRINT, &store.access);
    for (size_t word = 0; word < COUNT_OF(store.data); word++)
        store.data[word] = (struct view){loaded[word].values, loaded[word].causes};
    store_lanes(model, &store, 1);
    lds_spoil(model, &store.access);
    struct copy copy = {.lanes = store.access.inside,
                        .size = store.access.size,
                        .flight = model->wave->flights[QUEUE_LOADS].next,
                        .mark = cause_here(model, CAUSE_COPY_EARLY, 0),
                        .overlap_cause = cause_here(model, CAUSE_COPY_EARLY, 1)};
    memcpy(copy.addresses, store.access.addresses, sizeof copy.addresses);
    note_overlaps(model, &copy);
    mark(model, &copy, copy.mark);
    copies->items[copies->next++ % QUEUE_LENGTH] = copy;
    if (!opcode_has(prepared->insn.op, ASYNC))
        start_flight(model, QUEUE_LOADS, (struct operand){0}, 0);
}

/* gfx125x has only the asynchronous loads, and the others only those that vmcnt counts. */
static bool oldest_has_landed(const struct model *model, unsigned async_count) {
    const struct copies *const copies = &model->wave->copies;
    const struct flights *const loads = &model->wave->flights[QUEUE_LOADS];
    if (target_in(model->isa.target, GFX125X))
        return copies->next - copies->oldest > async_count;
    const uint32_t flight = copies->items[copies->oldest % QUEUE_LENGTH].flight;
    return loads->next - flight > loads->next - loads->oldest;
}

void land_copies(struct model *model, unsigned async_count) {
    const struct copies *const copies = &model->wave->copies;
    while (copies->oldest != copies->next && oldest_has_landed(model, async_count))
        land_oldest(model);
}
