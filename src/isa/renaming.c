#include "isa/renaming.h"

const struct opcode *opcode_named_anywhere(struct text name) {
    uint32_t tried = 0;
    for (const struct target *target = targets; target < targets + target_count; target++) {
        const struct opcode *const op =
            tried >> target->set & 1 ? NULL : opcode_named(target, name);
        if (op)
            return op;
        tried |= 1U << target->set;
    }
    return NULL;
}

struct opcode_rows opcode_rows_of(const struct opcode *op) {
    return (struct opcode_rows){opcode_first(op->mnemonic), opcode_first(op->mnemonic + 1U)};
}

bool opcode_brings_name(const struct opcode *op) {
    const struct opcode *row = opcode_rows_of(op).first;
    while (strcmp(opcode_name(row), opcode_name(op)) != 0)
        row++;
    return row == op;
}

bool opcode_name_is_taken(const struct opcode *row, const struct target *target) {
    const struct opcode *const op = opcode_named(target, text_of(opcode_name(row)));
    return op && op->mnemonic == row->mnemonic;
}
