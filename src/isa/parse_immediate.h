/* Reading what follows an instruction's registers: offsets, counters, a number or a label. */
#ifndef ISA_PARSE_IMMEDIATE_H
#define ISA_PARSE_IMMEDIATE_H

#include "isa/parse.h"

bool parse_immediate(struct scanner *scanner, struct isa isa, struct parsed_insn *parsed);

#endif
