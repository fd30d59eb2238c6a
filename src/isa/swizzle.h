/* The meaning of the offset of ds_swizzle_b32. */
#ifndef ISA_SWIZZLE_H
#define ISA_SWIZZLE_H

#include <stdint.h>

/* The first offset of each mode. Those below SWIZZLE_QUAD hold three masks. */
enum swizzle_mode { SWIZZLE_QUAD = 0x8000, SWIZZLE_ROTATE = 0xc000, SWIZZLE_FFT = 0xe000 };

/* Fills in the lane that each of 32 lanes reads. A wave64 repeats that in its upper half. */
void swizzle_sources(uint16_t offset, uint8_t sources[32]);

#endif
