/* Reading one instruction. */
#ifndef ISA_PARSE_H
#define ISA_PARSE_H

#include "isa/insn.h"
#include "isa/scanner.h"

struct parsed_insn {
    struct insn insn;               /* with its words */
    const char *places[SLOT_COUNT]; /* of each operand; NULL for one that only the words have */
    struct text label;              /* that a branch goes to; empty if it gives a number */
    bool has_warning;
    cop_message warning; /* of what LLVM cuts to fit a field in silence; it has a column */
};

/* Reads the operands that follow a mnemonic, up to the end of the line, checks and encodes them. */
bool parse_insn(struct scanner *scanner, struct isa isa, struct text mnemonic,
                struct parsed_insn *parsed);

/* Whether defining this name changes the words of a line that assembles without it. */
bool name_hides_keyword(const struct target *target, struct text name);

/* Assembles one line that has no label and no name, for code that cop writes itself. */
bool insn_from_text(struct isa isa, const char *text, struct insn *insn, cop_message *error);

#endif
