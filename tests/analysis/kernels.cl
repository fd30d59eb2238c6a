/* Kernels that make a compiler use every counter, and guard against many hazards. They need no
 * device library. With WITHOUT_ORDERING they have no fence, barrier or call, so that every wait in
 * them is there for a register. */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define LANE __builtin_amdgcn_workitem_id_x()
#define ITEM (__builtin_amdgcn_workgroup_id_x() * 256 + LANE)
#define HAS(name) __has_builtin(__builtin_amdgcn_##name)

#ifdef WITHOUT_ORDERING
#define SYNCHRONISE() __builtin_amdgcn_wave_barrier()
#else
#define SYNCHRONISE()                                                                              \
    (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(),          \
     __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))
#endif

kernel void tiled_product(global const float *a, global const float *b, global float *c, int n) {
    local float left[16][17], right[16][17];
    const int x = LANE % 16, y = LANE / 16;
    float sum = 0;
    for (int tile = 0; tile < n; tile += 16) {
        left[y][x] = a[y * n + tile + x];
        right[y][x] = b[(tile + y) * n + x];
        SYNCHRONISE();
#pragma unroll 8
        for (int k = 0; k < 16; k++)
            sum += left[y][k] * right[k][x];
        SYNCHRONISE();
    }
    c[ITEM] = sum;
}

kernel void sparse_rows(global const int *starts, global const int *columns,
                        global const double *values, global const double *x, global double *y) {
    double sum = 0;
    for (int i = starts[ITEM]; i < starts[ITEM + 1]; i++)
        sum += columns[i] < 0 ? 1 / values[i] : values[i] * x[columns[i]];
    y[ITEM] = sum;
}

kernel void divisions(global float4 *f, global long *l, global half2 *h, uint by) {
    const float4 value = f[ITEM];
    f[ITEM] = value / value.wzyx + __builtin_amdgcn_rsqf(value.x) * __builtin_amdgcn_sinf(value.y);
    l[ITEM] = l[ITEM + 64] / by + (l[ITEM + 1] << (LANE & 7));
    h[ITEM] = (half2)(h[ITEM + 9].y / h[by].x, (half)value.z);
}

kernel void across_lanes(global int *data, int from) {
    int value = data[ITEM] + 1;
    value += __builtin_amdgcn_update_dpp(0, value, 0x111, 15, 15, false);
    value *= __builtin_amdgcn_mov_dpp(value, 0x4e, 15, 15, true);
    value ^= __builtin_amdgcn_readlane(value, __builtin_amdgcn_readfirstlane(value + from) & 31);
    value += __builtin_amdgcn_ds_bpermute(4 * value, value);
    value += __builtin_amdgcn_ds_swizzle(value, 0x41f);
#if HAS(permlanex16)
    if (value > from)
        value = __builtin_amdgcn_permlanex16(value, value, 0x76543210, 0xfedcba98, false, false);
#endif
#if HAS(permlane16_swap)
    value += __builtin_amdgcn_permlane16_swap(value * 3, value, false, false)[1];
#endif
#if HAS(udot4)
    value = __builtin_amdgcn_udot4(value, from, __builtin_amdgcn_udot4(value, 7, 1, false), false);
#endif
    data[__builtin_amdgcn_readfirstlane(value)] = value;
}

kernel void any_memory(global int *data, constant int *table, int choice) {
    local int shared[256];
    int own[24];
    for (int i = 0; i < 24; i++)
        own[(i * choice) % 24] = table[i];
    shared[LANE] = data[ITEM];
    generic int *const pointer = LANE & choice ? (generic int *)shared : (generic int *)data;
    data[ITEM] = pointer[LANE] + pointer[choice] * own[data[LANE] % 24] + table[choice];
}

kernel void halves(global ushort *in, global ushort2 *out, global uchar4 *bytes) {
    local ushort shared[512];
    shared[LANE] = in[LANE];
    SYNCHRONISE();
    out[ITEM] = (ushort2)(in[3 * LANE], in[5 * LANE]) + (ushort2)(shared[LANE ^ 5], shared[LANE / 3]);
    bytes[ITEM] = bytes[ITEM + 256] * bytes[LANE].yxwz;
}

kernel void choices(global int *data, int mode) {
    int value = data[ITEM];
    while (value > mode) {
        switch (value & 3) {
        case 0: value = data[value / 4]; break;
        case 1: value -= data[mode++]; continue;
        case 2: data[value] = mode;
        default: value >>= 1;
        }
        if (value == 77)
            return;
    }
    data[ITEM] = value;
}

kernel void matrices(global float16 *c, global half16 *a, int n) {
    float16 sum = c[ITEM];
    for (int i = 0; i < n; i++) {
        const half16 x = a[i * 64 + LANE];
#if HAS(mfma_f32_32x32x8f16)
        sum = __builtin_amdgcn_mfma_f32_32x32x8f16(x.s0123, x.s4567, sum, 0, 0, 0);
        sum.s0123 = __builtin_amdgcn_mfma_f32_4x4x1f32(sum.s7, 2, sum.s0123, 0, 0, 0);
#endif
#if HAS(mfma_f64_4x4x4f64) && !defined(__gfx908__)
        sum.s8 = __builtin_fma(__builtin_amdgcn_mfma_f64_4x4x4f64(sum.s1, 2, 3, 0, 0, 0), i, n);
#endif
#if defined(__GFX11__) && WAVE == 32
        sum.lo = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(x, x, sum.lo);
        sum.hi = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(__builtin_astype(sum.lo, half16), x, sum.hi);
#elif defined(__gfx1250__)
        sum.lo = __builtin_amdgcn_wmma_f32_16x16x32_f16(0, x, 0, x, 0, sum.lo, false, false);
        sum.hi = __builtin_amdgcn_wmma_f32_16x16x32_f16(0, __builtin_astype(sum.lo, half16), 0, x, 0, sum.hi, false, false);
#elif defined(__GFX12__) && WAVE == 32
        sum.lo = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(x.lo, x.hi, sum.lo);
        sum.hi = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(__builtin_astype(sum.s0123, half8), x.hi, sum.hi);
#endif
        sum.s3 += x.s9;
    }
    c[ITEM] = sum;
}

#ifndef WITHOUT_ORDERING
static __attribute__((noinline)) int depth(global const int *tree, int node) {
    return node < 0 ? 0 : 1 + depth(tree, tree[2 * node]) * depth(tree, tree[2 * node + 1]);
}

static __attribute__((noinline)) int last_of(global const int *tree, local int *shared) {
    return depth(tree, shared[tree[0]]);
}

kernel void calls(global int *tree, local int *shared) {
    shared[LANE] = __atomic_fetch_add(tree, 1, __ATOMIC_SEQ_CST);
    SYNCHRONISE();
    if (tree[1] == 99)
        __builtin_trap();
    tree[ITEM] = last_of(tree, shared) + __atomic_fetch_max(shared, LANE, __ATOMIC_RELAXED);
}
#endif
