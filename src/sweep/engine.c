/* Each thread claims the next stretch of combinations, turns it into lines, and writes those when
 * all earlier stretches are written. So memory does not grow with the sweep, and the bytes do not
 * depend on the threads. */
#include "sweep/engine.h"

#include "backend/health.h"
#include "backend/runner.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/json_writer.h"
#include "base/parallel.h"
#include "probe/patcher.h"
#include "record/write.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_CLAIMED = 256, MOST_HELD_BYTES = 512 * 1024, LONGEST_CLAIM_MS = 50 };

struct shared {
    const struct sweep *sweep;
    cop_message *first_error;
    cop_message *error;
    pthread_mutex_t claiming;
    struct stretch unclaimed;
    uint64_t claims;
    struct turns turns; /* to write, one for each claim */
    bool has_failed;
};

struct worker {
    struct shared *shared;
    cop_runner *runner;
    cop_patcher *patcher;
    cop_record *records;    /* a batch of them */
    struct buffer *members; /* for each */
    uint64_t claim;
    cop_message error;

    /* Not yet written. */
    struct buffer lines;
    uint64_t line_count;
    uint64_t error_count;
    uint64_t measured_count;
    struct warning_tally warnings;
    cop_message first_error;
};

static bool is_stopping(const struct shared *shared) {
    return shared->turns.have_ended || *shared->sweep->interrupted;
}

/* `error` is NULL for an interruption. */
static void end_sweep(struct shared *shared, const cop_message *error) {
    if (turns_end(&shared->turns) && error) {
        *shared->error = *error;
        shared->has_failed = true;
    }
}

static bool write_in_turn(struct worker *worker) {
    struct shared *const shared = worker->shared;
    const struct sweep *const sweep = shared->sweep;
    const struct text lines = {worker->lines.data, worker->lines.size};
    if (!turns_await(&shared->turns, worker->claim) ||
        !results_append(sweep->file, lines, &worker->error))
        return false;
    if (worker->error_count && shared->first_error->status == COP_OK)
        *shared->first_error = worker->first_error;
    warning_tally_merge(&sweep->file->warnings, &worker->warnings, sweep->file->records);
    sweep->file->measured += worker->measured_count;
    sweep->file->records += worker->line_count;
    sweep->file->errors += worker->error_count;
    sweep->wrote(sweep->context, sweep->file);
    buffer_clear(&worker->lines);
    worker->line_count = worker->error_count = worker->measured_count = 0;
    return true;
}

static bool emit(struct worker *worker, uint64_t index, cop_record *record,
                 struct buffer *members) {
    const char *const folder = worker->shared->sweep->emit_folder;
    cop_patcher *const patcher = worker->patcher;
    const struct program *const program = &patcher->program;
    cop_probe *const probe = &record->probe;
    char name[32];
    struct buffer path = {0};
    record_clear_result(record);
    const bool is_patched = patcher_make_edge_rows(patcher, probe, &record->error) &&
                            patcher_patch(patcher, probe, &record->error);
    messages_extend(&record->warnings, patcher_warnings(patcher));
    if (!is_patched) {
        probe_complete_refused(probe);
        return true;
    }
    probe->settings = patcher->settings;
    snprintf(name, sizeof name, "%08" PRIu64 ".co", index);
    json_add_string(members, "file", name);
    if (program->input_prefix || program->output_prefix) {
        json_add_unsigned(members, "input_prefix", program->input_prefix);
        json_add_unsigned(members, "output_prefix", program->output_prefix);
    }
    buffer_printf(&path, "%s/%s", folder, name);
    const bool ok = path.failed
                        ? out_of_memory(&worker->error)
                        : file_replace(path.data, program->bytes, program->size, &worker->error);
    buffer_free(&path);
    return ok;
}

static bool add_line(struct worker *worker, cop_record *record, const struct buffer *members) {
    if (record->error.status >= COP_UNAVAILABLE) { /* which is not the probe's doing */
        worker->error = record->error;
        return false;
    }
    /* Ctrl-C may also have hit a GPU's worker process, and caused a fault that no probe did. */
    if (record->error.status == COP_FAULT && *worker->shared->sweep->interrupted)
        return false;
    if (cop_record_error(record) && !worker->error_count++)
        worker->first_error = record->error;
    if (has_refused_target(&record->probe)) /* the runner has put in its default */
        record->probe.target = (struct target_id){0};
    worker->line_count++;
    worker->measured_count +=
        record->texts[TEXT_DEVICE].size && record->error.status != COP_REFUSED;
    warning_tally_add(&worker->warnings, record, worker->shared->sweep->file->path,
                      worker->line_count);
    buffer_assign(&record->more, members->data, members->size);
    record_write(record, &worker->lines);
    if (worker->lines.failed || members->failed)
        return out_of_memory(&worker->error);
    return worker->lines.size < MOST_HELD_BYTES || write_in_turn(worker);
}

static bool run_batch(struct worker *worker, struct stretch *rest) {
    const struct sweep *const sweep = worker->shared->sweep;
    const cop_probe *probes[BATCH_JOBS];
    cop_record *results[BATCH_JOBS];
    size_t count = 0;
    for (; count < sweep->batch && rest->count; count++) {
        const uint64_t index = plan_take(sweep->plan, rest, 1).first;
        cop_record *const record = results[count] = &worker->records[count];
        struct buffer *const members = &worker->members[count];
        probes[count] = &record->probe;
        if (!plan_expand(sweep->plan, index, &record->probe, members, &worker->error) ||
            (sweep->emit_folder && !emit(worker, index, record, members)))
            return false;
    }
    if (count && !sweep->emit_folder)
        cop_run_many(worker->runner, probes, results, count);
    if (!runner_check_health(worker->runner, results, count, &worker->error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!add_line(worker, results[i], &worker->members[i]))
            return false;
    return true;
}

/* Claims grow while they are quick and small, so that fast probes share the cost of a write, and
 * slow ones are still shared among the threads and saved often. */
static bool work_through_claims(struct worker *worker) {
    struct shared *const shared = worker->shared;
    const struct sweep *const sweep = shared->sweep;
    for (size_t wanted = sweep->batch;;) {
        pthread_mutex_lock(&shared->claiming);
        struct stretch rest = plan_take(sweep->plan, &shared->unclaimed, wanted);
        worker->claim = shared->claims++;
        pthread_mutex_unlock(&shared->claiming);
        if (!rest.count)
            return true;
        const double start = seconds_now();
        while (rest.count)
            if (is_stopping(shared) || !run_batch(worker, &rest))
                return false;
        if ((seconds_now() - start) * 1000 > (double)LONGEST_CLAIM_MS ||
            worker->line_count < wanted)
            wanted = MAX(wanted / 2, sweep->batch);
        else if (worker->lines.size < MOST_HELD_BYTES / 2)
            wanted = MIN(wanted * 2, MOST_CLAIMED);
        if (!write_in_turn(worker))
            return false;
        turns_pass(&shared->turns);
    }
}

/* After an interruption, the first unfinished claim still writes the records that it has. */
static bool work_and_save(struct worker *worker) {
    const atomic_int *const interrupted = worker->shared->sweep->interrupted;
    if (worker->runner)
        runner_stop_on(worker->runner, interrupted);
    if (work_through_claims(worker))
        return true;
    if (*interrupted && worker->error.status != COP_IO && worker->error.status != COP_NO_MEMORY)
        write_in_turn(worker);
    return false;
}

static void work(void *context, size_t number) {
    struct shared *const shared = context;
    struct worker *const worker =
        &(struct worker){.shared = shared, .runner = shared->sweep->runners[number]};
    const size_t batch = shared->sweep->batch;
    worker->patcher = cop_patcher_new();
    worker->records = calloc(batch, sizeof *worker->records);
    worker->members = calloc(batch, sizeof *worker->members);
    const bool has_memory = worker->patcher && worker->records && worker->members;
    for (size_t i = 0; has_memory && i < batch; i++)
        record_init(&worker->records[i]);
    if (!(has_memory ? work_and_save(worker) : out_of_memory(&worker->error)))
        end_sweep(shared, is_stopping(shared) ? NULL : &worker->error);
    for (size_t i = 0; has_memory && i < batch; i++) {
        record_release(&worker->records[i]);
        buffer_free(&worker->members[i]);
    }
    free(worker->records);
    free(worker->members);
    buffer_free(&worker->lines);
    cop_patcher_free(worker->patcher);
}

bool sweep_run(const struct sweep *sweep, cop_message *first_error, cop_message *error) {
    struct shared shared = {.sweep = sweep,
                            .first_error = first_error,
                            .error = error,
                            .claiming = PTHREAD_MUTEX_INITIALIZER,
                            .unclaimed = sweep->todo,
                            .turns = TURNS_INITIALIZER};
    first_error->status = COP_OK;
    parallel_run(MAX(sweep->threads, 1), work, &shared);
    return !shared.has_failed;
}
