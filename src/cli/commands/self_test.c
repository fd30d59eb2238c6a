#include "cli/commands/self_test.h"

#include "backend/runner.h"
#include "base/file.h"
#include "cli/commands/self_test_cases.h"
#include "cli/output/json_output.h"
#include "cli/output/present.h"
#include "record/compare.h"

#include <stdlib.h>

/* A case in one wave size. */
struct trial {
    cop_record expected;
    cop_record result;
    char failure[sizeof(cop_message)]; /* empty if it passed */
};

struct trials {
    struct trial *items;
    size_t count;
    size_t failed;
};

static void write_body(const struct target *target, const char *body, struct buffer *text) {
    const char *const barrier = target_in(target, FROM_GFX12)
                                    ? "s_wait_dscnt 0\ns_barrier_signal -1\ns_barrier_wait -1"
                                    : "s_waitcnt lgkmcnt(0)\ns_barrier";
    const char *const place = strchrnul(body, '$');
    buffer_printf(text, "%.*s%s%s", (int)(place - body), body, *place ? barrier : "",
                  *place ? place + 1 : "");
}

static bool define_all(struct values *values, size_t count) {
    if (!values_resize(values, count))
        return false;
    memset(values->words.data, 0, values->words.size);
    memset(values->undefined.data, 0, count);
    return true;
}

static bool add_rows(const struct test_case *test, unsigned wave, cop_record *record) {
    cop_probe *const probe = &record->probe;
    const uint32_t rows = test->rows ? test->rows : wave;
    const uint32_t group = probe->extras[EXTRA_GROUP] ? probe->extras[EXTRA_GROUP] : rows;
    const uint32_t lds_words = test->expect_lds ? (uint32_t)cop_probe_get(probe, "lds") / 4 : 0;
    if (!define_all(&record->out, rows * test->outs) || !define_all(&record->lds, lds_words))
        return false;
    for (uint32_t row = 0; row < rows; row++) {
        struct test_lane lane = {row, row % group, wave};
        for (uint32_t column = 0; column < ROW_VALUES; column++)
            lane.in[column] = test_input(row, column);
        buffer_append(&probe->rows, lane.in, sizeof lane.in);
        test->expect(&lane, (uint32_t *)record->out.words.data + row * test->outs);
    }
    for (uint32_t word = 0; word < lds_words; word++)
        ((uint32_t *)record->lds.words.data)[word] = test->expect_lds(word);
    return !probe->rows.failed;
}

static bool make_expected(const struct test_case *test, const struct target_id *target,
                          unsigned wave, cop_record *record, cop_message *error) {
    cop_probe *const probe = &record->probe;
    probe->target = *target;
    probe->settings.value[SETTING_WAVE] = (int32_t)wave;
    probe->extras[EXTRA_OUTS] = record->columns = test->outs;
    record->has_out = true;
    for (size_t i = 0; i < COUNT_OF(test->settings) && test->settings[i][0]; i++)
        if (cop_probe_set(probe, test->settings[i][0], test->settings[i][1], error) != COP_OK)
            return false;
    write_body(target->target, test->body, &probe->body);
    buffer_printf(&record->texts[TEXT_ID], "%s-wave%u", test->name, wave);
    return (add_rows(test, wave, record) && !probe->body.failed &&
            !record->texts[TEXT_ID].failed) ||
           out_of_memory(error);
}

static bool make_trials(const struct target_id *target, struct trials *trials, cop_message *error) {
    trials->items = calloc(2 * test_case_count, sizeof *trials->items);
    if (!trials->items)
        return out_of_memory(error);
    for (unsigned wave = 32; wave <= 64; wave *= 2) {
        if (!target_in(target->target, wave == 32 ? WITH_WAVE32 : WITH_WAVE64))
            continue;
        for (size_t i = 0; i < test_case_count; i++) {
            struct trial *const trial = &trials->items[trials->count++];
            record_init(&trial->expected);
            record_init(&trial->result);
            if (!make_expected(&test_cases[i], target, wave, &trial->expected, error))
                return false;
        }
    }
    return true;
}

static bool passes(struct trial *trial) {
    const cop_message *const error = cop_record_error(&trial->result);
    struct comparison comparison;
    const struct difference *const first = &comparison.first[0];
    char place[48];
    char found[16] = "";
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
    put_value(found, (cop_values){&first->words[1], &first->undefined[1], 1}, 0);
    snprintf(trial->failure, sizeof trial->failure, "%s is %s, not %08x; %zu of %zu values differ",
             place, found, first->words[0], (size_t)comparison.differing,
             (size_t)comparison.compared);
    return false;
}

static bool run_trials(cop_runner *runner, struct trials *trials, cop_message *error) {
    const cop_probe *probes[BATCH_JOBS];
    cop_record *results[BATCH_JOBS];
    for (size_t first = 0; first < trials->count; first += BATCH_JOBS) {
        const size_t count = MIN(trials->count - first, BATCH_JOBS);
        for (size_t i = 0; i < count; i++) {
            probes[i] = &trials->items[first + i].expected.probe;
            results[i] = &trials->items[first + i].result;
        }
        cop_run_many(runner, probes, results, count);
    }
    for (struct trial *trial = trials->items; trial < trials->items + trials->count; trial++) {
        const struct buffer *const id = &trial->expected.texts[TEXT_ID];
        const cop_status status = trial->result.error.status;
        /* These say nothing of the GPU. */
        if (status == COP_REFUSED || status == COP_UNAVAILABLE || status == COP_NO_MEMORY) {
            *error = trial->result.error;
            return false;
        }
        if (!buffer_assign(&trial->result.texts[TEXT_ID], id->data, id->size))
            return out_of_memory(error);
        trials->failed += !passes(trial);
    }
    return true;
}

static bool write_records(const struct trials *trials, const char *path, cop_message *error) {
    struct buffer lines = {0};
    bool ok = true;
    for (size_t i = 0; i < trials->count && ok; i++) {
        const char *json;
        size_t length;
        ok = cop_record_format(&trials->items[i].result, &json, &length, error) == COP_OK;
        if (ok)
            buffer_append(&lines, json, length);
    }
    ok = ok && (!lines.failed || out_of_memory(error)) &&
         file_replace(path, lines.data, lines.size, error);
    buffer_free(&lines);
    return ok;
}

static void print_table(const struct trials *trials, const char *target, FILE *stream) {
    const cop_record *const first = &trials->items[0].result;
    const char *const override = buffer_text(&first->texts[TEXT_GFX_OVERRIDE]);
    if (cop_record_text(first, "device"))
        fprintf(stream, "Self-test for %s on %s, through %s (%s)\n", target,
                cop_record_text(first, "device"), cop_record_text(first, "backend"),
                cop_record_text(first, "runtime"));
    else
        fprintf(stream, "Self-test for %s on the model, which tests cop and no GPU\n", target);
    if (*override)
        fprintf(stream, "HSA_OVERRIDE_GFX_VERSION is %s, so the GPU may be another\n", override);
    for (const struct trial *trial = trials->items; trial < trials->items + trials->count; trial++)
        if (*trial->failure)
            fprintf(stream, "FAIL %s: %s\n", cop_record_text(&trial->result, "id"), trial->failure);
    fprintf(stream, "%zu passed, %zu failed\n", trials->count - trials->failed, trials->failed);
}

static enum exit_status print_as_json(const struct trials *trials, const char *target) {
    static const char *const origins[] = {"backend", "device", "runtime"};
    const cop_record *const first = &trials->items[0].result;
    struct buffer out = {0};
    json_open_object(&out, NULL);
    json_add_string(&out, "target", target);
    for (size_t i = 0; i < COUNT_OF(origins); i++)
        if (cop_record_text(first, origins[i]))
            json_add_string(&out, origins[i], cop_record_text(first, origins[i]));
    json_add_unsigned(&out, "passed", trials->count - trials->failed);
    json_add_unsigned(&out, "failed", trials->failed);
    json_open_array(&out, "failures");
    for (const struct trial *trial = trials->items; trial < trials->items + trials->count;
         trial++) {
        if (!*trial->failure)
            continue;
        json_open_object(&out, NULL);
        json_add_string(&out, "id", cop_record_text(&trial->result, "id"));
        json_add_string(&out, "message", trial->failure);
        json_close_object(&out);
    }
    json_close_array(&out);
    json_close_object(&out);
    return print_json(&out);
}

static enum exit_status test_on(const struct arguments *arguments, cop_runner *runner,
                                struct target_id *target, bool json, struct trials *trials) {
    const char *const path = argument(arguments, "output");
    struct placement placement;
    char name[TARGET_ID_SIZE];
    cop_message error;
    if (!runner_place(runner, target, &placement, &error) || !make_trials(target, trials, &error) ||
        !run_trials(runner, trials, &error) || (path && !write_records(trials, path, &error)))
        return report_error(NULL, &error);
    announce_backend(arguments, &trials->items[0].result, true);
    target_id_format(target, name);
    if (!json)
        print_table(trials, name, path && is_standard_stream(path) ? stderr : stdout);
    const enum exit_status status = json ? print_as_json(trials, name) : EXIT_DONE;
    return status ? status : trials->failed ? EXIT_DIFFERENT : EXIT_DONE;
}

enum exit_status self_test(const struct arguments *arguments, bool json) {
    const char *const name = argument(arguments, "target");
    const char *const path = argument(arguments, "output");
    struct target_id target = {0};
    struct trials trials = {0};
    cop_runner *runner;
    cop_message error;
    if (json && path && is_standard_stream(path))
        return usage_error(arguments, "the records and the JSON summary cannot both go to standard "
                                      "output\nname a file with -o");
    if (name && !target_id_parse(name, &target, &error))
        return report_error(NULL, &error);
    enum exit_status status = open_runner(arguments, &runner);
    status = status ? status : test_on(arguments, runner, &target, json, &trials);
    cop_runner_close(runner);
    for (size_t i = 0; i < trials.count; i++) {
        record_release(&trials.items[i].expected);
        record_release(&trials.items[i].result);
    }
    free(trials.items);
    return status;
}
