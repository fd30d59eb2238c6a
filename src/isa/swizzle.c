#include "isa/swizzle.h"

enum { LANES = 31 };

static unsigned reverse_lane_bits(unsigned lane) {
    return (lane & 1) << 4 | (lane & 2) << 2 | (lane & 4) | (lane & 8) >> 2 | (lane & 16) >> 4;
}

void swizzle_sources(uint16_t offset, uint8_t sources[32]) {
    const unsigned mask = offset & LANES;
    const unsigned middle = offset >> 5 & LANES;
    if (offset < SWIZZLE_QUAD) {
        for (unsigned lane = 0; lane < 32; lane++)
            sources[lane] = (uint8_t)(((lane & mask) | middle) ^ offset >> 10);
    } else if (offset < SWIZZLE_ROTATE) {
        for (unsigned lane = 0; lane < 32; lane++)
            sources[lane] = (uint8_t)((lane & ~3U) | (offset >> 2 * (lane & 3) & 3));
    } else if (offset < SWIZZLE_FFT) {
        const unsigned step = offset & 0x400 ? 32 - middle : middle;
        for (unsigned lane = 0; lane < 32; lane++)
            sources[lane] = (uint8_t)((lane & mask) | ((lane + step) & ~mask & LANES));
    } else {
        const int shift = __builtin_popcount(mask);
        for (unsigned lane = 0; lane < 32; lane++)
            sources[lane] = (uint8_t)(reverse_lane_bits(lane) >> shift | (lane & mask));
    }
}
