/* DS instructions that read, change and write LDS: atomics, src2 forms, append and consume. */
#include "model/lds/lds.h"

static bool perform(struct model *model, const struct prepared_insn *prepared,
                    struct atomic *atomic) {
    const struct access *const access = &atomic->access;
    const lane_mask faulting = access->misaligned & ~atomic->exec.doubtful;
    /* gfx1036 was seen to fault on 64 bits, and the later manuals have every width do so. */
    if (faulting && target_in(model->isa.target, FROM_GFX11 | (access->size == 8 ? GFX103X : 0)))
        return model_fail(model, COP_FAULT,
                          "memory violation: lane %d makes a %u-bit atomic access at the "
                          "misaligned address %u\nuse a multiple of %u",
                          __builtin_ctzll(faulting), 8 * access->size,
                          access->addresses[__builtin_ctzll(faulting)], access->size);
    lds_spoil(model, access);
    atomic_perform(model, prepared->meaning, atomic);
    lds_spoil(model, access); /* again, since those lanes may as well have come last */
    return true;
}

/* One lane adds or takes the number of active lanes, and all of them get the old value. */
static bool count_lanes(struct model *model, const struct prepared_insn *prepared,
                        struct atomic *atomic) {
    const struct exec exec = atomic->exec;
    const lane_mask first = exec.active & -exec.active;
    if (!first)
        return true;
    const unsigned lane = (unsigned)__builtin_ctzll(first);
    atomic->updates[lane].first = (struct scalar){(uint64_t)__builtin_popcountll(exec.active),
                                                  exec.doubtful ? 127 : 0, exec.cause};
    atomic->access.inside &= first;
    if (!perform(model, prepared, atomic))
        return false;
    for (unsigned other = 0; other < model->isa.wave; other++)
        atomic->returned[other] = atomic->returned[lane];
    return true;
}

/* A src2 form finds its operand in LDS, at a signed 15-bit number of words from its address. */
static void read_src2_operands(struct model *model, const struct prepared_insn *prepared,
                               struct view base, struct atomic *atomic) {
    struct access *const target = &atomic->access;
    struct access source;
    lds_resolve(model, prepared, base,
                (uint32_t)(4 * sign_extend(insn_field(&prepared->insn, FIELD_OFFSET), 15)),
                NO_FOOTPRINT, &source);
    /* gfx101x was seen to skip a misaligned address, and to read 0 from a misaligned source. */
    if (target_in(model->isa.target, GFX101X)) {
        target->unknown &= ~target->misaligned;
        source.unknown &= ~source.misaligned;
    }
    FOR_EACH_LANE (lane, target->inside) {
        const lane_mask others = target->inside & ~(UINT64_C(1) << lane);
        struct scalar *const operand = &atomic->updates[lane].first;
        if (has_lane(source.unknown, lane))
            *operand = (struct scalar){0, UINT64_MAX, source.causes[lane]};
        else if (has_lane(source.inside, lane) &&
                 lanes_sharing(target, others, source.addresses[lane]))
            *operand = (struct scalar){0, UINT64_MAX, cause_here(model, CAUSE_LANES_RACE, 0)};
        else if (has_lane(source.inside, lane))
            *operand = lds_space.read(model, source.addresses[lane], source.size, true);
    }
}

/* With bit 15 of the offset, the manuals take the distance from the address's upper bits. Nobody
 * has published what happens, so the low 17 bits say which bytes become undefined. */
static void spoil_src2_target(struct model *model, const struct prepared_insn *prepared,
                              struct view base) {
    uint32_t addresses[MAX_LANES];
    struct access access;
    for (unsigned lane = 0; lane < model->isa.wave; lane++)
        addresses[lane] = base.values[lane] & 0x1ffff;
    lds_resolve(model, prepared, (struct view){addresses, base.causes}, 0, 0, &access);
    FOR_EACH_LANE (lane, access.inside)
        access.causes[lane] = cause_here(model, CAUSE_SRC2_FORM, 0);
    access.unknown |= access.inside;
    lds_spoil(model, &access);
}

static bool execute_parts(struct model *model, const struct prepared_insn *prepared,
                          struct view base) {
    const struct insn *const insn = &prepared->insn;
    const enum action action = prepared->meaning->action;
    const struct operand result = prepared->result;
    const unsigned parts = prepared->has_two_addresses ? 2 : 1;
    /* From gfx11, the value to store comes before the one to compare. */
    const bool stores_first =
        prepared->meaning->variant == PRIMITIVE_CMPST && target_in(model->isa.target, FROM_GFX11);
    const struct operand data[] = {insn->operands[SLOT_DATA0], insn->operands[SLOT_DATA1]};
    struct atomic atomics[2];
    for (unsigned part = 0; part < parts; part++) {
        struct atomic *const atomic = &atomics[part];
        atomic->exec = read_exec(model);
        atomic->returns = result.count > 0;
        if (prepared->has_two_addresses)
            atomic_read_data(model, data[part], (struct operand){0}, atomic);
        else if (stores_first)
            atomic_read_data(model, data[1], data[0], atomic);
        else
            atomic_read_data(model, data[0], data[1], atomic);
        for (unsigned lane = 0; lane < model->isa.wave && opcode_has(insn->op, ASYNC); lane++)
            atomic->updates[lane].first = known(1);
        lds_resolve(model, prepared, base,
                    action == ACTION_DS_SRC2 ? 0 : (uint32_t)prepared->offsets[part], part,
                    &atomic->access);
        if (action == ACTION_DS_SRC2)
            read_src2_operands(model, prepared, base, atomic);
        const bool ok = action == ACTION_DS_COUNTER ? count_lanes(model, prepared, atomic)
                                                    : perform(model, prepared, atomic);
        if (!ok)
            return false;
    }
    for (unsigned part = 0; part < parts && result.count && atomics->exec.active; part++)
        atomic_write_returned(model, result.code + part * result.count / 2, QUEUE_DS,
                              &atomics[part]);
    return true;
}

bool execute_ds_atomic(struct model *model, const struct prepared_insn *prepared) {
    struct vector scratch;
    const struct view base = lds_base(model, prepared, &scratch);
    if (prepared->meaning->action == ACTION_DS_SRC2 &&
        insn_field(&prepared->insn, FIELD_OFFSET) >> 15)
        spoil_src2_target(model, prepared, base);
    else if (!execute_parts(model, prepared, base))
        return false;
    if (!opcode_has(prepared->insn.op, ASYNC))
        start_flight(model, QUEUE_DS, prepared->result, UINT32_MAX);
    return true;
}
