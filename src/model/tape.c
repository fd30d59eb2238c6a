#include "model/tape.h"

#include "model/alu/alu.h"
#include "model/memory/global.h"
#include "model/wave.h"

enum { MOST_ENTRIES = 512, MOST_RECORDED_STEPS = 4096, LEAST_WAVES = 4 };

/* A vector instruction, with the scalars that it reads. */
struct entry {
    struct prepared_insn prepared; /* whose scalar sources have become constants */
    struct scalar base;
    struct modes modes;
    uint32_t pc;
    bool runs_wrapper;
    bool is_needed;
};

static bool is_plain_arithmetic(const struct decoded *decoded) {
    const struct prepared_insn *const prepared = &decoded->prepared;
    const enum function function = prepared->meaning->function;
    const uint32_t unusual =
        READS_FLAG | SETS_FLAG | RELATIVE_SOURCE | RELATIVE_RESULT | SHARED_SCALES;
    return !decoded->is_dual && !prepared->has_dpp && !(prepared->meaning->flags & unusual) &&
           function != FUNCTION_integer_count_lower_lanes &&
           function != FUNCTION_integer_lane_index;
}

/* Whether each lane's work is the same in a wave of any size. */
static bool suits_tape(const struct model *model, const struct decoded *decoded) {
    const struct prepared_insn *const prepared = &decoded->prepared;
    const struct meaning *const meaning = prepared->meaning;
    const struct exec exec = read_exec(model);
    if (exec.active != model->all_lanes || exec.doubtful || model->wave->vector_modes)
        return false;
    return meaning->action == ACTION_VALU
               ? is_plain_arithmetic(decoded)
               : (meaning->action == ACTION_LOAD || meaning->action == ACTION_STORE) &&
                     !prepared->copies_to_lds &&
                     MAX(prepared->result.count, prepared->insn.operands[SLOT_DATA0].count) <= 4 &&
                     !(meaning->flags & ADDS_LANE);
}

static bool is_scalar_work(const struct prepared_insn *prepared) {
    switch (prepared->meaning->action) {
    case ACTION_SALU:
    case ACTION_CACHE:
    case ACTION_WAIT:
    case ACTION_BRANCH:
    case ACTION_JUMP:
    case ACTION_MODE:
    case ACTION_MESSAGE:
    case ACTION_NOP: return true;
    default:
        return prepared->meaning->action == ACTION_LOAD &&
               opcode_unit(prepared->insn.op) == UNIT_SMEM;
    }
}

/* Whether the result's old value matters. The row says so, unless a modifier narrows the result. */
static bool writes_in_part(const struct prepared_insn *prepared) {
    return (prepared->result.flags & OPERAND_READ) ||
           (prepared->meaning->flags & (LOW_HALF | HIGH_HALF | ACCUMULATES)) ||
           (prepared->meaning->action == ACTION_VALU && prepared->result_width < 32);
}

/* The tape keeps no waits, and does not forget registers as a body starts. So an instruction may
 * read only what has been written, and may touch no register that is still being loaded. */
static bool follow_registers(struct model *model, const struct prepared_insn *prepared) {
    struct wave *const wave = model->wave;
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++) {
        const struct operand operand = prepared->insn.operands[slot];
        const bool is_read = slot != SLOT_RESULT || writes_in_part(prepared);
        for (unsigned code = operand.code; code >= REG_V0 && code < operand.code + operand.count;
             code++)
            if (wave->awaited[code] ||
                (is_read && wave->vector_states[code - REG_V0] == VECTOR_UNWRITTEN))
                return false;
    }
    for (unsigned i = 0; i < prepared->result.count; i++)
        wave->vector_states[prepared->result.code + i - REG_V0] = VECTOR_DEFINED;
    if (prepared->meaning->action == ACTION_LOAD)
        start_flight(model, QUEUE_LOADS, prepared->result, UINT32_MAX);
    return true;
}

static bool add_entry(struct model *model, const struct decoded *decoded) {
    const struct operand base = decoded->prepared.insn.operands[SLOT_BASE];
    struct entry entry = {decoded->prepared, base.count ? read_scalar(model, base) : known(0),
                          model->wave->modes, model->wave->pc, model->runs_wrapper};
    for (size_t i = 0; i < entry.prepared.source_count; i++) {
        struct source *const source = &entry.prepared.sources[i];
        if (source->operand.code >= REG_V0)
            continue;
        const struct scalar value = read_uniform(model, source);
        if (value.unknown)
            return false;
        source->constant = value.value;
        source->operand.count = 0;
    }
    entry.prepared.cancels &= entry.prepared.sources[0].operand.count > 0;
    if (!follow_registers(model, &entry.prepared) ||
        model->tape.size >= MOST_ENTRIES * sizeof entry)
        return false;
    buffer_append(&model->tape, &entry, sizeof entry);
    return !model->tape.failed;
}

/* Goes backwards, and marks the arithmetic whose result is read before it is overwritten. The rest
 * of it is needed only in a body, whose every rule counts towards the evidence. */
static void mark_needed(struct entry *entries, size_t count) {
    bool is_read[OPERAND_CODES] = {0};
    for (struct entry *entry = entries + count; entry-- > entries;) {
        const struct prepared_insn *const prepared = &entry->prepared;
        entry->is_needed = prepared->meaning->action != ACTION_VALU || !entry->runs_wrapper;
        for (unsigned i = 0; i < prepared->result.count; i++) {
            entry->is_needed |= is_read[prepared->result.code + i];
            is_read[prepared->result.code + i] = writes_in_part(prepared);
        }
        for (enum slot slot = SLOT_SOURCE0; slot < SLOT_COUNT && entry->is_needed; slot++)
            memset(&is_read[prepared->insn.operands[slot].code], true,
                   prepared->insn.operands[slot].count);
    }
}

static bool record_wave(struct model *model) {
    for (unsigned steps = 0; steps < MOST_RECORDED_STEPS && !model->workgroup_cause; steps++) {
        const struct decoded *const decoded = wave_fetch(model);
        if (!decoded)
            return false;
        if (decoded->prepared.meaning->action == ACTION_END)
            return true;
        if (is_scalar_work(&decoded->prepared)) {
            if (!wave_execute(model, decoded))
                return false;
            continue;
        }
        if (!suits_tape(model, decoded) || !add_entry(model, decoded))
            return false;
        model->wave->pc += decoded->prepared.insn.length;
    }
    return false;
}

bool tape_record(struct model *model, uint32_t group) {
    if (model->skips_tape || model->memory.follows_races || model->wave_count < LEAST_WAVES ||
        model->dispatch->lanes % model->isa.wave)
        return false;
    buffer_clear(&model->tape);
    model->wave = model->waves[0];
    wave_start(model, group, 0);
    if (!record_wave(model)) /* reading the wave's index also sets this */
        model->skips_tape = true;
    if (!model->skips_tape)
        mark_needed(model->tape.data, model->tape.size / sizeof(struct entry));
    return !model->skips_tape;
}

static bool play_once(struct model *model, uint32_t first_lane) {
    const struct entry *const entries = (const void *)model->tape.data;
    struct wave *const wave = model->wave;
    wave_set_lane_ids(model, first_lane);
    for (size_t i = 0; i < model->tape.size / sizeof *entries && !model->workgroup_cause; i++) {
        const struct entry *const entry = &entries[i];
        if (!entry->is_needed)
            continue;
        wave->pc = entry->pc;
        wave->modes = entry->modes;
        model->runs_wrapper = entry->runs_wrapper;
        if (entry->prepared.meaning->action == ACTION_VALU) {
            execute_vector(model, &entry->prepared);
            continue;
        }
        write_scalar(model, entry->prepared.insn.operands[SLOT_BASE], entry->base);
        if (!execute_vector_memory(model, &entry->prepared))
            return false;
        land_flights(model, QUEUE_LOADS, 0);
    }
    return true;
}

bool tape_play(struct model *model) {
    const unsigned wave_size = model->isa.wave;
    bool ok = true;
    for (enum queue queue = 0; queue < QUEUE_COUNT; queue++)
        land_flights(model, queue, 0);
    write_scalar(model, (struct operand){REG_EXEC, 2}, known(UINT64_MAX));
    for (uint32_t first = 0; ok && first < model->dispatch->lanes; first += MAX_LANES) {
        model->isa.wave = MIN(model->dispatch->lanes - first, (uint32_t)MAX_LANES);
        model->all_lanes = low_bits(model->isa.wave);
        ok = play_once(model, first);
    }
    model->isa.wave = wave_size;
    model->all_lanes = low_bits(wave_size);
    return ok;
}
