/* Atomics whose lanes may meet at one address. */
#include "model/memory/access.h"
#include "model/memory/order.h"

void atomic_read_data(struct model *model, struct operand first, struct operand second,
                      struct atomic *atomic) {
    struct vector scratch[2][2];
    const struct wide_view firsts = read_wide_vector(model, first, scratch[0]);
    const struct wide_view seconds = read_wide_vector(model, second, scratch[1]);
    FOR_EACH_LANE (lane, atomic->exec.active) {
        atomic->updates[lane].first = accept_estimate(model, wide_lane(&firsts, lane));
        atomic->updates[lane].second = accept_estimate(model, wide_lane(&seconds, lane));
    }
}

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
    const struct space *const space = atomic->access.space;
    const struct update *const first = &atomic->updates[__builtin_ctzll(lanes)];
    struct scalar value =
        accept_estimate(model, space->read(model, first->address, first->size, false));
    const struct scalar seen = space->read(model, first->address, first->size, atomic->returns);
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
        space->write(model, &atomic->updates[lane], value);
    }
}

void atomic_perform(struct model *model, const struct meaning *meaning, struct atomic *atomic) {
    const struct access *const access = &atomic->access;
    for (unsigned lane = 0; lane < model->isa.wave; lane++) {
        struct update *const update = &atomic->updates[lane];
        update->primitive = meaning->variant;
        update->type = meaning->result;
        update->is_lds = access->space->is_lds;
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
    model->steps += access->rising ? 4 : model->isa.wave;
}

void atomic_write_returned(struct model *model, unsigned first_register, enum queue queue,
                           const struct atomic *atomic) {
    for (unsigned word = 0; word < atomic->access.size / 4; word++) {
        struct vector result;
        for (unsigned lane = 0; lane < model->isa.wave; lane++) {
            const struct scalar value = scalar_bits(atomic->returned[lane], 32 * word, 32);
            result.values[lane] = (uint32_t)value.value;
            result.causes[lane] = (uint32_t)causes_for(value.unknown, value.cause);
        }
        write_vector(model, first_register + word, (struct view){result.values, result.causes},
                     UINT32_MAX, queue);
    }
}
