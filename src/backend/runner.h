/* The inside of a runner: it picks a backend for each probe, and batches those that go to GPUs. */
#ifndef BACKEND_RUNNER_H
#define BACKEND_RUNNER_H

#include "backend/backend.h"

#include <cop/patch.h>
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

/* The target of the runner's GPU; for a runner on the model, that of the machine's first. */
bool runner_native_target(cop_runner *runner, struct target_id *target, cop_message *error);

/* As cop_run, for a probe that this patcher has just patched. */
cop_status runner_run_patched(cop_runner *runner, cop_patcher *patcher, const cop_probe *probe,
                              cop_record *result);

/* Once `*stop` is not 0, jobs on the model, and those that still wait for a GPU, fail with
 * COP_UNAVAILABLE. */
void runner_stop_on(cop_runner *runner, const atomic_int *stop);

#endif
