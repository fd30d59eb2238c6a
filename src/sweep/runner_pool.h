/* The runners of a sweep: one for each GPU, or for each thread on the model. */
#ifndef SWEEP_RUNNER_POOL_H
#define SWEEP_RUNNER_POOL_H

#include "backend/runner.h"
#include "sweep/plan.h"

enum { LIMIT_JOBS = 1024 };

struct runner_pool {
    /* The caller fills these, and leaves the rest zero. */
    cop_run_options options; /* but for the device */
    uint32_t devices[MAX_DEVICES];
    size_t device_count; /* 0 for the first GPU of the target */
    size_t jobs;         /* the most threads */

    cop_runner *runners[LIMIT_JOBS];
    size_t count;
    size_t batch;
    uint64_t context; /* a hash of what else decides the results: the backend, and its timeout */
    struct placement gpus[MAX_DEVICES];
    size_t gpu_count; /* 0 on the model */
};

/* Adds a list such as "0,1" or "0..3". False if it is not one, or names a GPU twice. */
bool pool_add_devices(struct runner_pool *pool, const char *list);

/* Gives a plan that has no target the GPU's, or the default. */
bool pool_choose_target(struct runner_pool *pool, struct plan *plan, bool *is_of_gpu,
                        cop_message *error);

/* The threads that `jobs` and the memory allow for these combinations. */
size_t pool_threads(const struct runner_pool *pool, const struct plan *plan, struct stretch todo);

bool pool_open(struct runner_pool *pool, const struct plan *plan, struct stretch todo,
               cop_message *error);
void pool_close(struct runner_pool *pool);

#endif
