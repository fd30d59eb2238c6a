// What kernels.cl lacks: LDS of the launch, a stack, spills, pointers to functions, images, copies
// into LDS, atomics, and paths that cannot go on.
#define KERNEL extern "C" __attribute__((global)) void
#define DEVICE __attribute__((device))
#define SHARED __attribute__((shared))
#define LANE __builtin_amdgcn_workitem_id_x()
#define SPACE(number) __attribute__((address_space(number)))

typedef float float4 __attribute__((ext_vector_type(4)));
typedef short short2 __attribute__((ext_vector_type(2)));

DEVICE static void synchronise() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

KERNEL reduce(float *data) {
    extern SHARED float sums[];
    sums[LANE] = data[LANE];
    for (unsigned half = __builtin_amdgcn_workgroup_size_x() / 2; half; half /= 2) {
        synchronise();
        if (LANE < half)
            sums[LANE] += sums[LANE + half];
    }
    if (LANE == 0)
        __hip_atomic_fetch_add(data, sums[0], __ATOMIC_ACQ_REL, __HIP_MEMORY_SCOPE_AGENT);
}

KERNEL reversed(short2 *data) {
    SHARED short tile[64];
    tile[LANE] = data[LANE].x;
    synchronise();
    if (LANE)
        data[LANE] = short2{tile[64 - LANE], ((volatile short *)data)[3 * LANE]};
}

KERNEL many_registers(float4 *data, int n) {
    float4 values[80];
#pragma unroll
    for (int i = 0; i < 80; i++)
        values[i] = ((volatile float4 *)data)[64 * i + LANE];
    for (int turn = 0; turn < n; turn++)
#pragma unroll
        for (int i = 0; i < 80; i++)
            values[i] += values[(i + 37) % 80].x / (i % 40 ? 1 : data[turn].y);
#pragma unroll
    for (int i = 0; i < 80; i++)
        data[64 * i + LANE] = values[i];
}

struct block {
    long words[12];
};

DEVICE __attribute__((noinline)) static block rotate(block in, int by) {
    in.words[by % 12] += in.words[LANE % 12];
    return in;
}

DEVICE __attribute__((noinline)) static block stop(block in, int by) {
    if (by)
        __builtin_trap();
    return in;
}

KERNEL through_pointers(block *data, int n) {
    int *const spare = (int *)__builtin_alloca(4 * n);
    spare[LANE % n] = n;
    data[LANE] = (data->words[LANE] ? rotate : stop)(data[LANE], spare[n / 2]);
}

KERNEL indexed(int *data, int n) {
    int __attribute__((ext_vector_type(16))) values = *(decltype(values) *)data;
    values[n & 15] = values[data[LANE] & 15] + __builtin_readcyclecounter();
    switch (n) {
    case 0: data[0] = __builtin_amdgcn_ballot_w64(values.x > n) >> 7; break;
    case 1: data[LANE] = values[data[1] & 15]; break;
    default: __builtin_unreachable();
    }
}

KERNEL lock(int *flag, long *data) {
    for (int open = 0; !__hip_atomic_compare_exchange_strong(flag, &open, 1, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM); open = 0)
        __builtin_amdgcn_s_sleep(1);
    __hip_atomic_fetch_max(data + LANE, data[0], __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
    __hip_atomic_store(flag, 0, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_SYSTEM);
}

KERNEL buffers(float *data, int n) {
    const auto buffer = __builtin_amdgcn_make_buffer_rsrc(data + (n < 0 ? LANE : 0), 0, n, 0);
    const auto four = __builtin_amdgcn_raw_buffer_load_b128(buffer, 16 * LANE, n, 0);
    __builtin_amdgcn_raw_buffer_store_b128(four * 3, buffer, 16 * LANE, 0, 0);
    __builtin_amdgcn_raw_buffer_store_b32(four[1] * 5, buffer, 4 * LANE, 0, 0);
}

#if defined(__GFX9__) || defined(__GFX10__)
KERNEL copies(int *data) {
    SHARED int first[64], second[64];
    __builtin_amdgcn_load_to_lds(data + LANE, (SPACE(3) void *)first, 4, 0, 0);
    __builtin_amdgcn_load_to_lds(data + LANE + 64, (SPACE(3) void *)second, 4, 0, 0);
    data[LANE] = first[LANE ^ 1];
    data[LANE + 64] = second[LANE ^ 2];
}
#endif

#if !defined(__gfx942__) && !defined(__gfx950__) && !defined(__gfx1250__) && !defined(__gfx90a__)
KERNEL __attribute__((target("extended-image-insts")))
images(__amdgpu_texture_t *image, int __attribute__((ext_vector_type(4))) sampler, float4 *out) {
    const float4 at = __builtin_amdgcn_image_load_2d_v4f32_i32(15, LANE, 1, image[0], 0, 0);
    out[LANE] = out[LANE + 64] + __builtin_amdgcn_image_sample_lz_2d_v4f32_f32(15, at.x, at.w, image[1], sampler, false, 0, 0);
}
#endif
