/* Scalar, global and flat accesses, and the cache instructions. */
#ifndef MODEL_MEMORY_GLOBAL_H
#define MODEL_MEMORY_GLOBAL_H

#include "model/machine.h"

/* Each returns false if it has failed, or if the launch must restart to follow races. */
bool execute_scalar_memory(struct model *model, const struct prepared_insn *prepared);
bool execute_vector_memory(struct model *model, const struct prepared_insn *prepared);

/* The model has no caches, so that only the wait counters can notice. */
void execute_cache(struct model *model, const struct insn *insn);

#endif
