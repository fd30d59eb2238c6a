/* The options that say where a sweep runs, and the notices on what they gave. Each function prints
 * its own errors. */
#ifndef CLI_SWEEP_RUNNERS_H
#define CLI_SWEEP_RUNNERS_H

#include "cli/options/command.h"
#include "sweep/runner_pool.h"

enum exit_status load_jobs(const struct arguments *arguments, struct runner_pool *pool);

/* Gives a plan that has no target the GPU's, or the default. */
enum exit_status settle_target(const struct arguments *arguments, struct runner_pool *pool,
                               struct plan *plan);

enum exit_status open_runners(const struct arguments *arguments, struct runner_pool *pool,
                              const struct plan *plan, struct stretch todo);

/* Appends "Radeon RX 7900 XTX (gfx1100), through hsa". The pool must have GPUs. */
void describe_gpus(const struct runner_pool *pool, struct buffer *out);

#endif
