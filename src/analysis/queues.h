/* The queues in which instructions finish after they have issued. A counter may serve several.
 * Source: the ISA manuals' chapters on data dependencies, and LLVM's SIInsertWaitcnts. */
#ifndef ANALYSIS_QUEUES_H
#define ANALYSIS_QUEUES_H

#include "analysis/counters.h"

enum access_queue {
    IN_LOADS, /* on gfx9 also stores */
    IN_SAMPLES,
    IN_BVH,
    IN_LDS,
    IN_GDS,
    IN_FLAT_MEMORY, /* gfx9's FLAT, which keeps no order on either counter */
    IN_FLAT_LDS,
    IN_SCALAR,
    IN_MESSAGES,
    IN_BARRIERS,
    IN_PARAMETERS,

    /* gfx125x's copies. Asynchronous stores share a counter with the loads, but not their order. */
    IN_ASYNC_LOADS,
    IN_TENSORS,

    /* These hold on to their sources. */
    IN_COLOUR_EXPORTS,
    IN_POSITION_EXPORTS,
    IN_PARAMETER_EXPORTS,
    IN_GDS_SOURCES,
    IN_REPLAYS, /* until the address is translated, gfx125x may run an access again */
    IN_SCALAR_REPLAYS,

    /* The hardware guards these itself, unless gfx12's expert scheduling mode is on. */
    IN_VALU,
    IN_TRANS,
    IN_XDL,
    IN_LDS_SOURCES,
    IN_FLAT_SOURCES,
    IN_VMEM_SOURCES,
    ACCESS_QUEUE_COUNT,
};

struct queue_traits {
    uint8_t counter; /* enum counter */
    bool is_ordered; /* else only a count of zero says that one of them is over */
    bool holds_sources;
};

extern const struct queue_traits queue_traits[ACCESS_QUEUE_COUNT];

/* A bit for each queue that a step joins. */
uint32_t queues_of(const struct target *target, const struct step *step, bool is_expert);

#endif
