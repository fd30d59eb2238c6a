/* DS instructions that read, change and write LDS: atomics, src2 forms, append and consume. */
#include "model/lds.h"

/* One address of an instruction: each lane's update, and what it returns. */
struct atomic {
    struct access access;
    struct update updates[MAX_LANES];
    struct scalar returned[MAX_LANES];
    struct exec exec;
    bool returns;
};

static struct scalar apply(struct model *model, const struct atomic *atomic, uint64_t lane,
                           struct scalar old) {
    const struct scalar changed = update_apply(model, &atomic->updates[lane], old);
    return has_lane(atomic->exec.doubtful, lane)
               ? scalar_select((struct scalar){0, 1, atomic->exec.cause}, changed, old)
               : changed;
}

static bool is_idle(struct model *model, const struct atomic *atomic, uint64_t lane,
                    struct scalar old) {
    const struct scalar changed = apply(model, atomic, lane, old);
    return changed.value == old.value && !changed.unknown && !old.unknown;
}

/* The bytes whose final value depends on the order of these lanes. */
static uint64_t bytes_by_order(struct model *model, const struct atomic *atomic, lane_mask lanes,
                               uint64_t old) {
    uint64_t racy = 0;
    for (unsigned byte = 0; byte < atomic->access.size; byte++) {
        struct order order = {0};
        FOR_EACH_LANE (lane, lanes)
            order_add(model, &order, &atomic->updates[lane], byte, old);
        racy |= order.kind == ORDER_MATTERS ? UINT64_C(0xff) << 8 * byte : 0;
    }
    return racy;
}

/* Works out what is left undefined when several lanes meet at one address: of the final value, and
 * in which lanes of the value returned. */
static uint64_t weigh_race(struct model *model, const struct atomic *atomic, lane_mask lanes,
                           struct scalar old, lane_mask *racy_returns) {
    lane_mask busy = 0;
    FOR_EACH_LANE (lane, lanes)
        busy |= (lane_mask)!is_idle(model, atomic, lane, old) << lane;
    *racy_returns = busy ? lanes : 0;
    if (!busy)
        return 0;
    if (!(busy & (busy - 1))) { /* one lane acts; perhaps the others idle after it too */
        const struct scalar changed = apply(model, atomic, (unsigned)__builtin_ctzll(busy), old);
        bool others_idle = true;
        FOR_EACH_LANE (lane, lanes & ~busy)
            others_idle &= is_idle(model, atomic, lane, changed);
        if (others_idle) {
            *racy_returns &= ~busy;
            return 0;
        }
    }
    return bytes_by_order(model, atomic, lanes, old.value);
}

static void update_address(struct model *model, struct atomic *atomic, lane_mask lanes) {
    const struct update *const first = &atomic->updates[__builtin_ctzll(lanes)];
    struct scalar value = lds_read(model, first->address, first->size, false);
    const struct scalar seen = lds_read(model, first->address, first->size, atomic->returns);
    lane_mask racy_returns = 0;
    const uint64_t racy =
        lanes & (lanes - 1) ? weigh_race(model, atomic, lanes, value, &racy_returns) : 0;
    const uint8_t cause = racy_returns ? cause_here(model, CAUSE_LANES_RACE, 0) : 0;
    FOR_EACH_LANE (lane, lanes) {
        atomic->returned[lane] =
            has_lane(racy_returns, lane) ? (struct scalar){0, UINT64_MAX, cause} : seen;
        value = apply(model, atomic, lane, value);
        if (racy)
            value = (struct scalar){value.value, value.unknown | racy, cause};
        lds_write(model, &atomic->updates[lane], value);
    }
}

static bool perform(struct model *model, const struct opcode *op, struct atomic *atomic) {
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
    for (unsigned lane = 0; lane < model->isa.wave; lane++) {
        struct update *const update = &atomic->updates[lane];
        update->function = op->function;
        update->type = op->type;
        update->address = access->addresses[lane];
        update->size = access->size;
        atomic->returned[lane] = has_lane(access->unknown, lane)
                                     ? (struct scalar){0, UINT64_MAX, access->causes[lane]}
                                     : known(0);
    }
    for (lane_mask left = access->inside, lanes; left; left &= ~lanes) {
        lanes = access->rising
                    ? left & -left
                    : lanes_sharing(access, left, access->addresses[__builtin_ctzll(left)]);
        update_address(model, atomic, lanes);
    }
    lds_spoil(model, access); /* again, since those lanes may as well have come last */
    model->steps += access->rising ? 4 : model->isa.wave;
    return true;
}

/* Reads one or two registers into each lane's first or second operand. */
static void read_data(struct model *model, struct operand data, bool is_second,
                      struct atomic *atomic) {
    struct vector scratch[2];
    const struct wide_view wide = read_wide_vector(model, data, scratch);
    for (unsigned lane = 0; lane < model->isa.wave; lane++) {
        struct update *const update = &atomic->updates[lane];
        *(is_second ? &update->second : &update->first) = wide_lane(&wide, lane);
    }
}

static void write_returned(struct model *model, unsigned first_register,
                           const struct atomic *atomic) {
    for (unsigned word = 0; word < atomic->access.size / 4; word++) {
        struct vector result;
        for (unsigned lane = 0; lane < model->isa.wave; lane++) {
            const struct scalar value = scalar_bits(atomic->returned[lane], 32 * word, 32);
            result.values[lane] = (uint32_t)value.value;
            result.causes[lane] = (uint32_t)causes_for(value.unknown, value.cause);
        }
        write_vector(model, first_register + word, (struct view){result.values, result.causes},
                     UINT32_MAX, QUEUE_DS);
    }
}

/* One lane adds or takes the number of active lanes, and all of them get the old value. */
static bool count_lanes(struct model *model, const struct opcode *op, struct atomic *atomic) {
    const struct exec exec = atomic->exec;
    const lane_mask first = exec.active & -exec.active;
    if (!first)
        return true;
    const unsigned lane = (unsigned)__builtin_ctzll(first);
    atomic->updates[lane].first = (struct scalar){(uint64_t)__builtin_popcountll(exec.active),
                                                  exec.doubtful ? 127 : 0, exec.cause};
    atomic->access.inside &= first;
    if (!perform(model, op, atomic))
        return false;
    for (unsigned other = 0; other < model->isa.wave; other++)
        atomic->returned[other] = atomic->returned[lane];
    return true;
}

/* A src2 form finds its operand in LDS, at a signed 15-bit number of words from its address. */
static void read_src2_operands(struct model *model, const struct insn *insn, struct view base,
                               struct atomic *atomic) {
    struct access *const target = &atomic->access;
    struct access source;
    lds_resolve(model, insn, base, (uint32_t)(4 * sign_extend(insn->immediate, 15)), 2, &source);
    if (target_in(model->isa.target, GFX101X)) { /* measured: these skip, and those read 0 */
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
            *operand = lds_read(model, source.addresses[lane], source.size, true);
    }
}

/* With bit 15 of the offset, the manuals take the distance from the address's upper bits. Nobody
 * has published what happens, so the low 17 bits say which bytes become undefined. */
static void spoil_src2_target(struct model *model, const struct insn *insn, struct view base) {
    uint32_t addresses[MAX_LANES];
    struct access access;
    for (unsigned lane = 0; lane < model->isa.wave; lane++)
        addresses[lane] = base.values[lane] & 0x1ffff;
    lds_resolve(model, insn, (struct view){addresses, base.causes}, 0, 0, &access);
    FOR_EACH_LANE (lane, access.inside)
        access.causes[lane] = cause_here(model, CAUSE_SRC2_FORM, 0);
    access.unknown |= access.inside;
    lds_spoil(model, &access);
}

static bool execute_parts(struct model *model, const struct insn *insn, struct view base) {
    const struct opcode *const op = insn->op;
    const struct operand result = insn->operands[SLOT_RESULT];
    const unsigned parts = opcode_has_two_addresses(op) ? 2 : 1;
    const unsigned swapped = op->later.swaps_data && opcode_is_renamed(op, model->isa.target);
    const struct operand *const data = &insn->operands[SLOT_DATA0];
    struct atomic atomics[2];
    for (unsigned part = 0; part < parts; part++) {
        struct atomic *const atomic = &atomics[part];
        atomic->exec = read_exec(model);
        atomic->returns = result.count > 0;
        read_data(model, data[part + swapped], false, atomic);
        read_data(model, parts == 2 ? (struct operand){0} : data[!swapped], true, atomic);
        for (unsigned lane = 0; lane < model->isa.wave && (op->flags & ASYNC); lane++)
            atomic->updates[lane].first = known(1);
        lds_resolve(model, insn, base,
                    op->action == ACTION_DS_SRC2 ? 0 : insn_byte_offset(insn, part), part,
                    &atomic->access);
        if (op->action == ACTION_DS_SRC2)
            read_src2_operands(model, insn, base, atomic);
        if (!(op->action == ACTION_DS_COUNTER ? count_lanes : perform)(model, op, atomic))
            return false;
    }
    for (unsigned part = 0; part < parts && result.count && atomics->exec.active; part++)
        write_returned(model, result.code + part * result.count / 2, &atomics[part]);
    return true;
}

bool execute_ds_atomic(struct model *model, const struct insn *insn) {
    struct vector scratch;
    const struct view base = lds_base(model, insn, &scratch);
    if (insn->op->action == ACTION_DS_SRC2 && insn->immediate >> 15)
        spoil_src2_target(model, insn, base);
    else if (!execute_parts(model, insn, base))
        return false;
    if (!(insn->op->flags & ASYNC))
        start_flight(model, QUEUE_DS, insn->operands[SLOT_RESULT], UINT32_MAX);
    return true;
}
