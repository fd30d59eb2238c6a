#include "backend/gpu_backend.h"
#include "backend/runner.h"
#include "cli/commands/self_test.h"
#include "cli/options/backend_options.h"
#include "cli/output/print.h"

#include <stdlib.h>

struct backend_report {
    enum backend_kind kind;
    struct gpu_survey survey;
    cop_message problem; /* whose status is COP_OK if the backend works */
};

/* What changes the GPUs that a runtime shows. */
static const char *const variables[] = {"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES",
                                        "CUDA_VISIBLE_DEVICES", "HSA_OVERRIDE_GFX_VERSION"};

/* NULL if cop can patch for the GPU. */
static const char *device_problem(const struct device *device) {
    if (!device->target.target)
        return "cop has no blob for this GPU; 'cop targets' lists those it has";
    return blob_find(device->target.target)
               ? NULL
               : "this build has no blob for this GPU; build cop with it in COP_TARGETS";
}

static void print_backend(const struct backend_report *found) {
    const struct gpu_survey *const survey = &found->survey;
    if (found->kind == BACKEND_MODEL) {
        puts("model: ready; it predicts for every target, and measures nothing");
        return;
    }
    printf("%s: %s\n", backend_names[found->kind],
           found->problem.status ? "not available" : "ready");
    if (*survey->library)
        printf("  library  %s\n  version  %s\n", survey->library, survey->runtime);
    for (size_t i = 0; i < survey->device_count; i++) {
        const struct device *const device = &survey->devices[i];
        printf("  GPU %-4zu %s, %s, %u bytes of LDS\n", i, device->architecture, device->name,
               device->max_lds);
        if (device_problem(device))
            printf("           %s\n", device_problem(device));
    }
    if (found->problem.status)
        printf("  problem  %s\n", found->problem.text);
    if (found->problem.status && *found->problem.remedy)
        printf("  help     %s\n", found->problem.remedy);
}

static void print_table(const struct backend_report *reports, size_t count) {
    for (size_t i = 0; i < count; i++)
        print_backend(&reports[i]);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (getenv(variables[i]))
            printf("%s is '%s'\n", variables[i], getenv(variables[i]));
}

static void add_unless_empty(struct buffer *out, const char *key, const char *text) {
    json_add_string(out, key, text && *text ? text : NULL);
}

static void add_backend(struct buffer *out, const struct backend_report *found) {
    const struct gpu_survey *const survey = &found->survey;
    const bool works = found->problem.status == COP_OK;
    json_open_object(out, NULL);
    json_add_string(out, "name", backend_names[found->kind]);
    json_add_bool(out, "available", works);
    add_unless_empty(out, "library", survey->library);
    add_unless_empty(out, "version", survey->runtime);
    json_open_array(out, "devices");
    for (size_t i = 0; i < survey->device_count; i++) {
        const struct device *const device = &survey->devices[i];
        json_open_object(out, NULL);
        json_add_unsigned(out, "index", i);
        add_unless_empty(out, "name", device->name);
        add_unless_empty(out, "target", device->architecture);
        json_add_unsigned(out, "max_lds", device->max_lds);
        add_unless_empty(out, "problem", device_problem(device));
        json_close_object(out);
    }
    json_close_array(out);
    add_unless_empty(out, "problem", works ? NULL : found->problem.text);
    add_unless_empty(out, "remedy", works ? NULL : found->problem.remedy);
    json_close_object(out);
}

static enum exit_status print_as_json(const struct backend_report *reports, size_t count) {
    struct buffer out = {0};
    json_open_object(&out, NULL);
    json_add_string(&out, "version", cop_version());
    json_open_array(&out, "backends");
    for (size_t i = 0; i < count; i++)
        add_backend(&out, &reports[i]);
    json_close_array(&out);
    json_open_object(&out, "environment");
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (getenv(variables[i]))
            add_unless_empty(&out, variables[i], getenv(variables[i]));
    json_close_object(&out);
    json_close_object(&out);
    return print_json(&out);
}

static enum exit_status examine(const struct arguments *arguments, bool json) {
    static const char *const choices[] = {"auto", "hsa", "hip", "model", NULL};
    struct backend_report reports[BACKEND_COUNT] = {0};
    cop_run_options options;
    size_t count = 0;
    size_t choice;
    if (!argument_choice(arguments, "backend", choices, &choice) ||
        load_run_options(arguments, &options))
        return EXIT_BAD_INPUT;
    for (enum backend_kind kind = 0; kind < BACKEND_COUNT; kind++) {
        if (choice && strcmp(choices[choice], backend_names[kind]) != 0)
            continue;
        struct backend_report *const found = &reports[count++];
        found->kind = kind;
        if (kind != BACKEND_MODEL)
            gpu_survey(kind, options.timeout > 0 ? options.timeout : (double)DEFAULT_TIMEOUT,
                       &found->survey, &found->problem);
    }
    if (!json)
        print_table(reports, count);
    const enum exit_status status = json ? print_as_json(reports, count) : EXIT_DONE;
    return status ? status : choice && reports[0].problem.status ? EXIT_BACKEND : EXIT_DONE;
}

static enum exit_status run(const struct arguments *arguments) {
    static const char *const for_self_test[] = {"target", "output", "device", NULL};
    bool json;
    if (!argument_wants_json(arguments, &json))
        return EXIT_BAD_INPUT;
    if (argument(arguments, "self-test"))
        return self_test(arguments, json);
    const char *const misplaced = argument_first_of(arguments, for_self_test);
    if (misplaced)
        return usage_error(arguments, "--%s is for the self-test\nadd --self-test", misplaced);
    return examine(arguments, json);
}

static const struct option_group self_test_options = {
    "Self-test",
    (const struct option_doc[]){{"self-test", NULL, "run the built-in probes, and check them"},
                                {"target", "GPU", "for this target (the GPU's, else gfx1100)"},
                                {"output", "FILE", "write their records"},
                                {0}}};

const struct command doctor_command = {
    .name = "doctor",
    .summary = "say what this machine can run, or test it",
    .usage = "doctor [--backend NAME] [--format json]\n"
             "doctor --self-test [-o FILE] [OPTION]...",
    .description = "Shows each backend's library, version and GPUs, or what it is missing. The\n"
                   "status is 3 if --backend names one that cannot run, and 1 if a probe of the\n"
                   "self-test fails. COP_HSA_LIBRARY and COP_HIP_LIBRARY name other libraries.",
    .groups = {&self_test_options, &backend_options, &table_or_json_options},
    .examples = "cop doctor\n"
                "# Test the GPU, or else the model, and keep the records\n"
                "cop doctor --self-test -o results.jsonl",
    .run = run,
};
