// Transposes a tile of 32 x 32 words through LDS.
__attribute__((reqd_work_group_size(32, 32, 1))) kernel void transpose(global int *data) {
    local int tile[32][32];
    const int x = __builtin_amdgcn_workitem_id_x(), y = __builtin_amdgcn_workitem_id_y();

    tile[y][x] = data[32 * y + x];
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
    data[32 * y + x] = tile[x][y];
}
