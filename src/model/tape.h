/* The fast path through a large workgroup. In most probes no scalar register depends on a lane,
 * and no wave on another, so that all waves take the same steps with the same scalars. The model
 * then runs the scalar instructions once, and notes the vector instructions on a tape, which it
 * plays for 64 lanes at a time. */
#ifndef MODEL_TAPE_H
#define MODEL_TAPE_H

#include "model/machine.h"

/* False if the workgroup does not suit a tape. Memory is then as it was, but the first wave has
 * run a part of its way, and must start again. */
bool tape_record(struct model *model, uint32_t group);

/* Runs the workgroup that was just recorded. False if it has failed. */
bool tape_play(struct model *model);

#endif
