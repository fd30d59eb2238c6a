/* The inside of a runner: it picks a backend for each probe, and batches those that go to GPUs. */
#ifndef BACKEND_RUNNER_H
#define BACKEND_RUNNER_H

#include "backend/backend.h"

#include <cop/run.h>

enum { DEFAULT_TIMEOUT = 10 }; /* seconds */

/* Where a probe runs. */
struct placement {
    struct backend *backend;
    uint32_t device;
};

/* Finds the place for a target. If `target->target` is NULL, it becomes that of the GPU, or gfx1100
 * on the model. */
bool runner_place(cop_runner *runner, struct target_id *target, struct placement *placement,
                  cop_message *error);

/* Once `*stop` is not 0, jobs on the model, and those that still wait for a GPU, fail with
 * COP_UNAVAILABLE. */
void runner_stop_on(cop_runner *runner, const atomic_int *stop);

#endif
