/* The parts of cop banks that need a GPU. Each prints its own errors, and refuses the model. */
#ifndef CLI_BANKS_GPU_H
#define CLI_BANKS_GPU_H

#include "cli/output/banks_report.h"

/* The names in the measurement last as long as the runner. */
enum exit_status banks_measure(cop_runner *runner, const cop_probe *settings,
                               const struct lds_access *access, struct measurement *measurement);

/* Writes a phases file to `path`. */
enum exit_status banks_discover(cop_runner *runner, const cop_probe *settings,
                                const struct lds_access *access, const char *path);

#endif
