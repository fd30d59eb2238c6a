/* LLVM 22's tools, as the reference. Each function skips the test where they are missing. */
#ifndef TESTS_SUPPORT_LLVM_H
#define TESTS_SUPPORT_LLVM_H

#include "isa/insn.h"
#include "support/shell.h"

/* One target of each family, and after them the generic ones. NULL ends the list. */
extern const char *const family_targets[];

const struct target *target_named(const char *name);

/* The llvm-mc command line for a target and a wave size. */
const char *llvm_mc(struct isa isa);

/* What llvm-mc made of one line. */
struct llvm_line {
    const char *text; /* as it prints the instruction; NULL if it refused the line */
    uint32_t words[8];
    size_t count;
};

/* Assembles each line of `lines` on its own. The results last until the next call. */
const struct llvm_line *llvm_assemble(struct isa isa, const char *lines, size_t *count);

/* Disassembles each line of byte lists. Lines that it refuses are left out. */
const struct llvm_line *llvm_disassemble(struct isa isa, const char *lines, size_t *count);

/* Appends a line such as "[0x00,0x00,0x34,0xd8]". */
void put_byte_list(struct buffer *out, const uint32_t *words, size_t count);

#endif
