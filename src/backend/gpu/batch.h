/* Runs jobs from one module, together where that is safe, and finds those that fault or hang. */
#ifndef BACKEND_GPU_BATCH_H
#define BACKEND_GPU_BATCH_H

#include "backend/gpu/module.h"
#include "backend/gpu/worker.h"

struct batcher {
    struct worker worker;
    struct gpu_survey survey; /* the first worker's */
    cop_message halt;         /* unless its status is COP_OK, why no further job can run */
    const atomic_int *stop;   /* the backend's */

    uint32_t device;
    struct module module;
    bool is_loaded; /* the module, in the present worker */
    bool is_fresh;  /* the present worker has been given nothing yet */
    struct buffer input;
    struct buffer output;
};

/* Takes at most BATCH_JOBS. If there are several, they are cop's own probes for one target. */
void batcher_run(struct batcher *batcher, uint32_t device, struct job *const *jobs, size_t count);
void batcher_release(struct batcher *batcher);

#endif
