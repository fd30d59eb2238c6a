// Kernels for the tests to inspect and patch.
#include <cop/sled.h>

#define KERNEL extern "C" __attribute__((global)) void
#define LANE __builtin_amdgcn_workitem_id_x()

KERNEL one_sled(unsigned *data) {
    unsigned result = 0;
    COP_SLED_IO(trial, 8, result, 4 * LANE, data[LANE]);
    data[LANE] = result;
}

KERNEL three_sleds(unsigned *data) {
    COP_SLED(before, 4);
    data[LANE]++;
    __asm__ volatile("s_sleep 1\n.rept 6\ns_nop 0\n.endr\ns_sleep 1" : : : "memory");
    COP_SLED(after, 12);
}

// The constants read as a DS instruction and as s_nop 0.
KERNEL no_sled(unsigned *data, unsigned index) {
    __attribute__((shared)) unsigned tile[64];
    tile[LANE] = data[LANE] ^ 0xd8340000;
    __asm__ volatile("" : : : "memory");
    data[LANE] = tile[index] + 0xbf800000;
}

KERNEL with_scratch(unsigned *data, unsigned index) {
    volatile unsigned own[40];
    own[index] = LANE;
    data[LANE] = own[data[0]];
}
