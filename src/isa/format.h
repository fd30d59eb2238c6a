/* What an instruction's first words say of it, known to cop or not. */
#ifndef ISA_FORMAT_H
#define ISA_FORMAT_H

#include "isa/opcode.h"

enum format format_of(const struct target *target, uint32_t word);

/* The length in words, literals included. It may exceed `count`, which must be at least 1. */
unsigned insn_length(const struct target *target, const uint32_t *words, size_t count);

#endif
