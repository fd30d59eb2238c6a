#include "cli/options/sweep_runners.h"

#include "base/parallel.h"
#include "cli/options/backend_options.h"

enum exit_status load_jobs(const struct arguments *arguments, struct runner_pool *pool) {
    uint64_t jobs = MIN(parallel_cores(), LIMIT_JOBS);
    const bool ok = argument_number(arguments, "jobs", 1, LIMIT_JOBS, &jobs);
    pool->jobs = jobs;
    return ok ? EXIT_DONE : EXIT_BAD_INPUT;
}

static enum exit_status load_backend(const struct arguments *arguments, struct runner_pool *pool) {
    size_t place = 0;
    pool->device_count = 0;
    for (const char *given; (given = argument_next(arguments, "device", &place));)
        if (!pool_add_devices(pool, given))
            return usage_error(arguments,
                               "--device cannot be '%.64s'\nname each GPU once, like 0 or 0,1 or "
                               "0..3; 'cop doctor' lists them",
                               given);
    return load_run_options(arguments, &pool->options);
}

enum exit_status settle_target(const struct arguments *arguments, struct runner_pool *pool,
                               struct plan *plan) {
    cop_message error;
    bool is_of_gpu;
    if (plan->target || plan->base.target.target)
        return EXIT_DONE;
    if (load_backend(arguments, pool))
        return EXIT_BAD_INPUT;
    if (!pool_choose_target(pool, plan, &is_of_gpu, &error))
        return report_error(NULL, &error);
    announce_target(cop_probe_target(&plan->base), is_of_gpu);
    return EXIT_DONE;
}

void describe_gpus(const struct runner_pool *pool, struct buffer *out) {
    const struct placement *const gpus = pool->gpus;
    for (size_t i = 0; i < pool->gpu_count; i++)
        buffer_printf(out, "%s%s", i ? " and " : "", gpus[i].backend->devices[gpus[i].device].name);
    buffer_printf(out, " (%s), through %s", gpus->backend->devices[gpus->device].architecture,
                  backend_names[gpus->backend->kind]);
}

static enum exit_status announce(const struct runner_pool *pool, const struct plan *plan) {
    struct buffer gpus = {0};
    if (!pool->gpu_count) {
        announce_model(plan->target ? NULL : cop_probe_target(&plan->base));
        return EXIT_DONE;
    }
    describe_gpus(pool, &gpus);
    const bool ok = !gpus.failed;
    if (ok)
        notice("running on %s%s", buffer_text(&gpus),
               plan->target ? "; a target without a GPU here runs on the model" : "");
    buffer_free(&gpus);
    return ok ? EXIT_DONE : report_out_of_memory();
}

enum exit_status open_runners(const struct arguments *arguments, struct runner_pool *pool,
                              const struct plan *plan, struct stretch todo) {
    cop_message error;
    if (load_backend(arguments, pool))
        return EXIT_BAD_INPUT;
    if (!pool_open(pool, plan, todo, &error))
        return report_error(NULL, &error);
    if (!pool->gpu_count)
        argument_drop(arguments, "device", "on the model");
    else if (!argument_peek(arguments, "emit"))
        argument_drop(arguments, "jobs", "on a GPU");
    return text_is(text_of(pool->options.backend), "auto") ? announce(pool, plan) : EXIT_DONE;
}
