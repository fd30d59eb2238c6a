/* Seeded inputs that are rich in edge values. */
#ifndef SWEEP_RANDOM_ROWS_H
#define SWEEP_RANDOM_ROWS_H

#include "probe/probe.h"

/* A seed gives the same rows on every machine, and fewer rows are the start of more. */
bool probe_set_random_rows(cop_probe *probe, size_t count, uint64_t seed, cop_message *error);

#endif
