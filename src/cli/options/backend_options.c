#include "cli/options/backend_options.h"

#include "base/number.h"

#include <stdlib.h>

const struct option_group backend_options = {
    "Backend",
    (const struct option_doc[]){
        {"backend", "NAME", "auto, model, hip or hsa (COP_BACKEND, else auto)"},
        {"device", "N", "which GPU, from 0 (the first of the target)"},
        {"timeout", "SECONDS", "how long one launch may take (10)"},
        {0}},
    "it is for probes that run, as with --run, --measure or --self-test"};

static const char *backend_name(const struct arguments *arguments) {
    const char *const given = argument(arguments, "backend");
    const char *const inherited = getenv("COP_BACKEND");
    return given ? given : inherited && *inherited ? inherited : "auto";
}

enum exit_status load_run_options(const struct arguments *arguments, cop_run_options *options) {
    const char *const timeout = argument(arguments, "timeout");
    const char *end = "";
    *options = (cop_run_options){.size = sizeof *options, .backend = backend_name(arguments)};
    if (timeout && !((options->timeout = parse_double(timeout, &end)) > 0 && !*end))
        return usage_error(arguments,
                           "--timeout cannot be '%.64s'\ngive seconds, such as 10 or 0.5", timeout);
    return EXIT_DONE;
}

enum exit_status open_runner(const struct arguments *arguments, cop_runner **runner) {
    cop_run_options options;
    cop_message error;
    uint64_t device = 0;
    *runner = NULL;
    if (load_run_options(arguments, &options) ||
        !argument_number(arguments, "device", 0, UINT16_MAX, &device))
        return EXIT_BAD_INPUT;
    if (text_is(text_of(options.backend), "model"))
        argument_drop(arguments, "device", "on the model");
    options.has_device = argument(arguments, "device") != NULL;
    options.device = (uint32_t)device;
    return cop_runner_open(&options, runner, &error) ? report_error(NULL, &error) : EXIT_DONE;
}

void announce_target(const char *target, bool is_of_gpu) {
    notice("no --target is given, so it is %s%s", target, is_of_gpu ? ", the GPU's" : "");
}

void announce_model(const char *target) {
    notice("found no %s%sGPU, so this runs on the model; 'cop doctor' says more",
           target ? target : "", target ? " " : "");
}

void announce_backend(const struct arguments *arguments, cop_record *record,
                      bool target_was_given) {
    const char *const target = cop_probe_target(cop_record_probe(record));
    const char *const device = cop_record_text(record, "device");
    const char *const backend = cop_record_text(record, "backend");
    if (!target || !backend)
        return;
    if (!target_was_given)
        announce_target(target, device);
    if (!text_is(text_of(backend_name(arguments)), "auto"))
        return;
    if (device)
        notice("running on %s (%s), through %s", device, target, backend);
    else if (strcmp(backend, "model") == 0)
        announce_model(target);
}
