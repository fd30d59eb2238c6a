/* What stands behind the model's answer for an instruction. docs/model.md gives the sources. */
#ifndef MODEL_EVIDENCE_H
#define MODEL_EVIDENCE_H

#include "isa/opcode.h"

/* The GPUs on which published results were captured for this instruction, which the model
 * reproduces, as in "gfx1035, gfx1036". Empty if there are none, or if its rules differ on this
 * target. */
const char *evidence_captured_on(const struct opcode *op, const struct target *target);

#endif
