/* Measuring an access on a GPU. The model has no clock, so both functions refuse it. */
#ifndef BANKS_MEASURE_H
#define BANKS_MEASURE_H

#include "banks/timing.h"

struct measurement {
    const char *device; /* lasts as long as the runner; NULL if nothing was measured */
    const char *backend;
    struct timing_summary access;
    struct timing_summary consecutive; /* the same instruction, with each lane after the last */
    unsigned samples;
};

/* `settings` gives the target and the wave size. */
bool measure_access(cop_runner *runner, const cop_probe *settings, const struct lds_access *access,
                    struct measurement *measurement, cop_message *error);

/* Finds the banks and the phases for the instruction of `access`. That takes a while, so `announce`
 * first hears how many probes will run. */
bool measure_phases(cop_runner *runner, const cop_probe *settings, const struct lds_access *access,
                    void (*announce)(size_t probes), struct phase_table *table, cop_message *error);

#endif
