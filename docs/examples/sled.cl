// Each lane hands its input to a sled, and stores what comes back.
#include <cop/sled.h>

kernel void shuffle(global const uint *in, global uint *out) {
    const uint lane = __builtin_amdgcn_workitem_id_x();
    uint result = 0;

    COP_SLED_IO(trial, 16, result, 4 * lane, in[4 * lane]);
    out[16 * lane] = result;
}
