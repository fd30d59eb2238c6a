/* Takes each wave of a workgroup through a kernel, along every path that it may take. A call is
 * stepped over. */
#ifndef ANALYSIS_LANES_EXPLORE_H
#define ANALYSIS_LANES_EXPLORE_H

#include "analysis/lanes/wave.h"

/* Sees a wave just before a step. In a loop, it sees the first few turns. */
typedef void lane_visitor(void *context, const struct lane_wave *wave, const struct step *step,
                          const struct lane_state *state);

/* Visits the steps that have any of these kinds. Time and memory have limits; `*is_complete` says
 * whether they sufficed. */
bool explore_lanes(const struct graph *graph, const struct launch *launch, uint64_t kinds,
                   lane_visitor *visit, void *context, bool *is_complete, cop_message *error);

#endif
