/* A float result can be known to be a NaN while its sign and payload are not, as on gfx9. What only
 * asks whether it is a NaN, such as a comparison or v_div_fixup, then still has a known result.
 *
 * Such a value is undefined by a doubt about NaNs, and holds one of the NaNs that it may be. Every
 * other instruction clears the undefined bits of its result, so that none passes for such a NaN. */
#ifndef MODEL_ALU_SOME_NAN_H
#define MODEL_ALU_SOME_NAN_H

#include "model/alu/evaluate.h"

/* Turns the sources that are such NaNs into defined ones. `other` gets the lane with NaNs that
 * differ from those wherever they may. False if there are none. */
bool assume_nans(const struct model *model, const struct operation *operation,
                 struct tracked_lane *lane, struct tracked_lane *other);

#endif
