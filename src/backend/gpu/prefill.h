/* The output starts as a pattern, so that what a kernel never stored shows. */
#ifndef BACKEND_GPU_PREFILL_H
#define BACKEND_GPU_PREFILL_H

#include "backend/backend.h"

/* Writes a job's output before a launch. The second pattern differs from the first in every bit. */
void prefill_write(const struct job *job, bool second, uint8_t *output);

/* Takes a job's output after the launch, and marks what still holds the pattern as undefined. Fails
 * if a wave died. */
bool prefill_take(struct job *job, const uint8_t *output);

/* A foreign kernel may store single bytes, and one in 256 then equals the pattern by chance. It
 * needs a second launch, on the second pattern, to settle those. */
static inline bool prefill_is_unsettled(const struct job *job) {
    return !job->program.is_cop_probe && job->causes.size;
}
void prefill_settle(struct job *job, const uint8_t *second_output);

#endif
