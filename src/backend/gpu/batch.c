#include "backend/gpu/batch.h"

#include "backend/gpu/prefill.h"
#include "base/input_limits.h"

/* A larger job gains nothing from sharing copies. */
#define MOST_SHARED_BYTES (MIB / 4)

/* Jobs that share a pair of buffers, and the copies to and from them. */
struct round {
    size_t count;
    struct member {
        struct job *job;
        uint32_t kernel;
        size_t input_at;
        size_t output_at;
    } members[BATCH_JOBS];
    size_t input_size;
    size_t output_size;
};

static void round_add(struct round *round, struct job *job, size_t kernel) {
    round->members[round->count++] =
        (struct member){job, (uint32_t)kernel, round->input_size, round->output_size};
    round->input_size += job->grid.input_size;
    round->output_size += job->grid.output_size;
}

static bool has_same_devices(const struct gpu_survey *a, const struct gpu_survey *b) {
    for (size_t i = 0; i < a->device_count; i++)
        if (strcmp(a->devices[i].architecture, b->devices[i].architecture) != 0)
            return false;
    return a->device_count == b->device_count;
}

static bool replace_worker(struct batcher *batcher) {
    struct gpu_survey survey;
    batcher->is_loaded = false;
    batcher->is_fresh = true;
    if (!worker_start(&batcher->worker, &survey, &batcher->halt))
        return false;
    if (has_same_devices(&survey, &batcher->survey))
        return true;
    process_stop(&batcher->worker.process);
    return fail(&batcher->halt, COP_UNAVAILABLE,
                "the runtime no longer finds the GPUs that it found at first\n'cop doctor' lists "
                "them");
}

static bool may_go_on(struct batcher *batcher, const cop_message *error) {
    if (batcher->worker.was_interrupted)
        batcher->halt = *error;
    batcher->worker.was_interrupted = false;
    return batcher->halt.status == COP_OK;
}

/* Makes sure that there is a worker, and that it holds the module. */
static bool get_ready(struct batcher *batcher, cop_message *error) {
    const struct module *const module = &batcher->module;
    if (batcher->stop && *batcher->stop)
        message_format(&batcher->halt, COP_UNAVAILABLE, "the run was interrupted");
    if (batcher->halt.status != COP_OK ||
        (!worker_is_running(&batcher->worker) && !replace_worker(batcher))) {
        *error = batcher->halt;
        return false;
    }
    if (!batcher->is_loaded)
        batcher->is_loaded =
            worker_load(&batcher->worker, batcher->device, &module->image, &module->names, error);
    return batcher->is_loaded;
}

/* A job alone waits for each launch, so that the timeout is for one. Jobs together share it. */
static bool launch_round(struct batcher *batcher, const struct round *round, cop_message *error) {
    const size_t most = round->count == 1 ? 1 : MOST_LAUNCHES;
    struct launch launches[MOST_LAUNCHES];
    size_t count = 0;
    for (const struct member *it = round->members; it < round->members + round->count; it++) {
        const struct program *const program = &it->job->program;
        for (struct dispatch dispatch = {0}; grid_next_dispatch(&it->job->grid, &dispatch);) {
            if (count == most && !worker_launch(&batcher->worker, launches, count, error))
                return false;
            count %= most;
            launches[count++] = (struct launch){
                .kernel = it->kernel,
                .groups = dispatch.groups,
                .lanes = dispatch.lanes,
                .more_lds = batcher->module.more_lds[it->kernel],
                .kernarg_size = MAX(program->kernarg_size, 2 * sizeof(uint64_t)),
                .version = program->version,
                .input_at = it->input_at + dispatch.input_at,
                .output_at = it->output_at + dispatch.output_at,
            };
        }
    }
    return worker_launch(&batcher->worker, launches, count, error);
}

/* Leaves the results in the batcher's output. */
static bool play_round(struct batcher *batcher, const struct round *round, bool second_pattern,
                       cop_message *error) {
    uint8_t *const input = buffer_resize(&batcher->input, round->input_size);
    uint8_t *const output = buffer_resize(&batcher->output, round->output_size);
    if (!input || !output)
        return out_of_memory(error);
    for (const struct member *it = round->members; it < round->members + round->count; it++) {
        memcpy(input + it->input_at, it->job->input.data, it->job->grid.input_size);
        prefill_write(it->job, second_pattern, output + it->output_at);
    }
    if (!get_ready(batcher, error))
        return false;
    batcher->is_fresh = false;
    return worker_put(&batcher->worker, &batcher->input, &batcher->output,
                      round->members[0].job->is_coarse, error) &&
           launch_round(batcher, round, error) &&
           worker_get(&batcher->worker, &batcher->output, error);
}

static bool try_alone(struct batcher *batcher, struct job *job, size_t kernel) {
    struct round round = {0};
    round_add(&round, job, kernel);
    if (!play_round(batcher, &round, false, &job->error))
        return false;
    /* A runtime may report this wave's fault only later, so no other job follows it there. */
    if (!prefill_take(job, batcher->output.data)) {
        process_stop(&batcher->worker.process);
        return false;
    }
    if (prefill_is_unsettled(job)) {
        if (!play_round(batcher, &round, true, &job->error))
            return false;
        prefill_settle(job, batcher->output.data);
    }
    job->error.status = COP_OK;
    return true;
}

static void explain_version(const struct batcher *batcher, struct job *job) {
    const unsigned version = job->program.version;
    const cop_message own = job->error;
    if (version > 4 && !batcher->is_loaded && own.status == COP_UNSUPPORTED)
        message_format(&job->error, COP_UNSUPPORTED,
                       "%s cannot load this object of code object version %u, which needs ROCm %s "
                       "or later: %s\nbuild it with -mcode-object-version=4",
                       batcher->survey.runtime, version, version == 5 ? "5.3" : "6.3", own.text);
}

/* A worker that has run other jobs may fail through no fault of this one, so a new one confirms
 * the failure. A timeout is not worth waiting for twice. */
static void run_alone(struct batcher *batcher, struct job *job, size_t kernel) {
    const bool is_first = batcher->is_fresh || !worker_is_running(&batcher->worker);
    if (try_alone(batcher, job, kernel) || !may_go_on(batcher, &job->error))
        return;
    if (!is_first && job->error.status != COP_TIMEOUT &&
        (try_alone(batcher, job, kernel) || !may_go_on(batcher, &job->error)))
        return;
    explain_version(batcher, job);
}

/* Marks the jobs that it completes. After any failure, they are left to run alone. */
static void run_together(struct batcher *batcher, struct job *const *jobs, size_t count,
                         bool *done) {
    struct round round = {0};
    cop_message error;
    for (size_t i = 0; i < count; i++)
        if (jobs[i]->is_contained &&
            jobs[i]->grid.input_size + jobs[i]->grid.output_size <= MOST_SHARED_BYTES)
            round_add(&round, jobs[i], i);
    if (round.count < 2)
        return;
    if (!play_round(batcher, &round, false, &error)) {
        may_go_on(batcher, &error);
        return;
    }
    for (const struct member *it = round.members; it < round.members + round.count; it++)
        done[it->kernel] = prefill_take(it->job, (uint8_t *)batcher->output.data + it->output_at);
}

static bool choose_module(struct batcher *batcher, struct job *const *jobs, size_t count,
                          cop_message *error) {
    batcher->is_loaded = false;
    return module_build(&batcher->module, jobs, count, error);
}

void batcher_run(struct batcher *batcher, uint32_t device, struct job *const *jobs, size_t count) {
    bool done[BATCH_JOBS] = {0};
    cop_message error = {0};
    batcher->device = device;
    if (process_has_ended(&batcher->worker.process)) /* while it was idle */
        process_stop(&batcher->worker.process);
    if (count > 1 && choose_module(batcher, jobs, count, &error) && get_ready(batcher, &error)) {
        run_together(batcher, jobs, count, done);
        for (size_t i = 0; i < count; i++)
            if (!done[i])
                run_alone(batcher, jobs[i], i);
        return;
    }
    may_go_on(batcher, &error);
    /* One bad kernel fails a whole module, so each job gets its own. */
    for (size_t i = 0; i < count; i++)
        if (choose_module(batcher, &jobs[i], 1, &jobs[i]->error))
            run_alone(batcher, jobs[i], 0);
}

void batcher_release(struct batcher *batcher) {
    process_stop(&batcher->worker.process);
    module_release(&batcher->module);
    buffer_free(&batcher->input);
    buffer_free(&batcher->output);
}
