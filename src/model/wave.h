/* Starting a wave, and running its instructions. */
#ifndef MODEL_WAVE_H
#define MODEL_WAVE_H

#include "model/machine.h"

/* Gives the current wave the registers that its descriptor asks the hardware for. */
void wave_start(struct model *model, uint32_t group, uint32_t index);

/* Runs the current wave until it ends, waits at a barrier, or has had its turn. */
bool wave_run(struct model *model);

#endif
