/* Bodies for the instructions that mean something only among certain others. */
#ifndef CONFORM_SCRIPTS_H
#define CONFORM_SCRIPTS_H

#include "isa/opcode.h"

/* NULL for an instruction that needs none. A line "$" stands for a pause for the ALU. */
const char *script_for(enum mnemonic mnemonic);

/* Whether it could stall or disturb a GPU when it runs alone. */
bool is_unsafe_alone(const struct opcode *op);

#endif
