#include "conform/self_test.h"

#include "backend/runner.h"
#include "base/file.h"
#include "conform/kernel_cases.h"
#include "record/compare.h"

#include <stdio.h>
#include <stdlib.h>

static bool make_trials(const struct target_id *target, struct self_test *test,
                        cop_message *error) {
    test->trials = calloc(2 * kernel_case_count, sizeof *test->trials);
    if (!test->trials)
        return out_of_memory(error);
    for (unsigned wave = 32; wave <= 64; wave *= 2) {
        if (!target_in(target->target, wave == 32 ? WITH_WAVE32 : WITH_WAVE64))
            continue;
        for (size_t i = 0; i < kernel_case_count; i++) {
            struct self_trial *const trial = &test->trials[test->count++];
            record_init(&trial->expected);
            record_init(&trial->result);
            if (!kernel_case_make(&kernel_cases[i], target, wave, &trial->expected, error))
                return false;
        }
    }
    return true;
}

static bool passes(struct self_trial *trial) {
    const cop_message *const error = cop_record_error(&trial->result);
    struct comparison comparison;
    const struct difference *const first = &comparison.first[0];
    char place[48];
    char found[16] = "????????";
    if (error) {
        snprintf(trial->failure, sizeof trial->failure, "%s", error->text);
        return false;
    }
    if (compare_records(&trial->expected, &trial->result, true, &comparison) == VERDICT_SAME)
        return true;
    if (first->in_lds)
        snprintf(place, sizeof place, "word %zu of LDS", first->row);
    else
        snprintf(place, sizeof place, "row %zu, v%zu", first->row, FIRST_RESULT + first->column);
    if (!first->undefined[1])
        put_hex8(found, first->words[1]);
    snprintf(trial->failure, sizeof trial->failure, "%s is %s, not %08x; %zu of %zu values differ",
             place, found, first->words[0], (size_t)comparison.differing,
             (size_t)comparison.compared);
    return false;
}

static bool run_trials(cop_runner *runner, struct self_test *test, cop_message *error) {
    const cop_probe *probes[BATCH_JOBS];
    cop_record *results[BATCH_JOBS];
    for (size_t first = 0; first < test->count; first += BATCH_JOBS) {
        const size_t count = MIN(test->count - first, BATCH_JOBS);
        for (size_t i = 0; i < count; i++) {
            probes[i] = &test->trials[first + i].expected.probe;
            results[i] = &test->trials[first + i].result;
        }
        cop_run_many(runner, probes, results, count);
    }
    for (struct self_trial *trial = test->trials; trial < test->trials + test->count; trial++) {
        const struct buffer *const id = &trial->expected.texts[TEXT_ID];
        const cop_status status = trial->result.error.status;
        /* These say nothing of the GPU. */
        if (status == COP_REFUSED || status == COP_UNAVAILABLE || status == COP_NO_MEMORY) {
            *error = trial->result.error;
            return false;
        }
        if (!buffer_assign(&trial->result.texts[TEXT_ID], id->data, id->size))
            return out_of_memory(error);
        test->failed += !passes(trial);
    }
    return true;
}

bool self_test_write(const struct self_test *test, const char *path, cop_message *error) {
    struct buffer lines = {0};
    bool ok = true;
    for (size_t i = 0; i < test->count && ok; i++) {
        const char *json;
        size_t length;
        ok = cop_record_format(&test->trials[i].result, &json, &length, error) == COP_OK;
        if (ok)
            buffer_append(&lines, json, length);
    }
    ok = ok && (!lines.failed || out_of_memory(error)) &&
         file_replace(path, lines.data, lines.size, error);
    buffer_free(&lines);
    return ok;
}

bool self_test_run(struct self_test *test, cop_runner *runner, struct target_id *target,
                   cop_message *error) {
    struct placement placement;
    *test = (struct self_test){0};
    return runner_place(runner, target, &placement, error) && make_trials(target, test, error) &&
           run_trials(runner, test, error);
}

void self_test_release(struct self_test *test) {
    for (size_t i = 0; i < test->count; i++) {
        record_release(&test->trials[i].expected);
        record_release(&test->trials[i].result);
    }
    free(test->trials);
}
