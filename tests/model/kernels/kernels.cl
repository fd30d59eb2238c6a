/* Kernels in the probe convention. kernels_test.c compiles them for each GPU and for the host, and
 * compares the results. Each lane turns its four words of input into up to 16 of output. */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

#define LANES 128
#define OUTPUTS 16

#ifdef __AMDGCN__
#define WORKGROUP(name) kernel __attribute__((reqd_work_group_size(LANES, 1, 1))) void name
#define FOR_EACH_LANE(lane) for (uint lane = __builtin_amdgcn_workitem_id_x(), once = 1; once; once = 0)
#define SHARED local
#define BARRIER()                                                                                  \
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");                                         \
    __builtin_amdgcn_s_barrier();                                                                  \
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup")
#else
/* The host runs the lanes one after the other, from barrier to barrier. */
#define WORKGROUP(name) void name
#define FOR_EACH_LANE(lane) for (uint lane = 0; lane < LANES; lane++)
#define SHARED
#define BARRIER()
#endif

#define EACH_LANE(name)                                                                            \
    static void name##_lane(global const uint *in, global uint *out);                              \
    WORKGROUP(name)(global const uint *input, global uint *output) {                               \
        FOR_EACH_LANE(lane) name##_lane(input + 4 * lane, output + OUTPUTS * lane);                \
    }                                                                                              \
    static void name##_lane(global const uint *in, global uint *out)

static ulong get_long(global const uint *in) {
    return in[0] | (ulong)in[1] << 32;
}

static void put_long(global uint *out, ulong value) {
    out[0] = (uint)value;
    out[1] = (uint)(value >> 32);
}

/* The root steps through its estimate's bits, which on gfx9 are undefined for a NaN, so it
 * gets none. */
EACH_LANE(single_precision) {
    const float a = as_float(in[0]), b = as_float(in[1]), c = as_float(in[2]);
    out[0] = as_uint(a / b);
    out[1] = as_uint(__builtin_sqrtf(a));
    out[2] = as_uint(1 / c);
    out[3] = as_uint(__builtin_fmaf(a, b, c));
    out[4] = as_uint(a * b + c);
    out[5] = as_uint(__builtin_floorf(a) - __builtin_rintf(b));
    out[6] = as_uint(__builtin_roundf(c));
    out[7] = as_uint(a < b ? -c : __builtin_fabsf(c));
    out[8] = as_uint((float)(int)in[3]);
    out[9] = as_uint((float)get_long(in + 2));
    out[10] = as_uint((float)as_double(get_long(in)));
    out[11] = as_uint(__builtin_ldexpf(a, (char)in[3]));
}

EACH_LANE(double_precision) {
    const double a = as_double(get_long(in)), b = as_double(get_long(in + 2));
    put_long(out, as_ulong(a / b));
    put_long(out + 2, as_ulong(__builtin_sqrt(__builtin_fabs(a))));
    put_long(out + 4, as_ulong(__builtin_fma(a, b, -a)));
    put_long(out + 6, as_ulong(a * b + b));
    put_long(out + 8, as_ulong(__builtin_trunc(a) + __builtin_ceil(b)));
    put_long(out + 10, as_ulong((double)(long)get_long(in)));
    put_long(out + 12, as_ulong((double)as_float(in[2])));
    put_long(out + 14, as_ulong(__builtin_fabs(a) < 0x1p62 ? (double)(long)a : b));
}

EACH_LANE(half_precision) {
    const half2 a = as_half2(in[0]), b = as_half2(in[1]), c = as_half2(in[2]);
    const half2 sum = a + b, product = a * c;
    const half results[] = {sum.x, sum.y, product.x, product.y, a.x / b.y, a.y - c.x,
                            (half)as_float(in[3]), (half)(short)in[3], a.x >= b.x ? c.y : -c.x};
#pragma unroll
    for (int i = 0; i < 9; i++)
        out[i] = as_ushort(results[i]);
}

EACH_LANE(integers) {
    const uint a = in[0], b = in[1] | 1;
    const ulong wide = get_long(in), other = get_long(in + 2);
    out[0] = a / b;
    out[1] = a % b;
    out[2] = (int)(a | 1) / (int)b;
    out[3] = a / 7 + __builtin_popcountl(other) + __builtin_clz(b);
    put_long(out + 4, wide * other + a);
    put_long(out + 6, wide / (other >> (a & 63) | 1));
    put_long(out + 8, (long)wide >> (b & 63) ^ other << (a & 63));
    put_long(out + 10, (long)wide < (long)other ? wide - other : other + 1);
    out[12] = __builtin_bswap32(a) ^ __builtin_bitreverse32(b) ^ __builtin_rotateleft32(a, b);
    out[13] = as_uint(as_ushort2(a) * as_ushort2(b) + as_ushort2(in[2]));
    out[14] = (char)a * (short)b + (uchar)(in[2] >> 8);
    out[15] = __builtin_elementwise_add_sat(a, b) - __builtin_elementwise_sub_sat((int)a, (int)b);
}

/* Lanes leave the loops at different times. */
EACH_LANE(branches) {
    uint a = in[0], b = in[1], steps = 0;
    while (a != b && a && b) {
        if (a & 1 && b & 1)
            a > b ? (a -= b) : (b -= a);
        else if (a & 1)
            b >>= 1;
        else
            a >>= 1;
        steps++;
    }
    out[0] = a;
    out[1] = steps;
}

/* A tree through LDS, whose float sum has the same order everywhere, and an atomic maximum. */
WORKGROUP(reductions)(global const uint *input, global uint *output) {
    SHARED float sums[LANES];
    SHARED ulong totals[LANES];
    SHARED uint largest;
    FOR_EACH_LANE(lane) {
        sums[lane] = (float)(int)input[4 * lane] * 0.1f;
        totals[lane] = get_long(input + 4 * lane + 2);
        largest = 0;
    }
    for (uint stride = LANES / 2; stride; stride /= 2) {
        BARRIER();
        FOR_EACH_LANE(lane) {
            if (lane < stride) {
                sums[lane] += sums[lane + stride];
                totals[lane] += totals[lane + stride];
            }
        }
    }
    FOR_EACH_LANE(lane) {
        __atomic_fetch_max(&largest, input[4 * lane + 1], __ATOMIC_RELAXED);
    }
    BARRIER();
    FOR_EACH_LANE(lane) {
        output[OUTPUTS * lane] = as_uint(sums[0]);
        put_long(output + OUTPUTS * lane + 1, totals[0]);
        output[OUTPUTS * lane + 3] = largest;
    }
}
