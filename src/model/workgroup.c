#include "model/workgroup.h"

#include "model/host_floats.h"
#include "model/lds/lds.h"
#include "model/memory/map.h"
#include "model/sync/barriers.h"
#include "model/tape.h"
#include "model/wave.h"

#include <inttypes.h>
#include <stdlib.h>

bool workgroups_prepare(struct model *model, const struct model_dispatch *dispatch,
                        cop_message *error) {
    model->dispatch = dispatch;
    model->error = error;
    model->wave_count = divide_up(dispatch->lanes, model->isa.wave);
    model->skips_tape = false;
    for (size_t i = 0; i < model->wave_count; i++)
        if (!model->waves[i] && !(model->waves[i] = calloc(1, sizeof *model->waves[i])))
            return out_of_memory(error);
    memory_start_launch(model);
    return true;
}

static bool is_interrupted(const struct model *model) {
    return model->dispatch->stop && *model->dispatch->stop;
}

static bool check_interruption(const struct model *model) {
    return !is_interrupted(model) || fail(model->error, COP_UNAVAILABLE, "the run was interrupted");
}

static bool run_waves(struct model *model) {
    for (;;) {
        unsigned statuses = 0;
        for (size_t i = 0; i < model->wave_count; i++) {
            model->wave = model->waves[i];
            const bool runs = model->wave->status == WAVE_RUNNING;
            if (!wave_run(model))
                return false;
            if (!check_interruption(model))
                return false;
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
        if (model->workgroup_cause || statuses == 1U << WAVE_ENDED)
            return true;
        if (!(statuses & 1U << WAVE_RUNNING) && !barriers_release(model))
            return false;
    }
}

static bool run_pass(struct model *model, uint32_t group) {
    lds_reset(&model->lds, model->isa.target, model->kernel->descriptor.lds);
    model->workgroup_cause = 0;
    model->is_approximate = false;
    for (uint32_t i = 0; i < model->wave_count; i++) {
        model->wave = model->waves[i];
        wave_start(model, group, i);
    }
    if (races_matter(model))
        barriers_start_pass(model);
    return run_waves(model);
}

bool refuse_deep_races(struct model *model) {
    return fail(model->error, COP_UNSUPPORTED,
                "the waves' races depend on each other too deeply for the model\nput waits and "
                "barriers between their accesses");
}

static bool run_racing_group(struct model *model, uint32_t group) {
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
        if ((!learned && !barriers_learned(model)) || is_interrupted(model) ||
            model->memory.must_restart)
            return ok;
        memory_undo_group(model);
    }
    return refuse_deep_races(model);
}

static bool run_waves_or_tape(struct model *model, uint32_t group) {
    if (tape_record(model, group))
        return tape_play(model) && check_interruption(model);
    return races_matter(model) ? run_racing_group(model, group) : run_pass(model, group);
}

static bool is_spoiled_by_an_argument(const struct model *model) {
    const struct cause *const lost = causes_find(&model->causes, model->workgroup_cause);
    const struct cause *const reason = lost && lost->kind == CAUSE_BRANCH
                                           ? causes_find(&model->causes, (uint8_t)lost->detail)
                                           : NULL;
    return reason && reason->kind == CAUSE_UNPASSED_ARGUMENT;
}

bool workgroup_run(struct model *model, uint32_t group) {
    const size_t share = memory_share_size(model);
    uint8_t *const causes = model->dispatch->output_causes + group * share;
    model->steps = 0;
    memory_start_group(model, group);
    model->workgroup_cause = 0;
    model->is_approximate = false;
    const bool ok = run_waves_or_tape(model, group);
    host_floats_give_back(model);
    if (!ok)
        return false;
    if (is_spoiled_by_an_argument(model))
        return fail(model->error, COP_FAULT,
                    "an address or a branch depends on an argument that the kernel is not given");
    if (model->workgroup_cause)
        memset(causes, model->workgroup_cause, share);
    for (size_t i = 0; i < share && model->is_approximate; i++)
        causes[i] = worse_cause(causes[i], CAUSE_APPROXIMATE);
    return true;
}
