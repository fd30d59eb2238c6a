#include <cop/sled.h>

kernel void first(global int *out) {
    int result = 0;
    COP_SLED_IO(only, 4, result, 0, 1);
    *out = result;
}

__attribute__((reqd_work_group_size(512, 1, 1))) kernel void second(void) {
    COP_SLED(one, 2);
    COP_SLED(two, 2);
}
