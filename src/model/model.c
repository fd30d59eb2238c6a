/* Workgroups: their waves take turns, meet at barriers, and run again once races are known. */
#include "model/barriers.h"
#include "model/lds.h"
#include "model/wave.h"

#include <inttypes.h>
#include <stdlib.h>

struct model *model_new(void) {
    /* Pages that no probe touches are never mapped. */
    struct model *const model = calloc(1, sizeof *model);
    uint8_t *const lds = calloc(2, LDS_CAPACITY + LDS_SPARE);
    if (!model || !lds) {
        free(model);
        free(lds);
        return NULL;
    }
    model->lds.bytes = lds;
    model->lds.causes = lds + LDS_CAPACITY + LDS_SPARE;
    return model;
}

void model_free(struct model *model) {
    if (!model)
        return;
    for (size_t i = 0; i < MAX_WAVES; i++)
        free(model->waves[i]);
    races_free(model->races);
    barriers_free(model->barriers);
    buffer_free(&model->warnings.items);
    free(model->lds.bytes);
    free(model);
}

void model_load(struct model *model, const struct model_kernel *kernel) {
    const struct target *const target = kernel->target.target;
    model->kernel = kernel;
    const struct isa isa = {target, descriptor_wave(target, &kernel->descriptor)};
    const struct registers allocated = descriptor_registers(target, &kernel->descriptor);
    model->configuration += isa.target != model->isa.target || isa.wave != model->isa.wave ||
                            memcmp(&allocated, &model->allocated, sizeof allocated) != 0;
    model->isa = isa;
    model->allocated = allocated;
    model->settings = descriptor_settings(target, &kernel->descriptor);
    model->all_lanes = low_bits(model->isa.wave);
    model->causes.count = 0;
    model->evidence = EVIDENCE_MANUAL;
    buffer_clear(&model->warnings.items);
}

enum evidence model_evidence(const struct model *model) {
    return model->evidence;
}

const struct messages *model_warnings(const struct model *model) {
    return &model->warnings;
}

size_t model_footprint(size_t lds, size_t waves) {
    enum { BYTES_A_WAVE = 64 * 1024 }; /* of the registers that a usual body touches */
    return 2 * lds + waves * BYTES_A_WAVE + (waves > 1 ? races_footprint(lds) : 0);
}

static bool is_interrupted(const struct model *model) {
    return model->dispatch->stop && *model->dispatch->stop;
}

static bool run_waves(struct model *model) {
    for (;;) {
        unsigned statuses = 0;
        for (size_t i = 0; i < model->wave_count; i++) {
            model->wave = model->waves[i];
            const bool runs = model->wave->status == WAVE_RUNNING;
            if (!wave_run(model))
                return false;
            if (is_interrupted(model))
                return fail(model->error, COP_UNAVAILABLE, "the run was interrupted");
            /* Waves that loop through a barrier are never running when their turns end. */
            if (runs && model->wave->status != WAVE_ENDED &&
                model->steps > model->kernel->step_limit)
                return model_fail(
                    model, COP_TIMEOUT,
                    "timeout: the probe did not end within the model's limit of %" PRIu64
                    " steps\ncheck that its loops end, or raise --timeout",
                    model->kernel->step_limit);
        }
        for (size_t i = 0; i < model->wave_count; i++) /* only now, since one may wake another */
            statuses |= 1U << model->waves[i]->status;
        if (model->lost_cause || statuses == 1U << WAVE_ENDED)
            return true;
        if (!(statuses & 1U << WAVE_RUNNING) && !barriers_release(model))
            return false;
    }
}

static bool run_pass(struct model *model, uint32_t group) {
    lds_reset(&model->lds, model->isa.target, model->kernel->descriptor.lds);
    model->lost_cause = 0;
    for (uint32_t i = 0; i < model->wave_count; i++) {
        model->wave = model->waves[i];
        wave_start(model, group, i);
    }
    if (races_matter(model))
        barriers_start_pass(model);
    return run_waves(model);
}

static bool run_racing_group(struct model *model, uint32_t group) {
    enum { MOST_PASSES = 16 };
    lds_reset(&model->lds, model->isa.target, model->kernel->descriptor.lds);
    if (!races_start_group(model) || !barriers_start_group(model))
        return out_of_memory(model->error);
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        bool learned;
        races_start_pass(model);
        /* The passes share the limit, but one that ran into it leaves the next a little. */
        model->steps = MIN(model->steps, model->kernel->step_limit / 8 * 7);
        /* A pass that did not know a race may have failed on a value that is really undefined. */
        const bool ok = run_pass(model, group);
        if (!races_end_pass(model, &learned))
            return false;
        if ((!learned && !barriers_learned(model)) || is_interrupted(model))
            return ok;
    }
    return fail(model->error, COP_UNSUPPORTED,
                "the waves' races depend on each other too deeply for the model\nput waits and "
                "barriers between their accesses");
}

bool model_run(struct model *model, const struct model_dispatch *dispatch, cop_message *error) {
    const size_t share = dispatch->output_size / dispatch->groups;
    model->dispatch = dispatch;
    model->error = error;
    model->wave_count = divide_up(dispatch->lanes, model->isa.wave);
    for (size_t i = 0; i < model->wave_count; i++)
        if (!model->waves[i] && !(model->waves[i] = calloc(1, sizeof *model->waves[i])))
            return out_of_memory(error);
    for (uint32_t group = 0; group < dispatch->groups; group++) {
        model->steps = 0;
        if (!(races_matter(model) ? run_racing_group(model, group) : run_pass(model, group)))
            return false;
        if (model->lost_cause)
            memset(dispatch->output_causes + group * share, model->lost_cause, share);
    }
    return !model->warnings.items.failed || out_of_memory(error);
}
