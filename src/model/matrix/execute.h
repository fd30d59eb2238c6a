/* MFMA, SMFMAC, WMMA and SWMMAC. */
#ifndef MODEL_MATRIX_EXECUTE_H
#define MODEL_MATRIX_EXECUTE_H

#include "model/machine.h"

/* False for the instructions that only load scales. */
bool matrix_is_modelled(const struct target *target, const struct opcode *op);

void execute_matrix(struct model *model, const struct insn *insn);

#endif
