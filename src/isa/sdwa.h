/* The one use that cop has for SDWA. On gfx10, where VCC is left out and the sources do not fit the
 * _e32 form, LLVM falls back on SDWA with whole words selected, which takes scalars for both. */
#ifndef ISA_SDWA_H
#define ISA_SDWA_H

#include "isa/insn.h"

/* Whether an instruction that is valid in its _e64 form, with VCC for its masks, has this one. */
bool sdwa_fits(const struct target *target, const struct insn *insn);

/* Writes two words. */
void sdwa_encode(const struct target *target, const struct insn *insn, uint32_t words[2]);

/* Turns a VOP2 instruction that was read with the SDWA mark as its source into that form. */
void sdwa_decode(const struct target *target, uint32_t second_word, struct insn *insn);

#endif
