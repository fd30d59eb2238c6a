/* Loads from global memory straight into LDS. Their bytes are in place at once, but undefined until
 * a wait covers the load. */
#ifndef MODEL_LDS_COPIES_H
#define MODEL_LDS_COPIES_H

#include "model/machine.h"

/* Stores the words that a load has fetched. */
void start_copy(struct model *model, const struct step *step, const struct vector loaded[4]);

/* Follows every wait instruction. */
void land_copies(struct model *model, const struct insn *wait);

#endif
