/* The addresses at which a kernel finds its dispatch packet, its arguments and its buffers. */
#ifndef MODEL_GLOBAL_H
#define MODEL_GLOBAL_H

#include <stdint.h>

/* A region's number is the upper half of its addresses, so a stray access lands in none. */
enum region {
    REGION_PACKET = 0x7f10,
    REGION_ARGUMENTS = 0x7f20,
    REGION_INPUT = 0x7f30,
    REGION_OUTPUT = 0x7f40
};

static inline uint64_t region_address(enum region region) {
    return (uint64_t)region << 32;
}

#endif
