/* From what a person asks about to an instruction. */
#ifndef EXPLAIN_LOOKUP_H
#define EXPLAIN_LOOKUP_H

#include "isa/opcode.h"

/* Takes a mnemonic of any generation, a line that starts with one, or an instruction's words in
 * hex, and gives one of that instruction's rows. Words are read for `target`; if that is NULL, they
 * must mean the same on every target that knows them.
 *
 * Other text is looked for in the names and the summaries. `*op` is then NULL, and `matches` gets a
 * pointer to a row for each instruction that has every word of the text. */
bool explain_look_up(struct text query, const struct target *target, const struct opcode **op,
                     struct buffer *matches, cop_message *error);

#endif
