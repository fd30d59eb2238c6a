#include "model/slices.h"

#include "base/input_limits.h"
#include "base/parallel.h"
#include "model/memory/map.h"
#include "model/workgroup.h"

enum { MOST_SLICES = 64, LEAST_LANES = 32 * 1024 }; /* fewer are not worth starting a thread for */
#define SLICES_MEMORY (256 * MIB)

struct slice {
    struct model *model;
    uint32_t first;
    uint32_t end;
    bool ok;
    cop_message error;
};

struct slices {
    struct slice items[MOST_SLICES];
    size_t count;
    atomic_size_t next;
    atomic_size_t first_failed; /* the slices after it need not finish */
};

static size_t count_slices(const struct model *model) {
    const struct model_dispatch *const dispatch = model->dispatch;
    const size_t worthwhile = (size_t)dispatch->groups * dispatch->lanes / LEAST_LANES;
    if (worthwhile < 2 || model->memory.follows_races)
        return 1;
    const size_t affordable =
        SLICES_MEMORY / model_footprint(model->kernel->descriptor.lds, model->wave_count);
    return MIN(MIN(worthwhile, affordable), MIN(parallel_cores(), (size_t)MOST_SLICES));
}

static void work(void *context, size_t worker) {
    struct slices *const slices = context;
    (void)worker;
    for (size_t index; (index = slices->next++) < slices->count;) {
        struct slice *const slice = &slices->items[index];
        slice->ok = true;
        for (uint32_t group = slice->first;
             slice->ok && group < slice->end && index < slices->first_failed; group++)
            slice->ok = workgroup_run(slice->model, group);
        for (size_t failed = slices->first_failed; !slice->ok && index < failed;)
            if (atomic_compare_exchange_weak(&slices->first_failed, &failed, index))
                break;
    }
}

/* Gives the slice's causes their numbers in the launch's own model. */
static void join_causes(struct model *model, const struct slice *slice) {
    const struct causes *const causes = &slice->model->causes;
    const size_t share = memory_share_size(model);
    uint8_t numbers[UINT8_MAX + 1];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = (uint8_t)i;
    for (size_t i = 0; i < causes->count; i++) {
        struct cause cause = causes->list[i];
        cause.detail = cause.kind == CAUSE_BRANCH ? numbers[cause.detail] : cause.detail;
        numbers[FIRST_LISTED_CAUSE + i] = causes_add(&model->causes, cause);
    }
    uint8_t *const bytes = model->dispatch->output_causes;
    for (size_t at = slice->first * share; causes->count && at < slice->end * share; at++)
        bytes[at] = numbers[bytes[at]];
}

static bool join(struct model *model, const struct slice *slice) {
    const struct messages *const warnings = &slice->model->warnings;
    model->memory.must_restart = slice->model->memory.must_restart;
    if (!slice->ok) {
        *model->error = slice->error;
        return false;
    }
    join_causes(model, slice);
    model->evidence = MAX(model->evidence, slice->model->evidence);
    for (size_t i = 0; i < messages_count(warnings); i++)
        if (!has_warned_of(model, messages_at(warnings, i)->line))
            messages_push(&model->warnings, messages_at(warnings, i));
    return !warnings->items.failed || out_of_memory(model->error);
}

static bool start_helper(const struct model *model, struct slice *slice) {
    slice->model = model_new();
    if (!slice->model)
        return false;
    model_load(slice->model, model->kernel);
    return workgroups_prepare(slice->model, model->dispatch, &slice->error);
}

static bool run_on_threads(struct model *model, size_t count) {
    const uint64_t groups = model->dispatch->groups;
    struct slices slices = {.count = count, .first_failed = count};
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        slices.items[i].first = (uint32_t)(groups * i / count);
        slices.items[i].end = (uint32_t)(groups * (i + 1) / count);
        ok = ok && (start_helper(model, &slices.items[i]) || out_of_memory(model->error));
    }
    if (ok)
        parallel_run(count, work, &slices);
    for (size_t i = 0; i < count; i++) {
        ok = ok && join(model, &slices.items[i]);
        model_free(slices.items[i].model);
    }
    return ok;
}

bool slices_run(struct model *model) {
    const size_t count = count_slices(model);
    if (count > 1)
        return run_on_threads(model, count);
    for (uint32_t group = 0; group < model->dispatch->groups; group++)
        if (!workgroup_run(model, group))
            return false;
    return true;
}
