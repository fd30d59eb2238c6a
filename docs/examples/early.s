// Doubles each lane's word. It uses its second load too early.
.globl twice
.p2align 8
.type twice, @function
twice:
    s_load_dwordx2 s[0:1], s[0:1], 0
    v_lshlrev_b32 v0, 2, v0
    s_waitcnt lgkmcnt(0)
    global_load_dword v1, v0, s[0:1]
    global_load_dword v2, v0, s[0:1]
    s_waitcnt vmcnt(1)
    v_add_u32 v1, v1, v2
    global_store_dword v0, v1, s[0:1]
    s_endpgm
.size twice, . - twice

.rodata
.p2align 6
.amdhsa_kernel twice
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_next_free_vgpr 3
    .amdhsa_next_free_sgpr 2
    .amdhsa_accum_offset 4
.end_amdhsa_kernel
