#include "replay/replay.h"

#include "backend/health.h"
#include "record/hw_oracle.h"
#include "record/retarget.h"
#include "sweep/footprint.h"

#include <stdio.h>

static void count_backend(struct replay_totals *totals, const struct replayed *replayed) {
    const char *const backend = cop_record_text(replayed->result, "backend");
    const char *const device = cop_record_text(replayed->result, "device");
    const char *const target = cop_probe_target(&replayed->result->probe);
    if (!backend || strcmp(backend, "model") == 0)
        totals->on_model++;
    else
        snprintf(totals->gpu_backend, sizeof totals->gpu_backend, "%s", backend);
    if (device)
        buffer_list_once(&totals->devices, 0, device);
    if (replayed->lacks_gpu && target)
        buffer_list_once(&totals->missing_targets, 0, target);
    totals->lacking_gpu += replayed->lacks_gpu;
}

static bool found_no_gpu(const cop_record *result) {
    const char *const backend = cop_record_text(result, "backend");
    return result->error.status == COP_UNSUPPORTED && !cop_record_text(result, "device") &&
           backend && strcmp(backend, "model") != 0;
}

/* False without memory. */
static bool count_verdict(struct replay *replay, struct replayed *replayed) {
    struct replay_totals *const totals = &replay->totals;
    struct comparison comparison = {0};
    replayed->verdict =
        replayed->lacks_gpu
            ? VERDICT_DIFFERENT
            : compare_records_by(replayed->expected, replayed->result, replay->rules, &comparison);
    totals->verdicts[replayed->verdict]++;
    totals->compared += comparison.compared;
    totals->approximate += comparison.approximate;
    totals->uncompared += comparison.uncompared;
    totals->same_errors += comparison.errors_agree;
    return !comparison.lacked_memory;
}

static bool judge(struct replay *replay, const char *file, size_t slot, cop_message *error) {
    const cop_record *const expected = replay->expected[slot];
    cop_record *const result = replay->results[slot];
    struct replayed replayed = {file, replay->lines[slot], expected, result,
                                .lacks_gpu = found_no_gpu(result)};
    if (result->error.status >= COP_UNAVAILABLE) {
        *error = result->error;
        return false;
    }
    if (expected->texts[TEXT_EXTRA_DIGEST].size && !cop_record_error(expected))
        message_format(&result->error, COP_UNSUPPORTED,
                       "hw-oracle ran this with --extra, and its report does not hold those "
                       "bytes\ngive that file with --extra");
    if (!count_verdict(replay, &replayed))
        return out_of_memory(error);
    count_backend(&replay->totals, &replayed);
    warning_tally_add(&replay->totals.warnings, result, file, replayed.line);
    if (cop_record_copy_names(result, expected, error) != COP_OK || replay->totals.devices.failed ||
        replay->totals.missing_targets.failed)
        return out_of_memory(error);
    return replay->visit(replay->context, &replayed, error);
}

static void free_slot(struct replay *replay, size_t slot) {
    cop_record_free(replay->expected[slot]);
    cop_record_free(replay->results[slot]);
    replay->expected[slot] = replay->results[slot] = NULL;
}

static bool run_waiting(struct replay *replay, const char *file, cop_message *error) {
    const cop_probe *probes[BATCH_JOBS] = {0};
    const size_t count = replay->waiting;
    replay->waiting = replay->waiting_bytes = 0;
    for (size_t i = 0; i < count; i++)
        probes[i] = cop_record_probe(replay->expected[i]);
    cop_run_many(replay->runner, probes, replay->results, count);
    if (!runner_check_health(replay->runner, replay->results, count, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!judge(replay, file, i, error))
            return false;
        if (batched_footprint(probes[i]) > BATCH_MEMORY / BATCH_JOBS)
            free_slot(replay, i); /* or every slot would grow to hold the largest record */
    }
    return true;
}

/* False at the end of the file too, with the status COP_OK. */
static bool read_one(struct replay *replay, cop_reader *reader, cop_message *error) {
    const size_t slot = replay->waiting;
    if (!replay->expected[slot]) {
        replay->expected[slot] = cop_record_new();
        replay->results[slot] = cop_record_new();
    }
    if (!replay->expected[slot] || !replay->results[slot])
        return out_of_memory(error);
    cop_probe *const probe = cop_record_probe(replay->expected[slot]);
    replay->lines[slot] = cop_reader_next(reader, replay->expected[slot], error);
    if (!replay->lines[slot] ||
        !hw_oracle_supply_extra(replay->expected[slot], &replay->extra_input, error) ||
        (replay->target.target && !probe_retarget(probe, &replay->target, &replay->changes, error)))
        return false;
    replay->waiting++;
    replay->waiting_bytes += batched_footprint(probe);
    return true;
}

bool replay_file(struct replay *replay, cop_reader *reader, const char *name, cop_message *error) {
    cop_message ending;
    while (read_one(replay, reader, &ending))
        if ((replay->waiting == BATCH_JOBS || replay->waiting_bytes > BATCH_MEMORY) &&
            !run_waiting(replay, name, error))
            return false;
    if (!run_waiting(replay, name, error))
        return false;
    *error = ending;
    return ending.status == COP_OK;
}

void replay_release(struct replay *replay) {
    for (size_t slot = 0; slot < BATCH_JOBS; slot++)
        free_slot(replay, slot);
    buffer_free(&replay->extra_input);
    buffer_free(&replay->totals.devices);
    buffer_free(&replay->totals.missing_targets);
}
