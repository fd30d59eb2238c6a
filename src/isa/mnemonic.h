/* Why a name is no instruction of a target. */
#ifndef ISA_MNEMONIC_H
#define ISA_MNEMONIC_H

#include "isa/opcode.h"

/* Whether a word has the look of an instruction, known to cop or not. */
bool mnemonic_is_plausible(struct text word);

/* Says why opcode_named gave NULL, and what to write instead. Always false. */
bool mnemonic_explain(const struct target *target, struct text name, cop_message *error);

#endif
