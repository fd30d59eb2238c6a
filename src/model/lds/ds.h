/* Executing DS instructions. Those that return false have failed. */
#ifndef MODEL_LDS_DS_H
#define MODEL_LDS_DS_H

#include "model/machine.h"

bool execute_ds(struct model *model, const struct prepared_insn *prepared);

/* Its parts. */
void execute_ds_load(struct model *model, const struct prepared_insn *prepared);
void execute_ds_store(struct model *model, const struct prepared_insn *prepared);
bool execute_ds_atomic(struct model *model, const struct prepared_insn *prepared);
void execute_ds_shuffle(struct model *model, const struct prepared_insn *prepared);

/* A FLAT access also counts among the DS instructions, wherever its address lies. From gfx10 it
 * keeps their order, so a wait for those before it may allow one more. */
void count_flat_as_ds(struct model *model);

#endif
