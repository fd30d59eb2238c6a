/* The instructions that steer a wave. Those that return false have failed. */
#ifndef MODEL_CONTROL_H
#define MODEL_CONTROL_H

#include "model/machine.h"

/* Each may change `*next`, the pc of the instruction that follows. */
void execute_branch(struct model *model, const struct prepared_insn *prepared, uint32_t *next);
bool execute_jump(struct model *model, const struct prepared_insn *prepared, uint32_t *next);

#endif
