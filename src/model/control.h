/* The instructions that steer a wave. Those that return false have failed. */
#ifndef MODEL_CONTROL_H
#define MODEL_CONTROL_H

#include "model/machine.h"

/* Each may change `*next`, the pc of the instruction that follows. */
void execute_branch(struct model *model, const struct prepared_insn *prepared, uint32_t *next);
bool execute_jump(struct model *model, const struct prepared_insn *prepared, uint32_t *next);

void execute_wait(struct model *model, const struct decoded *decoded);
bool execute_message(struct model *model, const struct insn *insn);
void read_hardware_state(struct model *model, const struct insn *insn);

#endif
