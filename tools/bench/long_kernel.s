// A kernel of about INSTRUCTIONS instructions, a fifth of them branches. Its loops overlap in a
// chain, and loads stay under way across them, which is the hard case for a flow analysis.
.text
.globl long
.p2align 8
.type long,@function
long:
    s_load_dword s8, s[0:1], 0
1:
.rept INSTRUCTIONS / 10
    global_load_dword v1, v0, s[0:1]
    ds_read_b32 v2, v0
    s_cbranch_execz 3f
    v_add_f32 v3, v3, v4
3:  global_load_dword v5, v0, s[0:1]
    s_waitcnt vmcnt(1)
    v_mul_f32 v4, v1, v3
    s_cmp_eq_u32 s2, s3
    s_cbranch_scc1 1b
1:  s_add_u32 s2, s2, 1
.endr
    s_endpgm
.size long, . - long

.rodata
.p2align 6
.amdhsa_kernel long
    .amdhsa_group_segment_fixed_size 4
    .amdhsa_next_free_vgpr 8
    .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel
