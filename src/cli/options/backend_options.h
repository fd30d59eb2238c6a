/* The options that say where probes run, and the notices on where they did. Each function prints
 * its own errors. */
#ifndef CLI_BACKEND_OPTIONS_H
#define CLI_BACKEND_OPTIONS_H

#include "cli/output/report.h"

#include <cop/run.h>

extern const struct option_group backend_options; /* --backend, --device, --timeout */

/* --backend (or COP_BACKEND) and --timeout; not --device, which may list several. */
enum exit_status load_run_options(const struct arguments *arguments, cop_run_options *options);

/* Opens a runner from those and --device. */
enum exit_status open_runner(const struct arguments *arguments, cop_runner **runner);

/* Says on standard error what "auto" chose for this record, and the target if none was given. */
void announce_backend(const struct arguments *arguments, cop_record *record, bool target_was_given);
/* Says which target was taken, where none was given. */
void announce_target(const char *target, bool is_of_gpu);
/* Says that "auto" found no GPU. `target` is NULL if there are several. */
void announce_model(const char *target);

#endif
