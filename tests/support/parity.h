/* Comparing cop's assembler and decoder with llvm-mc. COP_TEST_SEED chooses other random cases. */
#ifndef TESTS_SUPPORT_PARITY_H
#define TESTS_SUPPORT_PARITY_H

#include "support/llvm.h"

uint64_t first_seed(void);

/* Calls `check` for the first target of each instruction set, in its default wave size. */
void for_each_set(void (*check)(struct isa isa));

/* Calls it for one target of each family, in each wave size. */
void for_each_family(void (*check)(struct isa isa));

/* Every form of every row of `from` that the wave size allows, as an array of struct insn. */
struct buffer list_examples(struct isa from);

void append_text(struct buffer *lines, struct isa isa, const struct insn *insn);

/* Each line must give the same words in both, or be refused by both. Returns how many both took. */
size_t compare_encoding(struct isa isa, const char *lines);

/* Where LLVM's text for some words gives those words back, cop must print that text. Returns how
 * many did. */
size_t compare_decoding(struct isa isa, const char *byte_lists);

#endif
