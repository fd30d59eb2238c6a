// The benchmark's probe as people build it without cop: the least kernel that follows the convention.
.text
.globl probe
.p2align 8
.type probe, @function
probe:
    s_load_dwordx4 s[4:7], s[0:1], 0
    v_lshlrev_b32 v1, 4, v0
    v_lshlrev_b32 v2, 6, v0
    s_waitcnt lgkmcnt(0)
    global_load_dwordx4 v[4:7], v1, s[4:5]
    s_waitcnt vmcnt(0)
    ds_write_b128 v1, v[4:7]
    ds_read_b128 v[10:13], v1
    s_waitcnt lgkmcnt(0)
    global_store_dwordx4 v2, v[10:13], s[6:7]
    s_endpgm

.rodata
.p2align 6
.amdhsa_kernel probe
    .amdhsa_group_segment_fixed_size 4096
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_next_free_vgpr 26
    .amdhsa_next_free_sgpr 8
    .amdhsa_wavefront_size32 1
.end_amdhsa_kernel

.amdgpu_metadata
---
amdhsa.version: [1, 1]
amdhsa.kernels:
  - .name: probe
    .symbol: probe.kd
    .kernarg_segment_size: 16
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 4096
    .private_segment_fixed_size: 0
    .wavefront_size: 32
    .max_flat_workgroup_size: 1024
    .sgpr_count: 10
    .vgpr_count: 26
...
.end_amdgpu_metadata
