/* Roughly how much memory a probe takes while it runs, so that batches and threads can be kept
 * within a budget. */
#ifndef SWEEP_FOOTPRINT_H
#define SWEEP_FOOTPRINT_H

#include "base/input_limits.h"
#include "probe/probe.h"

#define BATCH_MEMORY (40 * MIB)

/* A probe that waits in a batch: its code object, its buffers and its record. */
size_t batched_footprint(const cop_probe *probe);

/* A thread that runs such probes on the model, one at a time, and writes their records. */
size_t thread_footprint(const cop_probe *probe);

#endif
