/* Each kernel has one store to LDS and one load, whose index its name describes. */
#define X __builtin_amdgcn_workitem_id_x()
#define Y __builtin_amdgcn_workitem_id_y()

#define KERNEL(name, ...)                                                                          \
    kernel void name(global int *data, int n) {                                                    \
        local volatile int tile[8192];                                                             \
        int sum = 0;                                                                               \
        tile[X] = n;                                                                               \
        __VA_ARGS__;                                                                               \
        data[X] = sum;                                                                             \
    }

KERNEL(column, sum = tile[X * 32])
KERNEL(padded, sum = tile[X * 33])
KERNEL(transposed, sum = tile[X * 16 + Y])
KERNEL(divided, sum = tile[X % 24 * 2 + X / 24 * 64])
KERNEL(by_group_size, sum = tile[X * __builtin_amdgcn_workgroup_size_x()])
KERNEL(plus_argument, sum = tile[X * 8 + n])
KERNEL(plus_counter, _Pragma("nounroll") for (int i = 0; i < n; i++) sum += tile[X * 4 + i])
KERNEL(rotated, _Pragma("nounroll") for (int i = 0; i < 32; i++) sum += tile[X * 32 + (X + i) % 32])
KERNEL(few_lanes, if (X < 5) sum = tile[X * 32])
KERNEL(guarded, if (X < n) sum = tile[X * 2])
KERNEL(last_wave, sum = tile[X < 192 ? X : X * 2])
KERNEL(times_argument, sum = tile[X * n])
KERNEL(times_counter, _Pragma("nounroll") for (int i = 1; i < 64; i *= 2) sum += tile[X * i])
KERNEL(gathered, sum = tile[data[X]])
KERNEL(chosen_by_data, sum = tile[data[X] ? X : X * 32])
