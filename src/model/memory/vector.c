/* Global and flat accesses. A flat address is always one in the kernel's buffers. */
#include "model/lds/copies.h"
#include "model/lds/ds.h"
#include "model/memory/fast_path.h"
#include "model/memory/global.h"
#include "model/memory/map.h"

/* A lane's address is `start` plus its part of the registers. */
struct addresses {
    uint64_t start;
    struct view words[2];
    struct vector scratch[2];
    unsigned word_count;
};

static bool is_block(const struct prepared_insn *prepared) {
    return insn_mnemonic(&prepared->insn) == OP_GLOBAL_LOAD_BLOCK ||
           insn_mnemonic(&prepared->insn) == OP_GLOBAL_STORE_BLOCK;
}

/* A block is moved a word at a time. */
static uint32_t size_of(const struct prepared_insn *prepared) {
    return is_block(prepared) ? 4 : opcode_behaviour(prepared->insn.op)->bytes;
}

/* False if an address is undefined, which spoils the workgroup's results. */
static bool read_addresses(struct model *model, const struct prepared_insn *prepared,
                           struct addresses *addresses) {
    const struct insn *const insn = &prepared->insn;
    const struct operand address = insn->operands[SLOT_ADDRESS];
    const struct operand base_register = insn->operands[SLOT_BASE];
    const struct scalar base = base_register.count ? read_scalar(model, base_register) : known(0);
    const struct exec exec = read_exec(model);
    struct scalar doubt = scalar_spoiled_by(undefined(exec.doubtful, exec.cause), base);
    addresses->start = base.value + (uint64_t)(int64_t)prepared->offsets[0];
    addresses->word_count = prepared->meaning->flags & ADDS_LANE ? 0 : address.count;
    for (unsigned i = 0; i < addresses->word_count; i++) {
        const struct view word = read_vector(model, address.code + i, &addresses->scratch[i]);
        addresses->words[i] = word;
        if (word.causes)
            FOR_EACH_LANE (lane, exec.active)
                doubt = scalar_spoiled_by(doubt, view_lane(word, lane));
    }
    return can_steer(model, doubt);
}

/* Only gfx125x takes an offset in one register as signed. */
static uint64_t address_of(const struct model *model, const struct prepared_insn *prepared,
                           const struct addresses *addresses, uint64_t lane) {
    if (!addresses->word_count)
        return addresses->start + (prepared->meaning->flags & ADDS_LANE ? 4 * lane : 0);
    const uint64_t low = addresses->words[0].values[lane];
    if (addresses->word_count == 2)
        return addresses->start + (low | (uint64_t)addresses->words[1].values[lane] << 32);
    return addresses->start +
           prepared->scale *
               (target_in(model->isa.target, GFX125X) ? (uint64_t)sign_extend(low, 32) : low);
}

static bool locate_lanes(struct model *model, const struct prepared_insn *prepared,
                         const struct addresses *addresses, struct access *access) {
    const enum action action = prepared->meaning->action;
    uint64_t end = 0;
    *access = (struct access){&global_space, .size = size_of(prepared),
                              .inside = read_exec(model).active, .rising = true};
    if (action == ACTION_TRANSPOSE) /* in wave64 it ignores the addresses of the upper half */
        access->inside &= UINT32_MAX;
    FOR_EACH_LANE (lane, access->inside) {
        const uint64_t address = address_of(model, prepared, addresses, lane);
        if (action == ACTION_ATOMIC && address % access->size)
            return model_fail(model, COP_FAULT,
                              "memory violation: lane %u makes a %u-bit atomic access at a "
                              "misaligned address\nuse a multiple of %u",
                              (unsigned)lane, 8 * access->size, access->size);
        if (!memory_locate(model, address, access->size, action != ACTION_STORE,
                           action == ACTION_STORE || action == ACTION_ATOMIC,
                           &access->addresses[lane]))
            return false;
        access->rising &= address >= end;
        end = address + access->size;
    }
    model->steps += 2;
    return true;
}

static bool as_word_access(const struct model *model, const struct prepared_insn *prepared,
                           const struct addresses *addresses, struct word_access *access) {
    *access = (struct word_access){addresses->start, addresses->words[0].values, model->isa.wave,
                                   size_of(prepared) / 4};
    return addresses->word_count == 1 && prepared->scale == 1 && access->words &&
           read_exec(model).active == model->all_lanes;
}

static bool fetch_words(struct model *model, const struct prepared_insn *prepared,
                        const struct addresses *addresses, struct vector loaded[4]) {
    struct access access;
    if (!locate_lanes(model, prepared, addresses, &access))
        return false;
    memset(loaded, 0, 4 * sizeof *loaded);
    for (uint32_t at = 0; at < access.size; at += 4) {
        FOR_EACH_LANE (lane, access.inside) {
            const struct scalar word =
                global_space.read(model, access.addresses[lane] + at, MIN(access.size, 4), true);
            loaded[at / 4].values[lane] = (uint32_t)word.value;
            loaded[at / 4].causes[lane] = (uint32_t)causes_for(word.unknown, word.cause);
        }
    }
    return true;
}

static bool load(struct model *model, const struct prepared_insn *prepared,
                 const struct addresses *addresses) {
    struct vector loaded[4];
    uint32_t *const values[] = {loaded[0].values, loaded[1].values, loaded[2].values,
                                loaded[3].values};
    struct word_access access;
    const bool is_done = prepared->meaning->action == ACTION_LOAD &&
                         as_word_access(model, prepared, addresses, &access) &&
                         try_fast_load(model, &access, values);
    if (!is_done && !fetch_words(model, prepared, addresses, loaded))
        return false;
    finish_load(model, prepared, loaded, !is_done, QUEUE_LOADS);
    return true;
}

static bool copy_to_lds(struct model *model, const struct prepared_insn *prepared,
                        const struct addresses *addresses) {
    struct vector loaded[4];
    if (!fetch_words(model, prepared, addresses, loaded))
        return false;
    if (size_of(prepared) < 4)
        widen_load(model, prepared->meaning, loaded);
    start_copy(model, prepared, loaded);
    return true;
}

/* M0 has a bit for each register that takes part. The others leave gaps in memory. */
static bool move_block(struct model *model, const struct prepared_insn *prepared,
                       struct addresses *addresses) {
    const struct scalar mask = read_scalar(model, (struct operand){REG_M0, 1});
    const bool loads = prepared->meaning->action == ACTION_LOAD;
    struct store part = {0};
    if (!can_steer(model, mask))
        return true;
    for (unsigned i = 0; i < 32; i++, addresses->start += 4) {
        if (!(mask.value >> i & 1))
            continue;
        if (loads ? !fetch_words(model, prepared, addresses, part.scratch)
                  : !locate_lanes(model, prepared, addresses, &part.access))
            return false;
        if (loads) {
            write_vector(model, prepared->result.code + i,
                         (struct view){part.scratch->values, part.scratch->causes}, UINT32_MAX,
                         QUEUE_LOADS);
        } else {
            part.data[0] =
                read_vector(model, prepared->insn.operands[SLOT_DATA0].code + i, part.scratch);
            store_lanes(model, &part, 1);
        }
    }
    if (loads)
        start_flight(model, QUEUE_LOADS, prepared->result, UINT32_MAX);
    return true;
}

/* On gfx9, one counter serves loads and stores. */
static void count_store(struct model *model) {
    if (target_in(model->isa.target, ANY_GFX9))
        start_flight(model, QUEUE_LOADS, (struct operand){0}, 0);
}

static bool store(struct model *model, const struct prepared_insn *prepared,
                  const struct addresses *addresses) {
    struct store part;
    struct word_access access;
    store_read_data(model, prepared, SLOT_DATA0, &part);
    if (!as_word_access(model, prepared, addresses, &access) ||
        !try_fast_store(model, &access, part.data)) {
        if (!locate_lanes(model, prepared, addresses, &part.access))
            return false;
        store_lanes(model, &part, 1);
    }
    count_store(model);
    return true;
}

/* The data of a compare-and-swap is the new value, and then the one to compare. */
static bool update(struct model *model, const struct prepared_insn *prepared,
                   const struct addresses *addresses) {
    const uint8_t words = (uint8_t)(size_of(prepared) / 4);
    const struct operand data = {prepared->insn.operands[SLOT_DATA0].code, words};
    const struct operand compared = {(uint16_t)(data.code + words), words};
    struct atomic atomic;
    atomic.exec = read_exec(model);
    atomic.returns = prepared->result.count > 0;
    if (!locate_lanes(model, prepared, addresses, &atomic.access))
        return false;
    if (prepared->meaning->variant == PRIMITIVE_CMPST)
        atomic_read_data(model, compared, data, &atomic);
    else
        atomic_read_data(model, data, (struct operand){0}, &atomic);
    atomic_perform(model, prepared->meaning, &atomic);
    if (atomic.returns) {
        atomic_write_returned(model, prepared->result.code, QUEUE_LOADS, &atomic);
        start_flight(model, QUEUE_LOADS, prepared->result, UINT32_MAX);
    } else {
        count_store(model);
    }
    return true;
}

static bool perform(struct model *model, const struct prepared_insn *prepared,
                    struct addresses *addresses) {
    if (is_block(prepared))
        return move_block(model, prepared, addresses);
    if (prepared->copies_to_lds)
        return copy_to_lds(model, prepared, addresses);
    switch (prepared->meaning->action) {
    case ACTION_STORE: return store(model, prepared, addresses);
    case ACTION_ATOMIC: return update(model, prepared, addresses);
    default: return load(model, prepared, addresses);
    }
}

bool execute_vector_memory(struct model *model, const struct prepared_insn *prepared) {
    struct addresses addresses;
    addresses.words[0].values = NULL;
    if (!read_addresses(model, prepared, &addresses))
        return true;
    if (opcode_space(prepared->insn.op) == SPACE_FLAT)
        count_flat_as_ds(model);
    return perform(model, prepared, &addresses) && !model->memory.must_restart;
}

void execute_cache(struct model *model, const struct insn *insn) {
    if (cache_control_counts_as_load(insn_mnemonic(insn)))
        start_flight(model, QUEUE_LOADS, (struct operand){0}, 0);
}
