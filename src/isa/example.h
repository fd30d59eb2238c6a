/* Valid instances of an instruction. */
#ifndef ISA_EXAMPLE_H
#define ISA_EXAMPLE_H

#include "isa/insn.h"

/* Makes an instance in one of the row's forms, with only the modifiers that it needs. As far as
 * they fit, the result is v10 (s8 if scalar) and the sources are v4, v5, v6; wide ones start at
 * v32. A half of VOPD gets a v_dual_mov_b32 beside it. False if the wave size rules the form out.
 */
bool insn_example(struct isa isa, const struct opcode *op, unsigned form, struct insn *insn);

/* The first of those as a string, such as "ds_load_b64 v[10:11], v1". Returns `text`. */
const char *insn_example_text(struct isa isa, const struct opcode *op, char text[INSN_TEXT_SIZE]);

#endif
