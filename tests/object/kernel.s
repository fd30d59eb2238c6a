// A sound kernel, which the tests change in one way at a time.
.amdhsa_code_object_version 4
.text
.globl k
.p2align 8
.type k,@function
k:
    v_mov_b32 v1, 0xd8340000        // 0x00
    s_cbranch_scc0 .Lskip           // 0x08
    ds_write_b32 v0, v1             // 0x0c
    s_sleep 1                       // 0x14
.Lskip:
    v_mov_b32 v2, 0x12345           // 0x18
    s_nop 0                         // 0x20
    s_nop 0
    s_nop 0
    s_nop 0
    s_endpgm                        // 0x30
    s_nop 0
    s_nop 0

.rodata
.p2align 6
.amdhsa_kernel k
    .amdhsa_group_segment_fixed_size 64
    .amdhsa_kernarg_size 16
    .amdhsa_next_free_vgpr 4
    .amdhsa_next_free_sgpr 8
.end_amdhsa_kernel

.amdgpu_metadata
---
amdhsa.version: [1, 1]
amdhsa.target: amdgcn-amd-amdhsa--TARGET
amdhsa.kernels:
  - .name: k
    .symbol: k.kd
    .args: [{.offset: 8, .size: 8, .value_kind: by_value}]
    .kernarg_segment_size: 16
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 64
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 14
    .vgpr_count: 4
    .max_flat_workgroup_size: 1024
...
.end_amdgpu_metadata
