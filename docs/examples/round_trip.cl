// Each lane stores its input in LDS with inline assembly, and loads it again.

kernel void wide(global const uint4 *in, global uint4 *out) {
    local uint4 tile[256];
    const uint lane = __builtin_amdgcn_workitem_id_x();
    uint4 result;

    __asm__ volatile("ds_write_b128 %1, %2\n"
                     "ds_read_b128 %0, %1\n"
                     "s_waitcnt lgkmcnt(0)"
                     : "=&v"(result)
                     : "v"(&tile[lane]), "v"(in[lane])
                     : "memory");
    out[4 * lane] = result;
}

kernel void narrow(global const uint *in, global uint *out) {
    local ushort tile[256];
    const uint lane = __builtin_amdgcn_workitem_id_x();
    uint result;

    __asm__ volatile("ds_write_b16 %1, %2\n"
                     "ds_read_u16 %0, %1\n"
                     "s_waitcnt lgkmcnt(0)"
                     : "=&v"(result)
                     : "v"(&tile[lane]), "v"(in[4 * lane])
                     : "memory");
    out[16 * lane] = result;
}
