/* Uses of LDS and scratch that the descriptor does not allow for. Each kind is reported once. */
#include "analysis/checks.h"
#include "analysis/lanes/explore.h"
#include "model/lds/facts.h"

static bool uses_lds(const struct step *step) {
    return (step->kinds & (KIND(LOAD) | KIND(STORE))) &&
           (step->kinds & (KIND(DS) | KIND(LDS_COPY))) && !(step->kinds & KIND(GDS));
}

static int32_t highest_offset(const struct graph *graph, const struct step *step) {
    struct insn insn;
    graph_decode(graph, step, &insn);
    return MAX(insn_byte_offset(&insn, 0), insn_byte_offset(&insn, insn_has_two_addresses(&insn)));
}

/* Whether an access that starts at this byte needs more than `size` bytes. Compilers widen an
 * aligned load past the end of its variable, so of such a load only the first byte counts. The same
 * holds for a block access, since M0 may leave out all its later words. */
static bool reaches_beyond(const struct step *step, uint32_t start, uint32_t size) {
    const uint32_t bytes = MAX(opcode_behaviour(step->op)->bytes, 1U);
    const bool may_be_widened = !(step->kinds & KIND(STORE)) && start % ds_alignment(bytes) == 0;
    const bool is_block =
        step_is(step, OP_SCRATCH_LOAD_BLOCK) || step_is(step, OP_SCRATCH_STORE_BLOCK);
    return (uint64_t)start + (may_be_widened || is_block ? 1 : bytes) > size;
}

static void report_size(struct linter *linter, enum lint_rule rule, const struct step *step,
                        const char *wording, uint32_t size) {
    struct defect defect = defect_at(linter, rule, step, wording);
    defect.has = size;
    linter_add(linter, &defect);
}

struct overrun {
    uint32_t size;
    const struct step *step;
};

/* Only lane 0 is followed, since every launch has it. It must be active for certain, and its
 * address must be known. */
static void see_access(void *context, const struct lane_wave *wave, const struct step *step,
                       const struct lane_state *state) {
    struct overrun *const overrun = context;
    const struct touch *const address =
        graph_find_touch(wave->graph, step, ROLE_SOURCE0, FILE_VGPR);
    const struct possible_lanes exec = wave_read_mask(wave, state, REG_EXEC);
    if (overrun->step || !uses_lds(step) || !address || !exec.is_certain || !exec.lanes)
        return;
    const uint32_t value = state->values[address->first];
    const struct contents *const lanes = store_view(&wave->store, value, CERTAIN);
    if ((value == UNWRITTEN || !lanes->unknown[0]) &&
        reaches_beyond(step, lanes->values[0] + (uint32_t)highest_offset(wave->graph, step),
                       overrun->size))
        overrun->step = step;
}

/* An offset beyond LDS is no proof, since the address may be negative. So this works it out. */
static bool check_lds_offsets(struct linter *linter, cop_message *error) {
    const struct allocation *const allocation = linter->request.allocation;
    const struct launch launch = {allocation->object,
                                  allocation->kernel,
                                  allocation->descriptor,
                                  {1, 1, 1},
                                  .group_is_unknown = true};
    struct overrun overrun = {allocation->lds};
    bool is_complete;
    if (!explore_lanes(&linter->graph, &launch, KIND(DS), see_access, &overrun, &is_complete,
                       error))
        return false;
    if (overrun.step)
        report_size(
            linter, RULE_LDS_SIZE, overrun.step,
            "$s reaches beyond the $h bytes of LDS that the kernel declares\nraise the size, as "
            "'cop patch --in FILE --lds BYTES' does, unless each launch gives more",
            overrun.size);
    return true;
}

bool check_lds_use(struct linter *linter, cop_message *error) {
    const uint32_t size = linter->request.allocation->lds;
    if (size == ANY_SIZE || !(linter->graph.kinds & (KIND(DS) | KIND(LDS_COPY))))
        return true;
    FOR_EACH_REACHED_STEP (step, &linter->graph) {
        if (!uses_lds(step))
            continue;
        if (!size) {
            report_size(
                linter, RULE_LDS_SIZE, step,
                "$s uses LDS, but the kernel declares none\nset its size, as 'cop patch --in FILE "
                "--lds BYTES' does, unless each launch gives it",
                0);
            return true;
        }
        if ((step->kinds & KIND(DS)) &&
            reaches_beyond(step, (uint32_t)highest_offset(&linter->graph, step), size))
            return check_lds_offsets(linter, error);
    }
    return true;
}

/* The SGPR where the descriptor of scratch stays, or REG_NULL. Compilers move its upper half in one
 * piece, and then leave that alone. */
static unsigned find_scratch_descriptor(const struct graph *graph) {
    unsigned base = 0;
    FOR_EACH_REACHED_STEP (step, graph) {
        const struct touch *const result = graph_find_touch(graph, step, ROLE_WRITE, FILE_SGPR);
        const struct touch *const source =
            result ? graph_find_touch(graph, step, ROLE_SOURCE0, FILE_SGPR) : NULL;
        if (source && step_is(step, OP_S_MOV_B64) && source->first == 2 && base == 0 &&
            result->first % 4 == 2)
            base = result->first - 2U;
        else if (result && touch_overlaps(result, base + 2, 2))
            return REG_NULL;
    }
    return base;
}

/* Returns how many registers add to the offset, or -1 if the step is no access to scratch. */
static int scratch_address_parts(const struct graph *graph, const struct step *step,
                                 unsigned descriptor) {
    bool is_scratch = opcode_space(step->op) == SPACE_SCRATCH;
    int parts = 0;
    FOR_EACH_TOUCH (touch, graph, step) {
        const bool is_descriptor = opcode_space(step->op) == SPACE_BUFFER &&
                                   touch->slot == SLOT_BASE && touch->first == descriptor;
        is_scratch |= is_descriptor;
        parts += !is_descriptor && (touch->slot == SLOT_ADDRESS || touch->slot == SLOT_BASE ||
                                    touch->slot == SLOT_OFFSET);
    }
    return is_scratch ? parts : -1;
}

void check_scratch_use(struct linter *linter) {
    const struct graph *const graph = &linter->graph;
    const struct allocation *const allocation = linter->request.allocation;
    if (allocation->scratch == ANY_SIZE || !(graph->kinds & KIND(VMEM)))
        return;
    const unsigned descriptor =
        allocation->has_scratch_buffer ? find_scratch_descriptor(graph) : REG_NULL;
    FOR_EACH_REACHED_STEP (step, graph) {
        const int parts =
            step->kinds & KIND(VMEM) ? scratch_address_parts(graph, step, descriptor) : -1;
        if (parts < 0 || (allocation->scratch &&
                          (parts || !reaches_beyond(step, (uint32_t)highest_offset(graph, step),
                                                    allocation->scratch))))
            continue;
        report_size(
            linter, RULE_SCRATCH_SIZE, step,
            linter_has_body(linter) ? "$s uses scratch, and a probe has none\nuse LDS or registers"
            : allocation->scratch
                ? "$s reaches beyond the $h bytes of scratch that the kernel declares\nraise "
                  ".amdhsa_private_segment_fixed_size and the metadata's size"
                : "$s uses scratch, but the kernel declares none, or does not enable it\nset "
                  ".amdhsa_private_segment_fixed_size and the metadata's size, and enable the "
                  "private segment",
            allocation->scratch);
        return;
    }
}
