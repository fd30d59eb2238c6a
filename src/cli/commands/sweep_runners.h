/* The runners of a sweep: one for each GPU, or for each thread on the model. Each function prints
 * its own errors. */
#ifndef CLI_SWEEP_RUNNERS_H
#define CLI_SWEEP_RUNNERS_H

#include "cli/options/probe_options.h"
#include "sweep/plan.h"

enum { LIMIT_JOBS = 1024 };

struct crew {
    cop_runner *runners[LIMIT_JOBS];
    size_t count;
    size_t batch;
    struct buffer gpus; /* their names and the runtime's, for people; empty on the model */
    uint64_t context;   /* a hash of what else decides the results: the backend, and its timeout */
};

/* Gives a plan that has no target the GPU's, or the default. */
enum exit_status crew_choose_target(struct crew *crew, const struct arguments *arguments,
                                    struct plan *plan);

/* The threads that --jobs and the memory allow for these combinations. 0 after an error. */
size_t count_threads(const struct arguments *arguments, const struct plan *plan,
                     struct stretch todo);

enum exit_status crew_open(struct crew *crew, const struct arguments *arguments,
                           const struct plan *plan, struct stretch todo);
void crew_close(struct crew *crew);

#endif
