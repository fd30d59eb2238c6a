#include "sweep/runner_pool.h"

#include "base/hash.h"
#include "sweep/footprint.h"

bool pool_add_devices(struct runner_pool *pool, const char *list) {
    struct value_list values = {0};
    char room[NUMBER_TEXT_SIZE];
    cop_message unused;
    bool ok = values_parse(&values, text_of(list), 0, &unused);
    for (uint64_t i = 0, number; ok && i < values.count; i++) {
        ok = text_to_unsigned(values_at(&values, i, room).text, &number) && number <= UINT16_MAX &&
             pool->device_count < MAX_DEVICES;
        for (size_t j = 0; ok && j < pool->device_count; j++)
            ok = pool->devices[j] != number;
        if (ok)
            pool->devices[pool->device_count++] = (uint32_t)number;
    }
    values_free(&values);
    return ok;
}

/* Opens runners until there are `count`, for the listed devices in turn. */
static bool grow(struct runner_pool *pool, size_t count, const char *backend, cop_message *error) {
    cop_run_options options = pool->options;
    options.backend = backend;
    for (; pool->count < count; pool->count++) {
        options.has_device = pool->count < pool->device_count;
        options.device = options.has_device ? pool->devices[pool->count] : 0;
        if (cop_runner_open(&options, &pool->runners[pool->count], error) != COP_OK)
            return false;
    }
    return true;
}

void pool_close(struct runner_pool *pool) {
    while (pool->count)
        cop_runner_close(pool->runners[--pool->count]);
    pool->gpu_count = 0;
}

bool pool_choose_target(struct runner_pool *pool, struct plan *plan, bool *is_of_gpu,
                        cop_message *error) {
    struct placement placement;
    if (!grow(pool, 1, pool->options.backend, error) ||
        !runner_place(pool->runners[0], &plan->base.target, &placement, error))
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

size_t pool_threads(const struct runner_pool *pool, const struct plan *plan, struct stretch todo) {
    const size_t affordable = BATCH_MEMORY / largest_footprint(plan, thread_footprint);
    return MAX(MIN(MIN(pool->jobs, todo.count), affordable), 1);
}

static const struct target *target_at(struct placement placement) {
    return placement.backend->devices[placement.device].target.target;
}

/* Any runner may get any probe, so the devices must be able to stand in for each other. With a
 * swept target, any probe may be one for the GPU. */
static bool find_gpus(struct runner_pool *pool, const struct plan *plan, cop_message *error) {
    for (size_t i = 0; i < pool->count; i++) {
        struct target_id target = plan->base.target;
        if (!runner_place(pool->runners[i], &target, &pool->gpus[i], error))
            return false;
        if (target_at(pool->gpus[i]) != target_at(pool->gpus[0]))
            return refuse(error, "the GPUs of --device are not all of one target\nrun a sweep for "
                                 "each kind; 'cop doctor' lists them");
    }
    pool->gpu_count = pool->gpus[0].backend->kind == BACKEND_MODEL ? 0 : pool->count;
    return true;
}

bool pool_open(struct runner_pool *pool, const struct plan *plan, struct stretch todo,
               cop_message *error) {
    if (!grow(pool, MAX(pool->device_count, 1), pool->options.backend, error) ||
        !find_gpus(pool, plan, error))
        return false;
    const char *const backend = backend_names[pool->gpus[0].backend->kind];
    pool->context = hash_bytes(0, backend, strlen(backend));
    if (pool->gpu_count) {
        const size_t affordable =
            BATCH_MEMORY / pool->gpu_count / largest_footprint(plan, batched_footprint);
        pool->batch = MAX(MIN(affordable, BATCH_JOBS), 1);
        return true;
    }
    /* On the model the timeout is a count of instructions, and so part of the question. */
    pool->context = hash_bytes(pool->context, &pool->options.timeout, sizeof pool->options.timeout);
    pool->batch = 1;
    pool_close(pool);
    return grow(pool, pool_threads(pool, plan, todo), "model", error);
}
