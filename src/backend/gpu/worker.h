/* A runtime in a process of its own, where it may abort or hang. Any failure ends that process,
 * because a runtime's state is then unknown. */
#ifndef BACKEND_GPU_WORKER_H
#define BACKEND_GPU_WORKER_H

#include "backend/gpu/driver.h"
#include "backend/gpu/process.h"

/* What starting, loading and copying may take beyond a launch's timeout. */
enum { WORKER_GRACE_SECONDS = 20 };

struct worker {
    const struct driver *driver;
    double timeout; /* for a call of worker_launch */
    double grace;
    struct process process;
    bool was_interrupted; /* the last failure was a signal such as Ctrl-C, and no probe's doing */
};

static inline bool worker_is_running(const struct worker *worker) {
    return worker->process.id != 0;
}

/* Also after a failure, the survey holds what was found. */
bool worker_start(struct worker *worker, struct gpu_survey *survey, cop_message *error);

/* As the driver's functions. `names` has each kernel's name and symbol, terminated. */
bool worker_load(struct worker *worker, uint32_t device, const struct buffer *image,
                 const struct buffer *names, cop_message *error);
bool worker_put(struct worker *worker, const struct buffer *input, const struct buffer *output,
                bool is_coarse, cop_message *error);
bool worker_launch(struct worker *worker, const struct launch *launches, size_t count,
                   cop_message *error);
bool worker_get(struct worker *worker, struct buffer *output, cop_message *error);

#endif
