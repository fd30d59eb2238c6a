/* Workgroups: their waves take turns, meet at barriers, and run again once races are known. */
#ifndef MODEL_WORKGROUP_H
#define MODEL_WORKGROUP_H

#include "model/machine.h"

/* After this many passes that each learn of more races, the model gives up. */
enum { MOST_PASSES = 16 };
bool refuse_deep_races(struct model *model);

/* Makes the model ready for a launch. False without memory. */
bool workgroups_prepare(struct model *model, const struct model_dispatch *dispatch,
                        cop_message *error);

/* False if it has failed, or if the launch must restart. */
bool workgroup_run(struct model *model, uint32_t group);

#endif
