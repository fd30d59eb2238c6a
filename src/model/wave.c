#include "model/wave.h"

#include "model/barriers.h"
#include "model/global.h"
#include "model/races.h"
#include "model/registers.h"

/* Waves take turns, so that one that spins on another's store does not starve it. */
enum { TURN = 4096 };

static void start_user_sgprs(struct model *model) {
    /* What each bit of the properties asks for: registers, and the region that they point to. */
    static const struct {
        uint16_t registers;
        uint16_t region;
    } requests[] = {{4, 0}, {2, REGION_PACKET}, {2, 0}, {2, REGION_ARGUMENTS}, {2, 0}, {2, 0},
                    {1, 0}};
    uint16_t next = 0;
    for (unsigned bit = 0; bit < COUNT_OF(requests); bit++) {
        if (!field_get(model->kernel->descriptor.properties, bit, 1))
            continue;
        if (requests[bit].region)
            write_scalar(model, (struct operand){next, 2},
                         known(region_address(requests[bit].region)));
        next += requests[bit].registers;
    }
}

void wave_start(struct model *model, uint32_t group, uint32_t index) {
    struct wave *const wave = model->wave;
    const uint32_t rsrc2 = model->kernel->descriptor.rsrc2;
    const uint32_t first_lane = index * model->isa.wave;
    wave->index = index;
    wave->pc = 0;
    wave->status = WAVE_RUNNING;
    wave->signalled = wave->in_body = wave->scc_flight.active = false;
    wave->async_arrivals = 0;
    for (enum queue queue = 0; queue < QUEUE_COUNT; queue++)
        land_flights(model, queue, 0);
    forget_registers(model, 0, 0);
    start_user_sgprs(model);
    if (target_in(model->isa.target, FROM_GFX12))
        write_scalar(model, (struct operand){REG_TTMP0 + 9, 1}, known(group));
    else if (field_get(rsrc2, 7, 1))
        write_scalar(model, (struct operand){(uint16_t)field_get(rsrc2, 1, 5), 1}, known(group));
    write_scalar(model, (struct operand){REG_EXEC, 2},
                 known(low_bits(model->dispatch->lanes - first_lane) & model->all_lanes));
    for (uint32_t lane = 0; lane < MAX_LANES; lane++)
        wave->vectors[0].values[lane] = first_lane + lane;
    wave->vector_states[0] = VECTOR_DEFINED;
}

static bool refuse_unmodelled(struct model *model, const char *what) {
    return model_fail(model, COP_UNSUPPORTED,
                      "%s is not modelled\nrun the probe on a GPU, with --backend hsa or hip",
                      what);
}

static bool check_registers(struct model *model, const struct insn *insn) {
    struct registers used = {0};
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++)
        registers_cover(model->isa.target, &used, insn->operands[slot]);
    return (used.vgprs <= MIN(model->allocated.vgprs, 256) &&
            used.agprs <= model->allocated.agprs && used.sgprs <= model->allocated.sgprs) ||
           model_fail(
               model, COP_FAULT,
               "the instruction uses a register beyond the %u VGPRs, %u AGPRs and %u SGPRs that "
               "the descriptor allocates\nraise the kernel's register counts",
               model->allocated.vgprs, model->allocated.agprs, model->allocated.sgprs);
}

__attribute__((noinline)) static bool decode(struct model *model, struct decoded *decoded) {
    const size_t pc = model->wave->pc;
    const size_t total = model->kernel->code_size / sizeof(uint32_t);
    if (pc >= total)
        return model_fail(model, COP_FAULT,
                          "the wave ran outside the kernel's code\ncheck the branches");
    const size_t count = MIN(total - pc, INSN_MAX_WORDS);
    decoded->configuration = 0;
    memset(decoded->words, 0, sizeof decoded->words);
    memcpy(decoded->words, model->kernel->code + sizeof(uint32_t) * pc, sizeof(uint32_t) * count);
    decoded->length = insn_decode(model->isa, decoded->words, count, &decoded->insn);
    if (!decoded->length) {
        char what[64];
        *put_hex8(put_string(what, "the instruction with the word 0x"), decoded->words[0]) = '\0';
        return refuse_unmodelled(model, what);
    }
    if (!check_registers(model, &decoded->insn))
        return false;
    if (decoded->insn.op->action == ACTION_WAIT)
        decoded->wait = wait_of(model->isa.target, &decoded->insn);
    decoded->mask = low_bits(32 * decoded->length);
    decoded->configuration = model->configuration;
    return true;
}

/* Decodes the instruction at the pc, unless the same words were decoded there before. */
static const struct decoded *fetch(struct model *model) {
    const size_t at = sizeof(uint32_t) * model->wave->pc;
    const uint8_t *const code = model->kernel->code;
    struct decoded *const decoded = &model->decoded[model->wave->pc % DECODED_ENTRIES];
    const bool still_holds = decoded->configuration == model->configuration &&
                             at + sizeof decoded->words <= model->kernel->code_size &&
                             !((load64(code + at) ^ load64(decoded->words)) & decoded->mask) &&
                             (decoded->length < 3 || load32(code + at + 8) == decoded->words[2]);
    return still_holds || decode(model, decoded) ? decoded : NULL;
}

/* The manuals add the register to the count, in six bits. An undefined one promises nothing. */
__attribute__((noinline)) static struct wait wait_with_register(struct model *model,
                                                                const struct insn *insn) {
    const struct scalar more = read_scalar(model, insn, insn->operands[SLOT_SOURCE0]);
    const struct insn plain = {.op = insn->op, .immediate = (insn->immediate + more.value) & 63};
    return wait_of(model->isa.target, more.unknown & 63 ? insn : &plain);
}

static void wait_for(struct model *model, const struct decoded *decoded) {
    struct wave *const wave = model->wave;
    const struct insn *const insn = &decoded->insn;
    const struct wait wait =
        insn->operands[SLOT_SOURCE0].count ? wait_with_register(model, insn) : decoded->wait;
    land_flights(model, QUEUE_DS, wait.left[QUEUE_DS]);
    land_flights(model, QUEUE_LOADS, wait.left[QUEUE_LOADS]);
    if (wait.left[QUEUE_SCALAR] == 0) { /* they finish in any order */
        land_flights(model, QUEUE_SCALAR, 0);
        if (wave->scc_flight.active)
            land_scc(model);
    }
    if (wave->async_arrivals && (insn->op->flags & WAITS_ASYNC))
        wave->async_arrivals = MIN(wave->async_arrivals, insn->immediate);
}

/* Returns the words to jump over. */
static int32_t branch(struct model *model, const struct insn *insn) {
    const uint32_t flags = insn->op->flags;
    const struct operand tested = {flags & TESTS_SCC   ? SOURCE_SCC
                                   : flags & TESTS_VCC ? REG_VCC
                                                       : REG_EXEC,
                                   (uint16_t)(flags & TESTS_SCC ? 1 : model->isa.wave / 32)};
    if (insn->op->function == FUNCTION_NONE)
        return (int16_t)insn->immediate;
    if (insn->op->function == FUNCTION_NEVER)
        return 0;
    const struct scalar is_set = scalar_is_nonzero(read_scalar(model, insn, tested));
    if (is_set.unknown && insn->immediate)
        model->lost_cause = cause_here(model, CAUSE_BRANCH, is_set.cause);
    return is_set.value == (insn->op->function == FUNCTION_NE) ? (int16_t)insn->immediate : 0;
}

/* Nothing orders an asynchronous arrival with the wave's other accesses, but waits. */
static void check_async_order(struct model *model, const struct insn *insn) {
    struct wave *const wave = model->wave;
    const bool is_async = insn->op->flags & ASYNC;
    if (is_async ? wave->flights[QUEUE_DS].oldest != wave->flights[QUEUE_DS].next
                 : insn->op->action < ACTION_DS_SWIZZLE)
        model_lose(model, MISUSE_ASYNC_ARRIVAL);
    wave->async_arrivals += is_async;
}

static void end_wave(struct model *model) {
    model->wave->status = WAVE_ENDED;
    if (races_matter(model))
        barrier_end_wave(model);
}

static bool execute_ds(struct model *model, const struct insn *insn) {
    struct wave *const wave = model->wave;
    if (insn->gds)
        return refuse_unmodelled(model, insn->op->flags & NEEDS_GDS ? insn->op->name : "GDS");
    if (wave->async_arrivals | (insn->op->flags & ASYNC))
        check_async_order(model, insn);
    if (races_matter(model))
        memset(wave->footprints[wave->flights[QUEUE_DS].next % QUEUE_LENGTH].lanes, 0,
               sizeof wave->footprints->lanes);
    switch (insn->op->action) {
    case ACTION_DS_LOAD:
    case ACTION_DS_TRANSPOSE: execute_ds_load(model, insn); return true;
    case ACTION_DS_STORE: execute_ds_store(model, insn); return true;
    case ACTION_DS_ATOMIC:
    case ACTION_DS_SRC2:
    case ACTION_DS_COUNTER: return execute_ds_atomic(model, insn);
    case ACTION_DS_NOP: start_flight(model, QUEUE_DS, (struct operand){0}, 0); return true;
    case ACTION_UNMODELLED:
        return refuse_unmodelled(model, opcode_name(insn->op, model->isa.target));
    default: execute_ds_lanes(model, insn); return true;
    }
}

static bool execute(struct model *model, const struct decoded *decoded, int32_t *jump) {
    const struct insn *const insn = &decoded->insn;
    enum { REPLAY_MODE_BIT = 1 | 25 << 6, DEALLOCATE_VGPRS = 3 };
    switch (insn->op->action) {
    case ACTION_SALU:
    case ACTION_SCMP:
    case ACTION_SAVE_EXEC: execute_scalar(model, insn); return true;
    case ACTION_VALU:
    case ACTION_VCMP:
    case ACTION_READ_FIRST_LANE: execute_vector(model, insn); return true;
    case ACTION_SCALAR_LOAD:
    case ACTION_GLOBAL_LOAD:
    case ACTION_GLOBAL_STORE: return execute_global(model, insn);
    case ACTION_WAIT: wait_for(model, decoded); return true;
    case ACTION_BRANCH: *jump = branch(model, insn); return true;
    case ACTION_BARRIER:
    case ACTION_BARRIER_SIGNAL:
    case ACTION_BARRIER_WAIT:
    case ACTION_BARRIER_STATE:
    case ACTION_BARRIER_INIT:
    case ACTION_BARRIER_JOIN:
    case ACTION_BARRIER_LEAVE:
        if (!execute_barrier(model, insn))
            return false;
        /* A wave that has to wait stays at the instruction. */
        *jump = model->wave->status == WAVE_RUNNING ? 0 : -(int32_t)decoded->length;
        return true;
    case ACTION_END: end_wave(model); return true;
    case ACTION_NOP: return true;
    /* Kernels set this bit as they start, and send this message as they end, to no visible end. */
    case ACTION_SET_MODE:
        return insn->immediate == REPLAY_MODE_BIT || refuse_unmodelled(model, insn->op->name);
    case ACTION_MESSAGE:
        return insn->immediate == DEALLOCATE_VGPRS || refuse_unmodelled(model, insn->op->name);
    default:
        return insn->op->format == FORMAT_DS ? execute_ds(model, insn)
                                             : refuse_unmodelled(model, insn->op->name);
    }
}

bool wave_run(struct model *model) {
    const struct model_kernel *const kernel = model->kernel;
    struct wave *const wave = model->wave;
    const uint64_t turn_end = model->steps + TURN;
    while (wave->status == WAVE_RUNNING && !model->lost_cause && model->steps++ < turn_end) {
        int32_t jump = 0;
        if (wave->pc == kernel->body_at && kernel->has_body && !wave->in_body) {
            wave->in_body = true;
            forget_registers(model, kernel->kept_vgprs, kernel->kept_sgprs);
        }
        const struct decoded *const decoded = fetch(model);
        if (!decoded || !execute(model, decoded, &jump))
            return false;
        wave->pc += decoded->length + (uint32_t)jump;
    }
    return true;
}
