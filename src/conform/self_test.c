#include "conform/self_test.h"

#include "backend/runner.h"
#include "conform/kernel_cases.h"
#include "record/compare.h"

#include <stdio.h>
#include <stdlib.h>

static bool make_checks(const struct target_id *target, struct self_test *test,
                        cop_message *error) {
    test->checks = calloc(2 * kernel_case_count, sizeof *test->checks);
    if (!test->checks)
        return out_of_memory(error);
    for (unsigned wave = 32; wave <= 64; wave *= 2) {
        if (!target_has_wave(target->target, wave))
            continue;
        for (size_t i = 0; i < kernel_case_count; i++) {
            struct self_check *const check = &test->checks[test->count++];
            record_init(&check->expected);
            record_init(&check->result);
            if (!kernel_case_make(&kernel_cases[i], target, wave, &check->expected, error))
                return false;
        }
    }
    return true;
}

static bool passes(struct self_check *check) {
    const cop_message *const error = cop_record_error(&check->result);
    struct comparison comparison;
    const struct difference *const first = &comparison.first[0];
    char place[48];
    char found[16] = "????????";
    if (error) {
        snprintf(check->failure, sizeof check->failure, "%s", error->text);
        return false;
    }
    if (compare_records(&check->expected, &check->result, true, &comparison) == VERDICT_SAME)
        return true;
    if (first->in_lds)
        snprintf(place, sizeof place, "word %zu of LDS", first->row);
    else
        snprintf(place, sizeof place, "row %zu, v%zu", first->row, FIRST_RESULT + first->column);
    if (!first->undefined[1])
        put_hex8(found, first->words[1]);
    snprintf(check->failure, sizeof check->failure, "%s is %s, not %08x; %zu of %zu values differ",
             place, found, first->words[0], (size_t)comparison.differing,
             (size_t)comparison.compared);
    return false;
}

static bool run_checks(cop_runner *runner, struct self_test *test, cop_message *error) {
    const cop_probe *probes[BATCH_JOBS];
    cop_record *results[BATCH_JOBS];
    for (size_t first = 0; first < test->count; first += BATCH_JOBS) {
        const size_t count = MIN(test->count - first, BATCH_JOBS);
        for (size_t i = 0; i < count; i++) {
            probes[i] = &test->checks[first + i].expected.probe;
            results[i] = &test->checks[first + i].result;
        }
        cop_run_many(runner, probes, results, count);
    }
    for (struct self_check *check = test->checks; check < test->checks + test->count; check++) {
        const struct buffer *const id = &check->expected.texts[TEXT_ID];
        const cop_status status = check->result.error.status;
        /* These say nothing of the GPU. */
        if (status == COP_REFUSED || status == COP_UNAVAILABLE || status == COP_NO_MEMORY) {
            *error = check->result.error;
            return false;
        }
        if (!buffer_copy(&check->result.texts[TEXT_ID], id))
            return out_of_memory(error);
        test->failed += !passes(check);
    }
    return true;
}

bool self_test_write(const struct self_test *test, const char *path, cop_message *error) {
    const cop_record **const results = (const cop_record **)calloc(test->count, sizeof *results);
    if (!results)
        return out_of_memory(error);
    for (size_t i = 0; i < test->count; i++)
        results[i] = &test->checks[i].result;
    const cop_status status = cop_records_write(path, results, test->count, error);
    free((void *)results);
    return status == COP_OK;
}

bool self_test_run(struct self_test *test, cop_runner *runner, struct target_id *target,
                   cop_message *error) {
    struct placement placement;
    *test = (struct self_test){0};
    return runner_place(runner, target, &placement, error) && make_checks(target, test, error) &&
           run_checks(runner, test, error);
}

void self_test_release(struct self_test *test) {
    for (size_t i = 0; i < test->count; i++) {
        record_release(&test->checks[i].expected);
        record_release(&test->checks[i].result);
    }
    free(test->checks);
}
