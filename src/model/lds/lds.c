#include "model/lds/lds.h"

#include "isa/reach.h"
#include "model/lds/facts.h"

void lds_reset(struct lds *lds, const struct target *target, uint32_t size) {
    lds->size = MIN(size, LDS_CAPACITY);
    lds->rounded_size = round_up(lds->size, target->family->lds_granule);
    lds->ready_from = lds->ready_to = 0;
}

static void clear(struct lds *lds, uint32_t from, uint32_t to) {
    memset(lds->causes + from, CAUSE_UNWRITTEN, to - from);
    memset(lds->bytes + from, 0, to - from); /* so that no probe sees what another left */
}

/* Sets up a stretch before its first use. */
static void make_ready(struct lds *lds, uint32_t from, uint32_t to) {
    if (lds->ready_from == lds->ready_to)
        lds->ready_from = lds->ready_to = from;
    if (from < lds->ready_from) {
        clear(lds, from, lds->ready_from);
        lds->ready_from = from;
    }
    if (to > lds->ready_to) {
        clear(lds, lds->ready_to, to);
        lds->ready_to = to;
    }
}

struct view lds_base(struct model *model, const struct prepared_insn *prepared,
                     struct vector *scratch) {
    if (prepared->insn.operands[SLOT_ADDRESS].count)
        return accept_estimates(
            model, read_vector(model, prepared->insn.operands[SLOT_ADDRESS].code, scratch),
            scratch);
    const bool adds_lane = prepared->meaning->flags & ADDS_LANE;
    const unsigned m0_bits = target_in(model->isa.target, GFX125X) ? 20 : 16;
    const struct scalar m0 =
        adds_lane
            ? accept_estimate(
                  model, scalar_bits(read_scalar(model, (struct operand){REG_M0, 1}), 0, m0_bits))
            : known(0);
    for (unsigned lane = 0; lane < model->isa.wave; lane++) {
        scratch->values[lane] = (uint32_t)m0.value + (adds_lane ? 4 * lane : 0);
        scratch->causes[lane] = all_bytes(m0.cause);
    }
    return (struct view){scratch->values, m0.unknown ? scratch->causes : NULL};
}

static void warn_once(struct model *model, unsigned lane, uint64_t end) {
    const struct statement *const statement = statement_at(model, model->wave->pc);
    const uint32_t row = model->wave->index * model->isa.wave + lane;
    if (statement && row < model->dispatch->shown_lanes && !has_warned_of(model, statement->line))
        warn_of_reach(&model->warnings, model->isa.target, statement, row, end, model->lds.size);
}

static bool is_plain_access(const struct prepared_insn *prepared) {
    return prepared->meaning->action == ACTION_DS_LOAD ||
           prepared->meaning->action == ACTION_DS_STORE;
}

/* HSA runs LDS in its unaligned mode, which frees plain loads and stores. The exception is LLVM's
 * "LDS misaligned bug" of gfx101x. */
static uint32_t needed_alignment(const struct model *model, const struct prepared_insn *prepared,
                                 uint32_t size) {
    const bool has_bug = size > 4 && target_in(model->isa.target, GFX101X) &&
                         (model->kernel->descriptor.rsrc1 & RSRC1_WGP_MODE);
    if (is_plain_access(prepared) && !has_bug && !(prepared->meaning->flags & ADDS_LANE))
        return 1;
    return ds_alignment(size);
}

/* An access that starts within LDS, and ends past it. RDNA4 takes each part by itself, and RDNA3
 * reads zeros for all of it. The earlier manuals leave that open. */
static void sort_straddling_lane(struct model *model, const struct prepared_insn *prepared,
                                 struct access *access, unsigned lane) {
    const lane_mask bit = UINT64_C(1) << lane;
    const uint32_t address = access->addresses[lane];
    const uint32_t end = address + access->size;
    if (is_plain_access(prepared) && target_in(model->isa.target, FROM_GFX12)) {
        access->inside |= bit;
        access->cut |= bit;
        make_ready(&model->lds, address, end);
    } else if (prepared->meaning->action == ACTION_DS_LOAD &&
               target_in(model->isa.target, GFX11XX) && end > model->lds.rounded_size) {
        access->beyond |= bit;
    } else {
        access->causes[lane] =
            cause_here(model, end > model->lds.rounded_size ? CAUSE_STRADDLING : CAUSE_LDS_EDGE, 0);
    }
}

static void sort_lane(struct model *model, const struct prepared_insn *prepared,
                      struct access *access, unsigned lane, uint32_t causes) {
    const lane_mask bit = UINT64_C(1) << lane;
    const uint32_t address = access->addresses[lane];
    const uint64_t end = (uint64_t)address + access->size;
    if (causes) {
        access->anywhere |= bit;
        access->causes[lane] = first_cause(causes);
    } else if (address >= model->lds.rounded_size) {
        access->beyond |= bit;
    } else if (address % access->alignment) {
        access->misaligned |= bit;
        access->causes[lane] = cause_here(model, CAUSE_MISALIGNED, access->alignment);
    } else if (address >= lds_end(&model->lds)) {
        access->causes[lane] = cause_here(model, CAUSE_LDS_EDGE, 0);
    } else if (end > lds_end(&model->lds)) {
        sort_straddling_lane(model, prepared, access, lane);
    } else {
        access->inside |= bit;
        make_ready(&model->lds, address, (uint32_t)end);
    }
}

static void sort_lanes(struct model *model, const struct prepared_insn *prepared, struct view base,
                       lane_mask active, struct access *access) {
    const uint32_t first_row = model->wave->index * model->isa.wave;
    unsigned farthest = 0;
    uint64_t reach = 0;
    access->inside = 0;
    FOR_EACH_LANE (lane, active) {
        const uint64_t end = (uint64_t)access->addresses[lane] + access->size;
        sort_lane(model, prepared, access, (unsigned)lane, view_causes(base, lane));
        if (end > reach && !has_lane(access->anywhere, lane) &&
            first_row + lane < model->dispatch->shown_lanes) {
            reach = end;
            farthest = (unsigned)lane;
        }
    }
    access->unknown = active & ~access->inside & ~access->beyond;
    if (reach > model->lds.size)
        warn_once(model, farthest, reach);
}

static void keep_footprint(struct model *model, const struct prepared_insn *prepared, unsigned part,
                           const struct access *access) {
    struct wave *const wave = model->wave;
    struct footprint *const footprint =
        &wave->footprints[wave->flights[QUEUE_DS].next % QUEUE_LENGTH];
    const enum action action = prepared->meaning->action;
    memcpy(footprint->addresses[part], access->addresses, sizeof access->addresses);
    footprint->lanes[part] = access->inside;
    footprint->size = access->size;
    footprint->reads = prepared->insn.operands[SLOT_RESULT].count > 0;
    footprint->writes = action != ACTION_DS_LOAD && action != ACTION_DS_TRANSPOSE;
}

void lds_resolve(struct model *model, const struct prepared_insn *prepared, struct view base,
                 uint32_t offset, unsigned part, struct access *access) {
    const lane_mask active = read_exec(model).active;
    const size_t lanes = model->isa.wave;
    uint32_t all_bits = 0;
    uint32_t out_of_order = 0;
    access->space = &lds_space;
    access->size = opcode_behaviour(prepared->insn.op)->bytes;
    access->alignment = needed_alignment(model, prepared, access->size);
    for (size_t lane = 0; lane < lanes; lane++) {
        access->addresses[lane] = base.values[lane] + offset;
        all_bits |= access->addresses[lane];
    }
    for (size_t lane = 1; lane < lanes; lane++)
        out_of_order |=
            access->addresses[lane] < (uint64_t)access->addresses[lane - 1] + access->size;
    access->rising = !out_of_order;
    access->inside = active;
    access->cut = access->beyond = access->unknown = access->misaligned = access->anywhere = 0;
    const uint32_t lowest = access->rising ? access->addresses[0] : 0;
    const uint32_t highest = access->rising ? access->addresses[lanes - 1] : all_bits;
    if (!base.causes && all_bits % access->alignment == 0 &&
        span_fits(highest, access->size, model->lds.size))
        make_ready(&model->lds, lowest, highest + access->size);
    else
        sort_lanes(model, prepared, base, active, access);
    if (races_matter(model) && part < NO_FOOTPRINT)
        keep_footprint(model, prepared, part, access);
}

static uint64_t load_bytes(const uint8_t *from, uint32_t size) {
    return load64(from) & low_bits(8 * size); /* the arrays have spare bytes */
}

static void store_bytes(uint8_t *to, uint32_t size, uint64_t value) {
    store64(to, (load64(to) & ~low_bits(8 * size)) | (value & low_bits(8 * size)));
}

static struct scalar lds_read(struct model *model, uint32_t address, uint32_t size, bool reads) {
    uint64_t causes = load_bytes(model->lds.causes + address, size);
    if (reads && races_matter(model))
        races_read(model, address, size, (uint8_t *)&causes);
    struct scalar value = tracked(load_bytes(model->lds.bytes + address, size), causes);
    if (value.cause == CAUSE_UNWRITTEN)
        value.cause = cause_here(model, CAUSE_UNWRITTEN_LDS, 0);
    return value;
}

static void lds_write(struct model *model, const struct update *update, struct scalar value) {
    uint8_t *const bytes = model->lds.bytes + update->address;
    uint8_t *const causes = model->lds.causes + update->address;
    const uint64_t old = load_bytes(bytes, update->size);
    const uint64_t changed = (old ^ value.value) | load_bytes(causes, update->size) | value.unknown;
    store_bytes(bytes, update->size, value.value);
    store_bytes(causes, update->size, causes_for(value.unknown, value.cause));
    if (races_matter(model))
        races_write(model, update, old, changed);
}

const struct space lds_space = {lds_read, lds_write, true};

static void spoil(struct model *model, uint32_t from, uint32_t to, uint8_t cause) {
    to = MIN(to, lds_end(&model->lds));
    if (from >= to)
        return;
    make_ready(&model->lds, from, to);
    model->steps += (to - from) / 64; /* so that the step limit bounds the time */
    if (!races_matter(model)) {
        memset(model->lds.causes + from, cause, to - from);
        return;
    }
    for (uint32_t at = from; at < to; at += 8) {
        const struct scalar unknown = {0, UINT64_MAX, cause};
        lds_write(model,
                  &(struct update){PRIMITIVE_MOVE, ELEMENT_U64, at, MIN(8, to - at), unknown,
                                   .is_lds = true},
                  unknown);
    }
}

void lds_spoil(struct model *model, const struct access *access) {
    if (access->anywhere) {
        spoil(model, 0, model->lds.size, access->causes[__builtin_ctzll(access->anywhere)]);
        return;
    }
    /* The hardware may take a misaligned address as it is, or round it down. */
    FOR_EACH_LANE (lane, access->unknown) {
        const uint32_t address = access->addresses[lane];
        spoil(model, address - address % access->alignment, address + access->size,
              access->causes[lane]);
    }
}
