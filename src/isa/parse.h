/* Reading one instruction. */
#ifndef ISA_PARSE_H
#define ISA_PARSE_H

#include "isa/insn.h"
#include "isa/scanner.h"

struct parsed_insn {
    struct insn insn;
    uint64_t written_literal;
    const char *places[SLOT_COUNT + 1]; /* of each operand, then of the modifiers */
    bool is_forced;                     /* whether a literal is written with lit() */
    struct text label;                  /* that a branch goes to; empty if it gives a number */
};

/* Reads the operands that follow a mnemonic, up to the end of the line, and checks them. */
bool parse_insn(struct scanner *scanner, struct isa isa, struct text mnemonic,
                struct parsed_insn *parsed);

/* Writes a valid instance, such as "ds_load_b64 v[10:11], v1", and returns `text`. */
const char *insn_example(struct isa isa, const struct opcode *op, char text[INSN_TEXT_SIZE]);

/* `problem` is "few" or "many". Always false. */
bool refuse_operand_count(struct scanner *scanner, struct isa isa, const struct opcode *op,
                          const char *problem);

#endif
