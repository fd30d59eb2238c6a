#include "model/wave.h"

#include "isa/numbers.h"
#include "model/alu/alu.h"
#include "model/control.h"
#include "model/flatten.h"
#include "model/host_floats.h"
#include "model/lds/ds.h"
#include "model/lds/races.h"
#include "model/matrix/execute.h"
#include "model/memory/global.h"
#include "model/mode.h"
#include "model/sync/barriers.h"

/* Waves take turns, so that one that spins on another's store does not starve it. */
enum { TURN = 4096 };

static bool check_registers(struct model *model, const struct insn *insn) {
    /* Compilers hand out the SGPRs that stand for VCC, XNACK_MASK and FLAT_SCRATCH if a kernel does
     * without those. */
    const uint32_t sgprs = total_scalar_registers(model->isa.target, model->allocated);
    struct registers used = {0};
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++)
        registers_cover(model->isa.target, &used, insn->operands[slot]);
    return (used.vgprs <= MIN(model->allocated.vgprs, 256) &&
            used.agprs <= model->allocated.agprs && used.sgprs <= sgprs) ||
           model_fail(
               model, COP_FAULT,
               "the instruction uses a register beyond the %u VGPRs, %u AGPRs and %u SGPRs that "
               "the descriptor allocates\nraise the kernel's register counts",
               model->allocated.vgprs, model->allocated.agprs, sgprs);
}

static bool prepare(struct model *model, struct prepared_insn *prepared) {
    const struct insn *const insn = &prepared->insn;
    if (!is_modelled(model->isa.target, insn->op))
        return refuse_unmodelled(model, opcode_name(insn->op));
    if (insn_field(insn, FIELD_GDS))
        return refuse_unmodelled(model, "GDS");
    prepare_insn(model->isa, prepared);
    return check_registers(model, insn);
}

/* An instruction that only spends time brings no rule into a result. */
static bool computes(enum action action) {
    return action != ACTION_WAIT && action != ACTION_NOP && action != ACTION_DS_NOP &&
           action != ACTION_CACHE && action != ACTION_END;
}

__attribute__((noinline)) static bool decode(struct model *model, struct decoded *decoded) {
    const size_t pc = model->wave->pc;
    const size_t total = model->kernel->code_size / sizeof(uint32_t);
    struct insn *const insn = &decoded->prepared.insn;
    uint32_t words[INSN_MAX_WORDS];
    if (pc >= total)
        return model_fail(model, COP_FAULT,
                          "the wave ran outside the kernel's code\ncheck the branches");
    const size_t count = fetch_code(model, pc, words);
    decoded->configuration = 0;
    if (!insn_decode(model->isa, words, count, insn)) {
        char what[64];
        *put_hex8(put_string(what, "the instruction with the word 0x"), words[0]) = '\0';
        return refuse_unmodelled(model, what);
    }
    if (!insn_is_legal(model->isa, insn))
        return refuse_unmodelled(model, "an instruction that breaks the rules of its encoding");
    decoded->is_dual = insn_second_half(model->isa, insn, &decoded->second.insn);
    if (!prepare(model, &decoded->prepared) ||
        (decoded->is_dual && !prepare(model, &decoded->second)))
        return false;
    if (decoded->prepared.meaning->action == ACTION_WAIT)
        decoded->counts = counts_of_wait(model->isa.target, insn_mnemonic(insn),
                                         insn_field(insn, FIELD_IMMEDIATE));
    decoded->evidence = (uint8_t)(computes(decoded->prepared.meaning->action)
                                      ? evidence_of(insn->op, model->isa.target)
                                      : EVIDENCE_MEASURED);
    decoded->uses_host_floats = decoded->is_dual || may_use_host_floats(decoded->prepared.meaning);
    decoded->configuration = model->configuration;
    return true;
}

/* Decodes the instruction at the pc, unless the same words were decoded there before. */
static const struct decoded *fetch(struct model *model) {
    const size_t at = sizeof(uint32_t) * model->wave->pc;
    struct decoded *const decoded = &model->decoded[model->wave->pc % DECODED_ENTRIES];
    const struct insn *const insn = &decoded->prepared.insn;
    bool still_holds = decoded->configuration == model->configuration &&
                       at + sizeof(uint32_t) * insn->length <= model->kernel->code_size;
    for (size_t i = 0; still_holds && i < insn->length; i++)
        still_holds = load32(model->kernel->code + at + sizeof(uint32_t) * i) == insn->words[i];
    return still_holds || decode(model, decoded) ? decoded : NULL;
}

static void end_wave(struct model *model) {
    model->wave->status = WAVE_ENDED;
    if (races_matter(model))
        barrier_end_wave(model);
}

static void execute_alu(struct model *model, const struct prepared_insn *prepared) {
    const enum action action = prepared->meaning->action;
    struct prepared_insn indexed;
    if ((prepared->meaning->flags & (RELATIVE_SOURCE | RELATIVE_RESULT)) ||
        (action != ACTION_SALU && model->wave->vector_modes)) {
        if (!index_registers(model, prepared, &indexed))
            return;
        prepared = &indexed;
    }
    if (action == ACTION_SALU)
        execute_scalar(model, prepared);
    else if (action == ACTION_VALU)
        execute_vector(model, prepared);
    else
        execute_lanes(model, prepared);
}

/* Kernels send this message as they end, to no visible effect. */
static bool execute_message(struct model *model, const struct insn *insn) {
    return (target_in(model->isa.target, FROM_GFX11) &&
            insn_field(insn, FIELD_IMMEDIATE) == MESSAGE_DEALLOC_VGPRS) ||
           refuse_unmodelled(model, opcode_name(insn->op));
}

static void read_hardware_state(struct model *model, const struct insn *insn) {
    write_scalar(model, insn->operands[SLOT_RESULT],
                 undefined(UINT64_MAX, cause_here(model, CAUSE_HARDWARE_STATE, 0)));
}

static bool is_skipped(const struct model *model, const struct insn *insn) {
    if (!(model->wave->vector_modes & MODE_SKIPS_VECTORS))
        return false;
    const enum unit unit = opcode_unit(insn->op);
    return unit == UNIT_VALU || unit == UNIT_VMEM || unit == UNIT_LDS;
}

/* `*next` is the pc of the instruction that follows. */
static bool execute(struct model *model, const struct decoded *decoded, uint32_t *next) {
    const struct prepared_insn *const prepared = &decoded->prepared;
    const struct insn *const insn = &prepared->insn;
    switch (prepared->meaning->action) {
    case ACTION_SALU:
    case ACTION_VALU:
    case ACTION_LANES:
        if (decoded->is_dual)
            execute_dual(model, prepared, &decoded->second);
        else
            execute_alu(model, prepared);
        return true;
    case ACTION_LOAD:
    case ACTION_TRANSPOSE:
    case ACTION_COPY:
    case ACTION_STORE:
    case ACTION_ATOMIC:
        return opcode_unit(insn->op) == UNIT_SMEM ? execute_scalar_memory(model, prepared)
                                                  : execute_vector_memory(model, prepared);
    case ACTION_MATRIX: execute_matrix(model, insn); return true;
    case ACTION_CACHE: execute_cache(model, insn); return true;
    case ACTION_WAIT: execute_wait(model, decoded); return true;
    case ACTION_BRANCH: execute_branch(model, prepared, next); return true;
    case ACTION_JUMP: return execute_jump(model, prepared, next);
    case ACTION_MODE: return execute_mode(model, prepared);
    case ACTION_HARDWARE_STATE: read_hardware_state(model, insn); return true;
    case ACTION_MESSAGE: return execute_message(model, insn);
    case ACTION_BARRIER:
    case ACTION_BARRIER_SIGNAL:
    case ACTION_BARRIER_WAIT:
    case ACTION_BARRIER_STATE:
    case ACTION_BARRIER_INIT:
    case ACTION_BARRIER_JOIN:
    case ACTION_BARRIER_LEAVE:
        if (!execute_barrier(model, insn))
            return false;
        if (model->wave->status != WAVE_RUNNING) /* a wave that has to wait stays here */
            *next = model->wave->pc;
        return true;
    case ACTION_END: end_wave(model); return true;
    case ACTION_NOP: return true;
    default: return execute_ds(model, prepared);
    }
}

const struct decoded *wave_fetch(struct model *model) {
    const struct model_kernel *const kernel = model->kernel;
    struct wave *const wave = model->wave;
    if (wave->pc == kernel->body_at && kernel->has_body && !wave->in_body) {
        wave->in_body = true;
        forget_registers(model, kernel->kept_vectors, kernel->kept_sgprs);
    }
    const struct decoded *const decoded = fetch(model);
    model->runs_wrapper = kernel->has_body && wave->pc - kernel->body_at >= kernel->body_words;
    if (!decoded)
        return NULL;
    note_evidence(model, decoded->evidence);
    if (decoded->uses_host_floats) /* until the workgroup ends */
        host_floats_take(model);
    return decoded;
}

bool wave_execute(struct model *model, const struct decoded *decoded) {
    uint32_t next = model->wave->pc + decoded->prepared.insn.length;
    if (!is_skipped(model, &decoded->prepared.insn) && !execute(model, decoded, &next))
        return false;
    model->wave->pc = next;
    return true;
}

FLATTENED bool wave_run(struct model *model) {
    const uint64_t turn_end = model->steps + TURN;
    while (model->wave->status == WAVE_RUNNING && !model->workgroup_cause &&
           model->steps++ < turn_end) {
        const struct decoded *const decoded = wave_fetch(model);
        if (!decoded || !wave_execute(model, decoded))
            return false;
    }
    return true;
}
