/* A probe for one instruction, with operands that fit it. Each row is one case: its values reach
 * the instruction's sources, whether those are vector registers, scalar ones, masks or memory, and
 * all that the instruction writes ends in the result. */
#ifndef CONFORM_FITTING_H
#define CONFORM_FITTING_H

#include "isa/insn.h"
#include "probe/probe.h"

/* Whether the model knows the instruction, and cop can run it on a GPU without harm. */
bool fitting_exists(struct isa isa, const struct opcode *op);

/* Gives a probe, which must have its target, a body of the instruction in its plain form with what
 * that needs around it. It also sets the inputs and outputs where the usual ones will not do, and
 * any setting that the body relies on, such as "group". It leaves the rows and the modes alone. */
bool fitting_make(cop_probe *probe, const struct opcode *op, cop_message *error);

#endif
