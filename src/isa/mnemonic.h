/* From a name to its row of the table, or to the reason why there is none. */
#ifndef ISA_MNEMONIC_H
#define ISA_MNEMONIC_H

#include "isa/opcode.h"

/* Takes either case, and every name and alias that LLVM takes on this target; else NULL. */
const struct opcode *mnemonic_find(const struct target *target, struct text name);

/* Whether a word has the look of an instruction, known to cop or not. */
bool mnemonic_is_plausible(struct text word);

/* Says why mnemonic_find gave NULL, and what to write instead. Always false. */
bool mnemonic_explain(const struct target *target, struct text name, cop_message *error);

#endif
