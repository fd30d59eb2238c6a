#include "sweep/crew.h"

#include "base/hash.h"
#include "sweep/footprint.h"

bool crew_add_devices(struct crew *crew, const char *list) {
    struct value_list values = {0};
    char room[NUMBER_TEXT_SIZE];
    cop_message unused;
    bool ok = values_parse(&values, text_of(list), 0, &unused);
    for (uint64_t i = 0, number; ok && i < values.count; i++) {
        ok = text_to_unsigned(values_at(&values, i, room).text, &number) && number <= UINT16_MAX &&
             crew->device_count < MAX_DEVICES;
        for (size_t j = 0; ok && j < crew->device_count; j++)
            ok = crew->devices[j] != number;
        if (ok)
            crew->devices[crew->device_count++] = (uint32_t)number;
    }
    values_free(&values);
    return ok;
}

/* Opens runners until there are `count`, for the listed devices in turn. */
static bool grow(struct crew *crew, size_t count, const char *backend, cop_message *error) {
    cop_run_options options = crew->options;
    options.backend = backend;
    for (; crew->count < count; crew->count++) {
        options.has_device = crew->count < crew->device_count;
        options.device = options.has_device ? crew->devices[crew->count] : 0;
        if (cop_runner_open(&options, &crew->runners[crew->count], error) != COP_OK)
            return false;
    }
    return true;
}

void crew_close(struct crew *crew) {
    while (crew->count)
        cop_runner_close(crew->runners[--crew->count]);
    crew->gpu_count = 0;
}

bool crew_choose_target(struct crew *crew, struct plan *plan, bool *is_of_gpu, cop_message *error) {
    struct placement placement;
    if (!grow(crew, 1, crew->options.backend, error) ||
        !runner_place(crew->runners[0], &plan->base.target, &placement, error))
        return false;
    *is_of_gpu = placement.backend->kind != BACKEND_MODEL;
    return true;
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

size_t crew_threads(const struct crew *crew, const struct plan *plan, struct stretch todo) {
    const size_t affordable = BATCH_MEMORY / largest_footprint(plan, thread_footprint);
    return MAX(MIN(MIN(crew->jobs, todo.count), affordable), 1);
}

static const struct target *target_at(struct placement placement) {
    return placement.backend->devices[placement.device].target.target;
}

/* Any runner may get any probe, so the devices must be able to stand in for each other. With a
 * swept target, any probe may be one for the GPU. */
static bool find_gpus(struct crew *crew, const struct plan *plan, cop_message *error) {
    for (size_t i = 0; i < crew->count; i++) {
        struct target_id target = plan->base.target;
        if (!runner_place(crew->runners[i], &target, &crew->gpus[i], error))
            return false;
        if (target_at(crew->gpus[i]) != target_at(crew->gpus[0]))
            return refuse(error, "the GPUs of --device are not all of one target\nrun a sweep for "
                                 "each kind; 'cop doctor' lists them");
    }
    crew->gpu_count = crew->gpus[0].backend->kind == BACKEND_MODEL ? 0 : crew->count;
    return true;
}

bool crew_open(struct crew *crew, const struct plan *plan, struct stretch todo,
               cop_message *error) {
    if (!grow(crew, MAX(crew->device_count, 1), crew->options.backend, error) ||
        !find_gpus(crew, plan, error))
        return false;
    const char *const backend = backend_names[crew->gpus[0].backend->kind];
    crew->context = hash_bytes(0, backend, strlen(backend));
    if (crew->gpu_count) {
        const size_t affordable =
            BATCH_MEMORY / crew->gpu_count / largest_footprint(plan, batched_footprint);
        crew->batch = MAX(MIN(affordable, BATCH_JOBS), 1);
        return true;
    }
    /* On the model the timeout is a count of instructions, and so part of the question. */
    crew->context = hash_bytes(crew->context, &crew->options.timeout, sizeof crew->options.timeout);
    crew->batch = 1;
    crew_close(crew);
    return grow(crew, crew_threads(crew, plan, todo), "model", error);
}
