/* Loads from global memory straight into LDS. Their bytes are in place at once, but undefined until
 * a wait covers the load. */
#ifndef MODEL_LDS_COPIES_H
#define MODEL_LDS_COPIES_H

#include "model/machine.h"

/* Stores the words that a load has fetched. */
void start_copy(struct model *model, const struct prepared_insn *prepared,
                const struct vector loaded[4]);

/* Comes after a wait has landed its loads. `async_count` is what it allows of asynccnt. */
void land_copies(struct model *model, unsigned async_count);

#endif
