/* The options that say where a sweep runs, and the notices on what they gave. Each function prints
 * its own errors. */
#ifndef CLI_CREW_OPTIONS_H
#define CLI_CREW_OPTIONS_H

#include "cli/options/command.h"
#include "sweep/crew.h"

enum exit_status load_jobs(const struct arguments *arguments, struct crew *crew);

/* Gives a plan that has no target the GPU's, or the default. */
enum exit_status settle_target(const struct arguments *arguments, struct crew *crew,
                               struct plan *plan);

enum exit_status open_crew(const struct arguments *arguments, struct crew *crew,
                           const struct plan *plan, struct stretch todo);

/* Appends "Radeon RX 7900 XTX (gfx1100), through hsa". The crew must have GPUs. */
void describe_gpus(const struct crew *crew, struct buffer *out);

#endif
