#include "analysis/queues.h"

const struct queue_traits queue_traits[ACCESS_QUEUE_COUNT] = {
    [IN_LOADS] = {COUNTER_LOAD, .is_ordered = true},
    [IN_SAMPLES] = {COUNTER_SAMPLE, .is_ordered = true},
    [IN_BVH] = {COUNTER_BVH, .is_ordered = true},
    [IN_LDS] = {COUNTER_DS, .is_ordered = true},
    [IN_GDS] = {COUNTER_DS, .is_ordered = true},
    [IN_FLAT_MEMORY] = {COUNTER_LOAD},
    [IN_FLAT_LDS] = {COUNTER_DS},
    [IN_SCALAR] = {COUNTER_KM},
    [IN_MESSAGES] = {COUNTER_KM, .is_ordered = true},
    [IN_BARRIERS] = {COUNTER_KM, .is_ordered = true},
    [IN_PARAMETERS] = {COUNTER_EXP, .is_ordered = true},
    [IN_ASYNC_LOADS] = {COUNTER_ASYNC, .is_ordered = true},
    [IN_TENSORS] = {COUNTER_TENSOR, .is_ordered = true},
    [IN_COLOUR_EXPORTS] = {COUNTER_EXP, .is_ordered = true, .holds_sources = true},
    [IN_POSITION_EXPORTS] = {COUNTER_EXP, .is_ordered = true, .holds_sources = true},
    [IN_PARAMETER_EXPORTS] = {COUNTER_EXP, .is_ordered = true, .holds_sources = true},
    [IN_GDS_SOURCES] = {COUNTER_EXP, .is_ordered = true, .holds_sources = true},
    [IN_REPLAYS] = {COUNTER_X, .is_ordered = true, .holds_sources = true},
    [IN_SCALAR_REPLAYS] = {COUNTER_X, .holds_sources = true},
    [IN_VALU] = {COUNTER_VA_VDST, .is_ordered = true},
    [IN_TRANS] = {COUNTER_VA_VDST, .is_ordered = true},
    [IN_XDL] = {COUNTER_VA_VDST, .is_ordered = true},
    [IN_LDS_SOURCES] = {COUNTER_VM_VSRC, .is_ordered = true, .holds_sources = true},
    [IN_FLAT_SOURCES] = {COUNTER_VM_VSRC, .is_ordered = true, .holds_sources = true},
    [IN_VMEM_SOURCES] = {COUNTER_VM_VSRC, .is_ordered = true, .holds_sources = true},
};

static uint32_t bit(enum access_queue queue) {
    return 1U << queue;
}

/* From gfx10, what returns nothing counts as a store, for which no register waits. */
static uint32_t queues_of_loads(const struct target *target, const struct step *step) {
    if (step_has(step, CONTROLS_CACHE))
        return cache_control_counts_as_load(step->op->mnemonic) ? bit(IN_LOADS) : 0;
    if (step_has(step, ASYNC))
        return step->kinds & KIND(LOAD) ? bit(IN_ASYNC_LOADS) : 0;
    if (step_has(step, TENSOR))
        return step->kinds & KIND(LDS_COPY) ? bit(IN_TENSORS) : 0;
    if (step_has(step, PREFETCHES) ||
        (!target_in(target, ANY_GFX9) && !(step->kinds & KIND(RETURNS)) &&
         (step->kinds & KIND(STORE))))
        return 0;
    if (target_in(target, FROM_GFX12) && step_has(step, TRACES))
        return bit(IN_BVH);
    if (target_in(target, FROM_GFX12) &&
        (step_has(step, SAMPLES) || step_is(step, OP_IMAGE_MSAA_LOAD)))
        return bit(IN_SAMPLES);
    return bit(IN_LOADS);
}

static uint32_t queues_of_vmem(const struct target *target, const struct step *step) {
    const bool is_flat = (step->kinds & KIND(FLAT)) && !step_has(step, PREFETCHES);
    const bool replays =
        target_in(target, GFX125X) && !step_has(step, CONTROLS_CACHE | ASYNC | TENSOR | PREFETCHES);
    if (is_flat && target_in(target, ANY_GFX9))
        return bit(IN_FLAT_MEMORY) | bit(IN_FLAT_LDS);
    return queues_of_loads(target, step) | (is_flat ? bit(IN_LDS) : 0) |
           (replays ? bit(IN_REPLAYS) : 0);
}

static enum access_queue queue_of_export(unsigned export_target) {
    enum { FIRST_POSITION = 12, LAST_POSITION = 16, FIRST_PARAMETER = 32 };
    if (export_target >= FIRST_PARAMETER)
        return IN_PARAMETER_EXPORTS;
    return export_target >= FIRST_POSITION && export_target <= LAST_POSITION ? IN_POSITION_EXPORTS
                                                                             : IN_COLOUR_EXPORTS;
}

static uint32_t expert_queues(const struct step *step) {
    if (step->kinds & KIND(VALU))
        return bit(step->kinds & (KIND(XDL) | KIND(DOT)) ? IN_XDL
                   : step->kinds & KIND(TRANS)           ? IN_TRANS
                                                         : IN_VALU);
    if (step->kinds & KIND(VMEM))
        return bit(step->kinds & KIND(FLAT_FORMAT) ? IN_FLAT_SOURCES : IN_VMEM_SOURCES);
    return step->kinds & KIND(DS) ? bit(IN_LDS_SOURCES) : 0;
}

static uint32_t usual_queues(const struct target *target, const struct step *step) {
    if (step->kinds & KIND(VALU))
        return 0;
    if (step->kinds & KIND(VMEM))
        return queues_of_vmem(target, step);
    if (step->kinds & KIND(GDS))
        return bit(IN_GDS) | bit(IN_GDS_SOURCES);
    if (step->kinds & KIND(DS))
        return step_has(step, ASYNC) ? 0 : bit(IN_LDS);
    if (step->kinds & KIND(SMEM))
        return bit(IN_SCALAR) | (target_in(target, GFX125X) ? bit(IN_SCALAR_REPLAYS) : 0);
    if (step->kinds & KIND(LDSDIR))
        return bit(IN_PARAMETERS);
    if (step->kinds & KIND(EXPORT))
        return bit(queue_of_export(step->immediate));
    if (step_is(step, OP_S_GET_BARRIER_STATE))
        return bit(IN_SCALAR);
    if (step_has(step, BARRIER) && step_has(step, WRITES_SCC))
        return bit(IN_BARRIERS);
    return step_has(step, MESSAGES) ? bit(IN_MESSAGES) : 0;
}

uint32_t queues_of(const struct target *target, const struct step *step, bool is_expert) {
    return usual_queues(target, step) | (is_expert ? expert_queues(step) : 0);
}
