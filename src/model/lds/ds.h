/* Executing DS instructions. Those that return false have failed. */
#ifndef MODEL_LDS_DS_H
#define MODEL_LDS_DS_H

#include "model/machine.h"

bool execute_ds(struct model *model, const struct step *step);

/* Its parts. */
void execute_ds_load(struct model *model, const struct step *step);
void execute_ds_store(struct model *model, const struct step *step);
bool execute_ds_atomic(struct model *model, const struct step *step);
void execute_ds_shuffle(struct model *model, const struct step *step);

/* The byte offset of the first or the second address. */
static inline uint32_t ds_offset(const struct model *model, const struct insn *insn,
                                 unsigned which) {
    return (uint32_t)insn_byte_offset(model->isa, insn, which);
}

#endif
