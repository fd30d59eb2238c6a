/* Timing accesses on a GPU, with the shader clock. */
#ifndef BANKS_TIMING_H
#define BANKS_TIMING_H

#include "banks/access.h"

#include <cop/run.h>

enum {
    TIMED_ACCESSES = 256, /* in one sample */
    PROBE_SAMPLES = 8,
};

/* The instruction that reads the clock into s[8:9], or into s8 alone. */
struct shader_clock {
    unsigned families;
    const char *text;
    uint32_t mask; /* the bits that count, before it wraps around */
};
const struct shader_clock *shader_clock(const struct target *target);

/* Appends a body that takes its address from v4, in the lanes whose v5 is not 0. It leaves
 * PROBE_SAMPLES pairs of clock differences from v10 up: with the accesses, and without. */
void timing_write_body(const struct lds_access *access, struct buffer *body);

/* The clock cycles that one access takes, from such a pair. */
double timing_sample(const struct target *target, uint32_t with, uint32_t without);

/* Fills in PROBE_SAMPLES samples for each access. All have the same instruction. `settings` gives
 * the target and the wave size. */
bool timing_run(cop_runner *runner, const cop_probe *settings, const struct lds_access *accesses,
                size_t count, double *samples, cop_message *error);

struct timing_summary {
    double median;
    double spread; /* between the quartiles */
    double least, most;
};

/* Sorts the samples, of which there must be at least one. */
struct timing_summary timing_summarise(double *samples, size_t count);

#endif
