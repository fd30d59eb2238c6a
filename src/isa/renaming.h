/* The names that one instruction has had over the generations. */
#ifndef ISA_RENAMING_H
#define ISA_RENAMING_H

#include "isa/opcode.h"

/* The row on the first target that takes the name; NULL if none does. */
const struct opcode *opcode_named_anywhere(struct text name);

/* The rows of the same instruction, on all targets. */
struct opcode_rows {
    const struct opcode *first, *end;
};
struct opcode_rows opcode_rows_of(const struct opcode *op);

/* Whether no earlier row of the instruction has this row's name. */
bool opcode_brings_name(const struct opcode *op);

/* Whether the target takes the name of `row` for the same instruction. */
bool opcode_name_is_taken(const struct opcode *row, const struct target *target);

#endif
