// Each lane stores its input in LDS, and a sled then decides what it gets back. The attributes
// stand in for __global__ and __shared__, so that this compiles without HIP's headers.
#include <cop/sled.h>

typedef __attribute__((address_space(3))) unsigned lds_word;

extern "C" __attribute__((global)) void exchange(const unsigned *in, unsigned *out) {
    __attribute__((shared)) unsigned tile[1024];
    const unsigned lane = __builtin_amdgcn_workitem_id_x();
    const unsigned data = in[4 * lane];
    unsigned result = 0;

    tile[lane] = data;
    const unsigned address = (unsigned)(unsigned long)(lds_word *)&tile[lane];
    COP_SLED_IO(trial, 16, result, address, data);
    out[16 * lane] = result;
}
