/* One large launch on all cores. Each thread runs a slice of the workgroups on a model of its own,
 * and what they find is joined in order, so that the result is that of a single thread. */
#ifndef MODEL_SLICES_H
#define MODEL_SLICES_H

#include "model/machine.h"

/* Runs all workgroups of the launch. False if one has failed, or if the launch must restart. */
bool slices_run(struct model *model);

#endif
