/* One wave: its start, and the fetching and executing of its instructions. */
#ifndef MODEL_WAVE_H
#define MODEL_WAVE_H

#include "model/machine.h"

/* Each works on the model's current wave. */
void wave_start(struct model *model, uint32_t group, uint32_t index);

/* The part of that which gives the lanes their ids. */
void wave_set_lane_ids(struct model *model, uint32_t first_lane);

/* Runs it for a turn, or until it waits or ends. False if it has failed. */
bool wave_run(struct model *model);

/* The instruction at the pc. NULL if that has failed. */
const struct decoded *wave_fetch(struct model *model);

/* Executes it, and moves the pc on. False if it has failed. */
bool wave_execute(struct model *model, const struct decoded *decoded);

#endif
