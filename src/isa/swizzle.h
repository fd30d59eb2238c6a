/* The offset of ds_swizzle_b32: its meaning, and LLVM's macros for it. */
#ifndef ISA_SWIZZLE_H
#define ISA_SWIZZLE_H

#include "isa/scanner.h"

/* Fills in the lane that each of 32 lanes reads. A wave64 repeats that in its upper half. */
void swizzle_sources(uint16_t offset, uint8_t sources[32]);

/* Reads what follows the word "swizzle". */
bool scan_swizzle_macro(struct scanner *scanner, uint16_t *offset);

/* Writes the macro that gives exactly this offset, or else the number. */
char *put_swizzle(char *out, uint16_t offset);

#endif
