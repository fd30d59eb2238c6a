/* Runs a sweep on several threads, and writes its records in order. */
#ifndef SWEEP_ENGINE_H
#define SWEEP_ENGINE_H

#include "sweep/plan.h"

#include <cop/run.h>
#include <stdatomic.h>

struct sweep {
    const struct plan *plan;
    struct stretch todo;
    struct results_file *file;
    cop_runner *const *runners; /* one for each thread */
    size_t threads;
    size_t batch; /* probes that a runner gets at once */

    /* If this is set, nothing runs: code objects go here, and the records are their index. */
    const char *emit_folder;

    const atomic_int *interrupted; /* once this is not 0, no further probe starts */

    /* Called after each write, by one thread at a time. */
    void (*wrote)(void *context, const struct results_file *file);
    void *context;
};

/* True also if it was interrupted. `first_error` gets the first that a record has, if any has. */
bool sweep_run(const struct sweep *sweep, cop_message *first_error, cop_message *error);

#endif
