#include "backend/runner.h"

#include "backend/gpu_backend.h"
#include "backend/object_advice.h"
#include "backend/result.h"
#include "base/options.h"
#include "probe/patcher.h"

#include <stdlib.h>

const char *const backend_names[BACKEND_COUNT] = {"hsa", "hip", "model"};

enum { AUTO = BACKEND_COUNT, LONGEST_TIMEOUT = 86400 };

/* A job, and the record that waits for it. */
struct pending_probe {
    struct job job;
    struct buffer object; /* its own copy, while it waits for others */
    struct backend *backend;
    cop_record *record;
};

struct cop_runner {
    unsigned choice; /* a backend's kind, or AUTO */
    cop_run_options options;
    struct backend *backends[BACKEND_COUNT];
    bool has_looked;      /* for GPUs, under AUTO */
    struct backend *gpus; /* those that it found */
    cop_patcher patcher;
    struct pending_probe *pending; /* BATCH_JOBS of them, and a last for a job that runs at once */
    size_t pending_count;
    const atomic_int *stop;
};

static bool open_backend(cop_runner *runner, enum backend_kind kind, cop_message *error) {
    struct backend **const backend = &runner->backends[kind];
    return kind == BACKEND_MODEL ? model_backend_open(runner->options.timeout, backend, error)
                                 : gpu_backend_open(kind, runner->options.timeout, backend, error);
}

static bool configure(cop_runner *runner, const cop_run_options *given, cop_message *error) {
    cop_run_options *const options = &runner->options;
    if (!options_copy(options, sizeof *options, given, error))
        return false;
    if (!(options->timeout >= 0 && options->timeout <= (double)LONGEST_TIMEOUT))
        return refuse(error, "the timeout cannot be %g\ngive seconds, up to %d", options->timeout,
                      LONGEST_TIMEOUT);
    if (options->timeout == 0)
        options->timeout = DEFAULT_TIMEOUT;
    const struct text name = text_of(options->backend ? options->backend : "auto");
    while (runner->choice < AUTO && !text_is(name, backend_names[runner->choice]))
        runner->choice++;
    if (runner->choice == AUTO && !text_is(name, "auto"))
        return refuse(error, "unknown backend '" QUOTE "'\nuse auto, model, hip or hsa",
                      QUOTED(name));
    runner->pending = calloc(BATCH_JOBS + 1, sizeof *runner->pending);
    if (!runner->pending)
        return out_of_memory(error);
    return runner->choice == AUTO || open_backend(runner, runner->choice, error);
}

cop_status cop_runner_open(const cop_run_options *options, cop_runner **runner,
                           cop_message *error) {
    *runner = calloc(1, sizeof **runner);
    if (*runner ? configure(*runner, options, error) : out_of_memory(error))
        return COP_OK;
    cop_runner_close(*runner);
    *runner = NULL;
    return error->status;
}

void cop_runner_close(cop_runner *runner) {
    if (!runner)
        return;
    for (enum backend_kind kind = 0; kind < BACKEND_COUNT; kind++)
        if (runner->backends[kind])
            runner->backends[kind]->close(runner->backends[kind]);
    for (size_t i = 0; runner->pending && i <= BATCH_JOBS; i++) {
        struct pending_probe *const pending = &runner->pending[i];
        struct buffer *const buffers[] = {&pending->object, &pending->job.input,
                                          &pending->job.output, &pending->job.causes,
                                          &pending->job.warnings.items};
        for (size_t j = 0; j < COUNT_OF(buffers) && pending->record; j++)
            buffer_free(buffers[j]);
    }
    free(runner->pending);
    patcher_release(&runner->patcher);
    free(runner);
}

static bool find_device(const cop_runner *runner, struct backend *backend, struct target_id *target,
                        struct placement *placement) {
    for (uint32_t i = 0; backend && i < backend->device_count; i++) {
        const struct device *const device = &backend->devices[i];
        if ((runner->options.has_device && i != runner->options.device) || !device->target.target ||
            (target->target && !device_runs(device, target)))
            continue;
        *target = target->target ? *target : device->target;
        *placement = (struct placement){backend, i};
        return true;
    }
    return false;
}

static bool refuse_devices(const cop_runner *runner, const struct backend *backend,
                           const struct target_id *target, cop_message *error) {
    const uint32_t index = runner->options.has_device ? runner->options.device : 0;
    char name[TARGET_ID_SIZE];
    if (index >= backend->device_count)
        return fail(error, COP_UNAVAILABLE,
                    "there is no device %u: %s finds %zu, counted from 0\n'cop doctor' lists them",
                    index, backend_names[backend->kind], backend->device_count);
    const struct device *const device = &backend->devices[index];
    if (!target->target || !device->target.target)
        return fail(error, COP_UNSUPPORTED,
                    "device %u is a %s, for which cop has no code object\nuse --backend model",
                    index, device->architecture);
    return fail(error, COP_UNSUPPORTED,
                "the probe is for %s, but device %u is a %s\nuse --target %s, or --backend model",
                target_id_format(target, name), index, device->architecture, device->architecture);
}

static struct backend *look_for_gpus(cop_runner *runner) {
    if (!runner->has_looked && (runner->gpus = gpu_backend_find(runner->options.timeout)))
        runner->backends[runner->gpus->kind] = runner->gpus;
    runner->has_looked = true;
    return runner->gpus;
}

bool runner_native_target(cop_runner *runner, struct target_id *target, cop_message *error) {
    struct backend *const gpus =
        runner->choice < BACKEND_MODEL ? runner->backends[runner->choice] : look_for_gpus(runner);
    struct placement placement;
    *target = (struct target_id){0};
    if (!gpus)
        return fail(
            error, COP_UNAVAILABLE,
            "there is no native target, since no GPU is found\nname a target such as gfx1100; "
            "'cop doctor' says what is missing");
    return find_device(runner, gpus, target, &placement) ||
           refuse_devices(runner, gpus, target, error);
}

bool runner_place(cop_runner *runner, struct target_id *target, struct placement *placement,
                  cop_message *error) {
    struct backend **const backends = runner->backends;
    if (runner->choice < BACKEND_MODEL)
        return find_device(runner, backends[runner->choice], target, placement) ||
               refuse_devices(runner, backends[runner->choice], target, error);
    if (runner->choice == AUTO) {
        struct backend *const gpus = look_for_gpus(runner);
        if (find_device(runner, gpus, target, placement))
            return true;
        if (gpus && runner->options.has_device && runner->options.device >= gpus->device_count)
            return refuse_devices(runner, gpus, target, error);
    }
    if (!backends[BACKEND_MODEL] && !open_backend(runner, BACKEND_MODEL, error))
        return false;
    *placement = (struct placement){backends[BACKEND_MODEL], 0};
    return target->target || target_id_parse("gfx1100", target, error);
}

void runner_stop_on(cop_runner *runner, const atomic_int *stop) {
    runner->stop = stop;
}

static void flush(cop_runner *runner) {
    struct job *jobs[BATCH_JOBS];
    if (!runner->pending_count)
        return;
    struct backend *const backend = runner->pending[0].backend; /* the same for all */
    for (size_t i = 0; i < runner->pending_count; i++)
        jobs[i] = &runner->pending[i].job;
    backend->stop = runner->stop;
    backend->run(backend, jobs, runner->pending_count);
    for (size_t i = 0; i < runner->pending_count; i++)
        result_collect(runner->pending[i].record, backend, jobs[i]);
    runner->pending_count = 0;
}

static bool make_job(struct pending_probe *pending, const struct program *program, bool may_borrow,
                     cop_record *record) {
    struct job *const job = &pending->job;
    cop_probe *const probe = &record->probe;
    pending->record = record;
    job->program = *program;
    job->error.status = COP_OK;
    job->evidence = NULL;
    job->is_coarse = probe->options[OPTION_COARSE];
    buffer_clear(&job->causes);
    buffer_clear(&job->warnings.items);
    if (!grid_plan(&job->grid, program, probe, &record->error))
        return false;
    const bool borrows = may_borrow && grid_takes_rows_as_they_are(&job->grid, program);
    job->rows = (const uint8_t *)probe_rows(probe);
    buffer_clear(&job->input);
    if ((!borrows && !buffer_resize(&job->input, job->grid.input_size)) ||
        !buffer_resize(&job->output, job->grid.output_size))
        return out_of_memory(&record->error);
    if (!borrows)
        grid_pack_input(&job->grid, program, probe, job->input.data);
    if (job->grid.groups > 1) /* how the rows were shared is part of the result */
        probe->options[OPTION_GROUP] = job->grid.group_rows;
    return true;
}

/* A job for the model runs at once. One for a GPU waits for others, to share a module with them. */
static void submit(cop_runner *runner, struct placement placement, const struct program *program,
                   const struct body *body, cop_record *record) {
    const bool waits = placement.backend->kind != BACKEND_MODEL;
    struct pending_probe *const pending =
        &runner->pending[waits ? runner->pending_count : BATCH_JOBS];
    struct job *const job = &pending->job;
    record->columns = shown_columns(&record->probe, body);
    record->is_unwritten = body && !writes_a_result(&record->probe, body);
    /* The model can read the rows in place, if the body reads nothing beyond them. */
    if (!make_job(pending, program, !waits && body && body->is_contained, record))
        return;
    job->device = placement.device;
    job->body = waits ? NULL : body;
    pending->backend = placement.backend;
    if (!waits) {
        placement.backend->stop = runner->stop;
        placement.backend->run(placement.backend, &job, 1);
        result_collect(record, placement.backend, job);
    } else if (!buffer_assign(&pending->object, program->bytes, program->size)) {
        (void)out_of_memory(&record->error);
    } else {
        job->program.bytes = pending->object.data;
        job->is_contained = body && body->is_contained;
        job->must_store = body && !body->can_end;
        if (++runner->pending_count == BATCH_JOBS)
            flush(runner);
    }
}

/* Also for a probe that is refused, the record names the backend that it was meant for. */
static bool place_record(cop_runner *runner, cop_record *record, struct placement *placement) {
    if (runner_place(runner, &record->probe.target, placement, &record->error)) {
        result_name_backend(record, placement->backend, placement->device);
        for (enum record_text key = 0; key < TEXT_COUNT; key++)
            if (record->texts[key].failed)
                return out_of_memory(&record->error);
        return true;
    }
    buffer_puts(&record->texts[TEXT_BACKEND],
                runner->choice == AUTO ? "auto" : backend_names[runner->choice]);
    return false;
}

static void submit_patched(cop_runner *runner, struct placement placement, cop_patcher *patcher,
                           cop_record *record) {
    messages_extend(&record->warnings, patcher_warnings(patcher));
    record->probe.settings = patcher->settings;
    submit(runner, placement, &patcher->program, &patcher->body, record);
}

static void start_probe(cop_runner *runner, const cop_probe *given, cop_record *record) {
    cop_patcher *const patcher = &runner->patcher;
    cop_probe *const probe = &record->probe;
    struct placement placement;
    record_clear_result(record);
    if (!probe_copy(probe, given, &record->error) || !place_record(runner, record, &placement))
        return;
    if (patcher_make_edge_rows(patcher, probe, &record->error) &&
        patcher_patch_for(patcher, probe,
                          placement.backend->kind == BACKEND_MODEL ? FOR_THE_MODEL : FOR_A_GPU,
                          &record->error)) {
        submit_patched(runner, placement, patcher, record);
        return;
    }
    messages_extend(&record->warnings, patcher_warnings(patcher));
    probe_complete_refused(probe);
}

cop_status runner_run_patched(cop_runner *runner, cop_patcher *patcher, const cop_probe *probe,
                              cop_record *result) {
    struct placement placement;
    record_clear_result(result);
    if (probe_copy(&result->probe, probe, &result->error) &&
        place_record(runner, result, &placement))
        submit_patched(runner, placement, patcher, result);
    flush(runner);
    return result->error.status;
}

void cop_run_many(cop_runner *runner, const cop_probe *const *probes, cop_record *const *results,
                  size_t count) {
    for (size_t i = 0; i < count; i++)
        start_probe(runner, probes[i], results[i]);
    flush(runner);
}

cop_status cop_run(cop_runner *runner, const cop_probe *probe, cop_record *result) {
    cop_run_many(runner, &probe, &result, 1);
    return result->error.status;
}

static void run_kernel(cop_runner *runner, const struct code_object *object, const char *name,
                       cop_record *record) {
    cop_patcher *const patcher = &runner->patcher;
    cop_probe *const probe = &record->probe;
    cop_message *const error = &record->error;
    const struct kernel *const kernel = code_object_find_kernel(object, name, error);
    struct program program;
    struct placement placement = {0};
    if (!kernel || !program_from_object(object, kernel, &program, probe, error))
        return;
    if (!place_record(runner, record, &placement)) {
        advise_on_object(&program, false, record);
        return;
    }
    if (!program.is_cop_probe && probe->options[OPTION_EDGE_ROWS]) {
        (void)refuse(
            error,
            "edge rows need a body, and cop did not make this kernel\ngive the rows with --rows");
        return;
    }
    if (program.is_cop_probe) {
        if (!patcher_make_edge_rows(patcher, probe, error) ||
            !patcher_check_body(patcher, probe, program.body_words, error) ||
            !patcher_conclude(patcher, &program, probe, error))
            return;
        messages_extend(&record->warnings, patcher_warnings(patcher));
    }
    submit(runner, placement, &program, program.is_cop_probe ? &patcher->body : NULL, record);
    flush(runner);
    advise_on_object(&program, true, record);
}

cop_status cop_run_object(cop_runner *runner, const void *object, size_t size, const char *kernel,
                          const cop_probe *probe, cop_record *result) {
    struct code_object parsed;
    record_clear_result(result);
    if (probe_copy(&result->probe, probe, &result->error) &&
        code_object_open(&parsed, object, size, &result->error)) {
        run_kernel(runner, &parsed, kernel, result);
        code_object_close(&parsed);
    }
    return result->error.status;
}
