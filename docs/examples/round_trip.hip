// Each lane stores its input in LDS with inline assembly, and loads it again. The attributes stand
// in for __global__ and __shared__, so that this compiles without HIP's headers.

typedef unsigned words4 __attribute__((ext_vector_type(4)));
typedef __attribute__((address_space(3))) void *lds_pointer;

extern "C" __attribute__((global)) void wide(const words4 *in, words4 *out) {
    __attribute__((shared)) words4 tile[1024];
    const unsigned lane = __builtin_amdgcn_workitem_id_x();
    words4 result;

    asm volatile("ds_write_b128 %1, %2\n"
                 "ds_read_b128 %0, %1\n"
                 "s_waitcnt lgkmcnt(0)"
                 : "=&v"(result)
                 : "v"((lds_pointer)&tile[lane]), "v"(in[lane])
                 : "memory");
    out[4 * lane] = result;
}

extern "C" __attribute__((global)) void narrow(const unsigned *in, unsigned *out) {
    __attribute__((shared)) unsigned short tile[1024];
    const unsigned lane = __builtin_amdgcn_workitem_id_x();
    unsigned result;

    asm volatile("ds_write_b16 %1, %2\n"
                 "ds_read_u16 %0, %1\n"
                 "s_waitcnt lgkmcnt(0)"
                 : "=&v"(result)
                 : "v"((lds_pointer)&tile[lane]), "v"(in[4 * lane])
                 : "memory");
    out[16 * lane] = result;
}
