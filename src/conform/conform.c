#include "conform/conform.h"

#include "backend/health.h"
#include "base/hash.h"
#include "conform/sample.h"
#include "record/write.h"

#include <inttypes.h>
#include <stdlib.h>

struct run {
    struct conformance *conformance;
    struct station *station;
    cop_runner *model;
    char tag[TAG_SIZE]; /* by which a file shows whose records it has */
    struct results_file file;
    cop_reader *earlier; /* reads those back */
    cop_record questions[BATCH_JOBS];
    cop_record answers[BATCH_JOBS];
    cop_record prediction;
    struct buffer line;
};

static bool add_station(struct conformance *conformance, uint32_t device,
                        const struct target_id *target, cop_message *error) {
    struct station *const station = &conformance->stations[conformance->station_count++];
    *station =
        (struct station){.is_model = conformance->backend == BACKEND_MODEL, .device = device};
    if (!suite_plan(&station->suite, target, &conformance->options.suite, error))
        return false;
    conformance->total += suite_count(&station->suite);
    return true;
}

bool conform_open(struct conformance *conformance, const struct conform_options *options,
                  cop_message *error) {
    struct target_id target = options->target;
    struct placement first;
    *conformance = (struct conformance){.options = *options};
    if (cop_runner_open(&options->run, &conformance->runner, error) != COP_OK ||
        (options->needs_gpu && !runner_native_target(conformance->runner, &target, error)) ||
        !runner_place(conformance->runner, &target, &first, error))
        return false;
    const struct backend *const backend = first.backend;
    conformance->backend = backend->kind;
    memcpy(conformance->devices, backend->devices, sizeof conformance->devices);
    if (!add_station(conformance, first.device, &target, error))
        return false;
    for (uint32_t i = first.device + 1; options->on_all_devices && i < backend->device_count; i++) {
        const struct device *const device = &backend->devices[i];
        const bool is_wanted =
            options->target.target ? device_runs(device, &target) : device->target.target != NULL;
        if (is_wanted &&
            !add_station(conformance, i, options->target.target ? &target : &device->target, error))
            return false;
    }
    return true;
}

void conform_close(struct conformance *conformance) {
    for (size_t i = 0; i < conformance->station_count; i++) {
        suite_release(&conformance->stations[i].suite);
        buffer_free(&conformance->stations[i].tally.subjects);
    }
    cop_runner_close(conformance->runner);
}

static bool is_stopped(const struct conformance *conformance) {
    return conformance->options.stop && *conformance->options.stop;
}

static bool judge(struct run *run, size_t index, const cop_record *answer,
                  struct judged_probe *judged, cop_message *error) {
    struct conformance *const conformance = run->conformance;
    struct station *const station = run->station;
    *judged = (struct judged_probe){station,
                                    index,
                                    suite_subject(&station->suite, index),
                                    conformance->done++,
                                    {answer, answer},
                                    VERDICT_NOTHING_COMPARED};
    if (station->is_model) {
        station->tally.probes[VERDICT_NOTHING_COMPARED]++;
        station->tally.errors += cop_record_error(answer) != NULL;
    } else {
        if (cop_run(run->model, &answer->probe, &run->prediction) == COP_NO_MEMORY)
            return out_of_memory(error);
        judged->records[0] = &run->prediction;
        judged->verdict =
            tally_add(&station->tally, judged->subject, suite_twist(&station->suite, index),
                      &run->prediction, answer, conformance->options.ulps, &judged->comparison);
    }
    if (station->tally.subjects.failed || judged->comparison.lacked_memory)
        return out_of_memory(error);
    return !conformance->listener || conformance->listener(conformance->context, judged, error);
}

static bool conclude(struct run *run, size_t index, size_t slot, cop_message *error) {
    const struct buffer *const id = &run->questions[slot].texts[TEXT_ID];
    cop_record *const answer = &run->answers[slot];
    struct judged_probe judged;
    /* These say nothing of the GPU. */
    if (answer->error.status == COP_REFUSED || answer->error.status >= COP_UNAVAILABLE) {
        *error = answer->error;
        error->line = error->column = 0;
        return false;
    }
    if (!buffer_copy(&answer->texts[TEXT_ID], id))
        return out_of_memory(error);
    if (!judge(run, index, answer, &judged, error))
        return false;
    if (!run->conformance->options.output)
        return true;
    if (suite_is_large(&run->station->suite, index) &&
        !record_keep_sample(answer, judged.comparison.differing ? judged.records[0] : NULL,
                            tally_rules(run->conformance->options.ulps)))
        return out_of_memory(error);
    buffer_printf(&answer->more, "%s%" PRIu64, run->tag, judged.number);
    buffer_clear(&run->line);
    record_write(answer, &run->line);
    return run->line.failed
               ? out_of_memory(error)
               : results_append(&run->file, (struct text){run->line.data, run->line.size}, error);
}

/* A large probe goes alone, so that only the first slot ever grows to hold one. */
static size_t batch_size(const struct station *station, size_t first) {
    const struct suite *const suite = &station->suite;
    size_t count = 1;
    while (!station->is_model && count < BATCH_JOBS && first + count < suite_count(suite) &&
           !suite_is_large(suite, first) && !suite_is_large(suite, first + count))
        count++;
    return count;
}

static bool run_batch(struct run *run, size_t first, size_t count, cop_message *error) {
    cop_runner *const runner = run->conformance->runner;
    const cop_probe *probes[BATCH_JOBS];
    cop_record *answers[BATCH_JOBS];
    for (size_t i = 0; i < count; i++) {
        probes[i] = &run->questions[i].probe;
        answers[i] = &run->answers[i];
        if (!suite_make(&run->station->suite, first + i, &run->questions[i], error))
            return false;
    }
    cop_run_many(runner, probes, answers, count);
    if (is_stopped(run->conformance))
        return true;
    bool ok = runner_check_health(runner, answers, count, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = conclude(run, first + i, i, error);
    return ok;
}

static bool judge_again(struct run *run, size_t index, cop_message *error) {
    struct judged_probe judged;
    return cop_reader_next(run->earlier, &run->answers[0], error) &&
           judge(run, index, &run->answers[0], &judged, error);
}

static bool visit(struct run *run, struct station *station, cop_message *error) {
    struct conformance *const conformance = run->conformance;
    cop_run_options options = conformance->options.run;
    options.has_device = true;
    options.device = station->device;
    run->station = station;
    if (station != conformance->stations) {
        cop_runner_close(conformance->runner);
        if (cop_runner_open(&options, &conformance->runner, error) != COP_OK)
            return false;
    }
    runner_stop_on(conformance->runner, conformance->options.stop);
    for (size_t index = 0, count; index < suite_count(&station->suite) && !is_stopped(conformance);
         index += count) {
        const bool is_written = conformance->done < conformance->resumed;
        count = is_written ? 1 : batch_size(station, index);
        if (!(is_written ? judge_again(run, index, error) : run_batch(run, index, count, error)))
            return false;
    }
    return true;
}

static uint64_t fingerprint(const struct conformance *conformance) {
    uint64_t hash = hash_bytes(conformance->backend, cop_version(), strlen(cop_version()));
    for (size_t i = 0; i < conformance->station_count; i++) {
        const struct suite *const suite = &conformance->stations[i].suite;
        char name[TARGET_ID_SIZE];
        target_id_format(&suite->target, name);
        hash = hash_bytes(hash + conformance->stations[i].device, name, strlen(name));
        hash = hash_bytes(hash + suite->seed, suite->cases.data, suite->cases.size);
    }
    /* Files from earlier runs have an empty probe in their fingerprint, and must still resume. */
    cop_probe empty;
    probe_init(&empty);
    return probe_fingerprint(&empty, hash);
}

static bool open_output(struct run *run, cop_message *error) {
    struct conformance *const conformance = run->conformance;
    const char *const path = conformance->options.output;
    const struct record_series series = {run->tag, 0, conformance->total};
    results_make_tag(run->tag, fingerprint(conformance));
    if (!results_open(&run->file, path, conformance->options.if_present, series, error))
        return false;
    conformance->resumed = run->file.records;
    return !conformance->resumed || cop_reader_open(path, &run->earlier, error) == COP_OK;
}

static void for_each_record(struct run *run, void (*visit_record)(cop_record *)) {
    for (size_t i = 0; i < BATCH_JOBS; i++) {
        visit_record(&run->questions[i]);
        visit_record(&run->answers[i]);
    }
    visit_record(&run->prediction);
}

bool conform_run(struct conformance *conformance, cop_message *error) {
    const cop_run_options on_model = {.size = sizeof on_model, .backend = "model"};
    struct run *const run = calloc(1, sizeof *run);
    cop_message late_error;
    if (!run)
        return out_of_memory(error);
    run->conformance = conformance;
    run->file.descriptor = -1;
    for_each_record(run, record_init);
    bool ok = cop_runner_open(&on_model, &run->model, error) == COP_OK &&
              (!conformance->options.output || open_output(run, error));
    for (size_t i = 0; ok && i < conformance->station_count && !is_stopped(conformance); i++)
        ok = visit(run, &conformance->stations[i], error);
    ok &= results_close(&run->file, ok ? error : &late_error);
    cop_reader_close(run->earlier);
    cop_runner_close(run->model);
    for_each_record(run, record_release);
    buffer_free(&run->line);
    free(run);
    return ok;
}
