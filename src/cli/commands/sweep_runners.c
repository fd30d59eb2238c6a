#include "cli/commands/sweep_runners.h"

#include "backend/runner.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "sweep/footprint.h"

struct device_list {
    uint32_t numbers[MAX_DEVICES];
    size_t count; /* 0 if --device is not given */
};

static bool add_devices(struct device_list *devices, const char *text) {
    struct value_list list = {0};
    char room[NUMBER_TEXT_SIZE];
    cop_message unused;
    bool ok = values_parse(&list, text_of(text), 0, &unused);
    for (uint64_t i = 0, number; ok && i < list.count; i++) {
        ok = text_to_unsigned(values_at(&list, i, room).text, &number) && number <= UINT16_MAX &&
             devices->count < MAX_DEVICES;
        for (size_t j = 0; ok && j < devices->count; j++)
            ok = devices->numbers[j] != number;
        if (ok)
            devices->numbers[devices->count++] = (uint32_t)number;
    }
    values_free(&list);
    return ok;
}

static enum exit_status load_devices(const struct arguments *arguments,
                                     struct device_list *devices) {
    devices->count = 0;
    size_t place = 0;
    for (const char *given; (given = argument_next(arguments, "device", &place));) {
        if (!add_devices(devices, given))
            return usage_error(arguments,
                               "--device cannot be '%.64s'\nname each GPU once, like 0 or 0,1 or "
                               "0..3; 'cop doctor' lists them",
                               given);
    }
    return EXIT_DONE;
}

/* Opens runners until there are `count`: for the listed devices in turn, or for the model. */
static enum exit_status grow(struct crew *crew, const struct arguments *arguments, size_t count,
                             bool for_model) {
    struct device_list devices;
    cop_run_options options;
    cop_message error;
    if (load_run_options(arguments, &options) || load_devices(arguments, &devices))
        return EXIT_BAD_INPUT;
    options.backend = for_model ? "model" : options.backend;
    for (; crew->count < count; crew->count++) {
        options.has_device = crew->count < devices.count;
        options.device = options.has_device ? devices.numbers[crew->count] : 0;
        if (cop_runner_open(&options, &crew->runners[crew->count], &error) != COP_OK)
            return report_error(NULL, &error);
    }
    return EXIT_DONE;
}

void crew_close(struct crew *crew) {
    while (crew->count)
        cop_runner_close(crew->runners[--crew->count]);
    buffer_free(&crew->gpus);
}

enum exit_status crew_choose_target(struct crew *crew, const struct arguments *arguments,
                                    struct plan *plan) {
    struct placement placement;
    cop_message error;
    if (plan->target || plan->base.target.target)
        return EXIT_DONE;
    const enum exit_status status = grow(crew, arguments, 1, false);
    if (status)
        return status;
    if (!runner_place(crew->runners[0], &plan->base.target, &placement, &error))
        return report_error(NULL, &error);
    notice("no --target is given, so it is %s%s", cop_probe_target(&plan->base),
           placement.backend->kind == BACKEND_MODEL ? "" : ", the GPU's");
    return EXIT_DONE;
}

/* The most that any of a sample of the combinations takes. */
static size_t largest_footprint(const struct plan *plan, size_t (*footprint)(const cop_probe *)) {
    const uint64_t samples = plan->setting_count ? 64 : 1;
    struct buffer members = {0};
    cop_message unused;
    cop_probe probe;
    size_t largest = 1;
    probe_init(&probe);
    for (uint64_t i = 0; i < samples; i++)
        if (plan_expand(plan, plan->size - 1 - hash_mix(i) % plan->size, &probe, &members, &unused))
            largest = MAX(largest, footprint(&probe));
    probe_release(&probe);
    buffer_free(&members);
    return largest;
}

size_t count_threads(const struct arguments *arguments, const struct plan *plan,
                     struct stretch todo) {
    uint64_t jobs = MIN(parallel_cores(), LIMIT_JOBS);
    if (!argument_number(arguments, "jobs", 1, LIMIT_JOBS, &jobs))
        return 0;
    const size_t affordable = BATCH_MEMORY / largest_footprint(plan, thread_footprint);
    return MAX(MIN(MIN(jobs, todo.count), affordable), 1);
}

/* With a swept target, any probe may be one for the GPU. */
static bool place(cop_runner *runner, const struct plan *plan, struct placement *placement,
                  cop_message *error) {
    struct target_id target = plan->base.target;
    return runner_place(runner, &target, placement, error);
}

static void announce(const struct arguments *arguments, const struct plan *plan,
                     struct placement placement) {
    const struct backend *const backend = placement.backend;
    cop_run_options options;
    if (load_run_options(arguments, &options) || !text_is(text_of(options.backend), "auto"))
        return;
    if (backend->kind == BACKEND_MODEL)
        notice("found no %s%sGPU, so this runs on the model; 'cop doctor' says more",
               plan->target ? "" : cop_probe_target(&plan->base), plan->target ? "" : " ");
    else
        notice("running on %s (%s), through %s%s", backend->devices[placement.device].name,
               backend->devices[placement.device].architecture, backend_names[backend->kind],
               plan->target ? "; a target without a GPU here runs on the model" : "");
}

/* Any runner may get any probe, so the devices must be able to stand in for each other. */
static enum exit_status check_devices(struct crew *crew, const struct arguments *arguments,
                                      const struct plan *plan, struct placement *first) {
    cop_message error;
    for (size_t i = 0; i < crew->count; i++) {
        struct placement placement;
        if (!place(crew->runners[i], plan, &placement, &error))
            return report_error(NULL, &error);
        *first = i ? *first : placement;
        if (placement.backend->devices[placement.device].target.target !=
            first->backend->devices[first->device].target.target)
            return usage_error(arguments, "the GPUs of --device are not all of one target\nrun a "
                                          "sweep for each kind; 'cop doctor' lists them");
        if (!i || placement.backend->kind != BACKEND_MODEL)
            announce(arguments, plan, placement);
        if (placement.backend->kind != BACKEND_MODEL)
            buffer_printf(&crew->gpus, "%s%s", i ? " and " : "",
                          placement.backend->devices[placement.device].name);
    }
    return EXIT_DONE;
}

enum exit_status crew_open(struct crew *crew, const struct arguments *arguments,
                           const struct plan *plan, struct stretch todo) {
    const size_t threads = count_threads(arguments, plan, todo);
    struct device_list devices;
    struct placement first = {0};
    cop_run_options options;
    if (!threads || load_devices(arguments, &devices) || load_run_options(arguments, &options))
        return EXIT_BAD_INPUT;
    enum exit_status status = grow(crew, arguments, MAX(devices.count, 1), false);
    status = status ? status : check_devices(crew, arguments, plan, &first);
    if (status || !first.backend)
        return status;
    const char *const backend = backend_names[first.backend->kind];
    crew->context = hash_bytes(0, backend, strlen(backend));
    if (first.backend->kind != BACKEND_MODEL) {
        const size_t affordable =
            BATCH_MEMORY / MAX(devices.count, 1) / largest_footprint(plan, batched_footprint);
        if (!argument_peek(arguments, "emit"))
            argument_drop(arguments, "jobs", "on a GPU");
        buffer_printf(&crew->gpus, " (%s), through %s",
                      first.backend->devices[first.device].architecture, backend);
        crew->batch = MAX(MIN(affordable, BATCH_JOBS), 1);
        return crew->gpus.failed ? report_out_of_memory() : EXIT_DONE;
    }
    /* On the model the timeout is a count of instructions, and so part of the question. */
    crew->context = hash_bytes(crew->context, &options.timeout, sizeof options.timeout);
    crew->batch = 1;
    argument_drop(arguments, "device", "on the model");
    crew_close(crew);
    return grow(crew, arguments, threads, true);
}
