/* Addresses that code works out from its own PC, for long branches and calls. */
#ifndef ANALYSIS_ADDRESSES_H
#define ANALYSIS_ADDRESSES_H

#include "analysis/graph.h"

/* Lists them in the graph, and gives the jumps that use one their destination. It needs only the
 * steps. False without memory. */
bool addresses_resolve(struct graph *graph);

#endif
