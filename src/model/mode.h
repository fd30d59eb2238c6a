/* A wave's MODE register, and the instructions that read and change it. */
#ifndef MODEL_MODE_H
#define MODEL_MODE_H

#include "model/machine.h"

/* gfx9 alone has these. */
enum { MODE_INDEXES_VGPRS = 1 << 27, MODE_SKIPS_VECTORS = 1 << 28 };
enum { MODE_FORKS_SHIFT = 29, MODE_FORKS_WIDTH = 3 }; /* the depth of the stack of forks */

/* Sets the current wave's register as the descriptor asks. */
void mode_start(struct model *model);

bool execute_mode(struct model *model, const struct prepared_insn *prepared);

#endif
