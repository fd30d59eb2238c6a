#include "cli/options/crew_options.h"

#include "base/parallel.h"
#include "cli/options/probe_options.h"

enum exit_status load_jobs(const struct arguments *arguments, struct crew *crew) {
    uint64_t jobs = MIN(parallel_cores(), LIMIT_JOBS);
    const bool ok = argument_number(arguments, "jobs", 1, LIMIT_JOBS, &jobs);
    crew->jobs = jobs;
    return ok ? EXIT_DONE : EXIT_BAD_INPUT;
}

static enum exit_status load_backend(const struct arguments *arguments, struct crew *crew) {
    size_t place = 0;
    crew->device_count = 0;
    for (const char *given; (given = argument_next(arguments, "device", &place));)
        if (!crew_add_devices(crew, given))
            return usage_error(arguments,
                               "--device cannot be '%.64s'\nname each GPU once, like 0 or 0,1 or "
                               "0..3; 'cop doctor' lists them",
                               given);
    return load_run_options(arguments, &crew->options);
}

enum exit_status settle_target(const struct arguments *arguments, struct crew *crew,
                               struct plan *plan) {
    cop_message error;
    bool is_of_gpu;
    if (plan->target || plan->base.target.target)
        return EXIT_DONE;
    if (load_backend(arguments, crew))
        return EXIT_BAD_INPUT;
    if (!crew_choose_target(crew, plan, &is_of_gpu, &error))
        return report_error(NULL, &error);
    notice("no --target is given, so it is %s%s", cop_probe_target(&plan->base),
           is_of_gpu ? ", the GPU's" : "");
    return EXIT_DONE;
}

void describe_gpus(const struct crew *crew, struct buffer *out) {
    const struct placement *const gpus = crew->gpus;
    for (size_t i = 0; i < crew->gpu_count; i++)
        buffer_printf(out, "%s%s", i ? " and " : "", gpus[i].backend->devices[gpus[i].device].name);
    buffer_printf(out, " (%s), through %s", gpus->backend->devices[gpus->device].architecture,
                  backend_names[gpus->backend->kind]);
}

static enum exit_status announce(const struct crew *crew, const struct plan *plan) {
    struct buffer gpus = {0};
    if (!crew->gpu_count) {
        notice("found no %s%sGPU, so this runs on the model; 'cop doctor' says more",
               plan->target ? "" : cop_probe_target(&plan->base), plan->target ? "" : " ");
        return EXIT_DONE;
    }
    describe_gpus(crew, &gpus);
    const bool ok = !gpus.failed;
    if (ok)
        notice("running on %s%s", buffer_text(&gpus),
               plan->target ? "; a target without a GPU here runs on the model" : "");
    buffer_free(&gpus);
    return ok ? EXIT_DONE : report_out_of_memory();
}

enum exit_status open_crew(const struct arguments *arguments, struct crew *crew,
                           const struct plan *plan, struct stretch todo) {
    cop_message error;
    if (load_backend(arguments, crew))
        return EXIT_BAD_INPUT;
    if (!crew_open(crew, plan, todo, &error))
        return report_error(NULL, &error);
    if (!crew->gpu_count)
        argument_drop(arguments, "device", "on the model");
    else if (!argument_peek(arguments, "emit"))
        argument_drop(arguments, "jobs", "on a GPU");
    return text_is(text_of(crew->options.backend), "auto") ? announce(crew, plan) : EXIT_DONE;
}
