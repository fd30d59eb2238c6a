/* Telling a runtime that fails every probe from probes that deserve to fail. */
#ifndef BACKEND_HEALTH_H
#define BACKEND_HEALTH_H

#include <cop/run.h>
#include <stdbool.h>

/* If probes went to a GPU and none of them gave a result, this tries one with an empty body. It
 * fails with COP_UNAVAILABLE if that has no result either. */
bool runner_check_health(cop_runner *runner, cop_record *const *results, size_t count,
                         cop_message *error);

#endif
