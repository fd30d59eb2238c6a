#include "cli/commands/self_test.h"

#include "base/file.h"
#include "cli/options/backend_options.h"
#include "cli/output/print.h"
#include "conform/self_test.h"

static void print_table(const struct self_test *test, const char *target, FILE *stream) {
    const cop_record *const first = &test->checks[0].result;
    const char *const override = buffer_text(&first->texts[TEXT_GFX_OVERRIDE]);
    if (cop_record_text(first, "device"))
        fprintf(stream, "Self-test for %s on %s, through %s (%s)\n", target,
                cop_record_text(first, "device"), cop_record_text(first, "backend"),
                cop_record_text(first, "runtime"));
    else
        fprintf(stream, "Self-test for %s on the model, which tests cop and no GPU\n", target);
    if (*override)
        fprintf(stream, "HSA_OVERRIDE_GFX_VERSION is %s, so the GPU may be another\n", override);
    for (const struct self_check *check = test->checks; check < test->checks + test->count; check++)
        if (*check->failure)
            fprintf(stream, "FAIL %s: %s\n", cop_record_text(&check->result, "id"), check->failure);
    fprintf(stream, "%zu passed, %zu failed\n", test->count - test->failed, test->failed);
}

static enum exit_status print_as_json(const struct self_test *test, const char *target) {
    static const char *const origins[] = {"backend", "device", "runtime"};
    const cop_record *const first = &test->checks[0].result;
    struct buffer out = {0};
    json_open_object(&out, NULL);
    json_add_string(&out, "target", target);
    for (size_t i = 0; i < COUNT_OF(origins); i++)
        if (cop_record_text(first, origins[i]))
            json_add_string(&out, origins[i], cop_record_text(first, origins[i]));
    json_add_unsigned(&out, "passed", test->count - test->failed);
    json_add_unsigned(&out, "failed", test->failed);
    json_open_array(&out, "failures");
    for (const struct self_check *check = test->checks; check < test->checks + test->count;
         check++) {
        if (!*check->failure)
            continue;
        json_open_object(&out, NULL);
        json_add_string(&out, "id", cop_record_text(&check->result, "id"));
        json_add_string(&out, "message", check->failure);
        json_close_object(&out);
    }
    json_close_array(&out);
    json_close_object(&out);
    return print_json(&out);
}

static enum exit_status test_on(const struct arguments *arguments, cop_runner *runner,
                                struct target_id *target, bool json, struct self_test *test) {
    const char *const path = argument(arguments, "output");
    char name[TARGET_ID_SIZE];
    cop_message error;
    if (!self_test_run(test, runner, target, &error) ||
        (path && !self_test_write(test, path, &error)))
        return report_error(NULL, &error);
    announce_backend(arguments, &test->checks[0].result, true);
    target_id_format(target, name);
    if (!json)
        print_table(test, name, path && is_standard_stream(path) ? stderr : stdout);
    const enum exit_status status = json ? print_as_json(test, name) : EXIT_DONE;
    return status ? status : test->failed ? EXIT_DIFFERENT : EXIT_DONE;
}

enum exit_status self_test(const struct arguments *arguments, bool json) {
    const char *const name = argument(arguments, "target");
    const char *const path = argument(arguments, "output");
    struct target_id target = {0};
    struct self_test test = {0};
    cop_runner *runner;
    cop_message error;
    if (json && path && is_standard_stream(path))
        return usage_error(arguments, "the records and the JSON summary cannot both go to standard "
                                      "output\nname a file with -o");
    if (name && !target_id_parse(name, &target, &error))
        return report_error(NULL, &error);
    enum exit_status status = open_runner(arguments, &runner);
    status = status ? status : test_on(arguments, runner, &target, json, &test);
    cop_runner_close(runner);
    self_test_release(&test);
    return status;
}
