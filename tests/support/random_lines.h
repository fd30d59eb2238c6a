/* Seeded lines of assembly, good and bad, for the comparison with LLVM. */
#ifndef TESTS_SUPPORT_RANDOM_LINES_H
#define TESTS_SUPPORT_RANDOM_LINES_H

#include "isa/insn.h"

/* Appends a line with this mnemonic, and operands that more or less suit `op`. */
void put_random_line(struct buffer *out, uint64_t *seed, struct isa isa, const struct opcode *op,
                     const char *mnemonic);

#endif
