// The kernel around every probe, for all targets. tools/make-blobs.sh defines:
//   GFX       the target's number, such as 0x90a or 0x1100
//   TARGET_ID its name for the metadata
//
// Nothing here depends on the wave size, so a patch changes no instruction outside the sled. It
// fills in literals only, which `parameter` marks. For rows of other registers, src/probe/wrapper.c
// writes its own code from .Lhead and at both ends of the sled.

#define GFX9 (GFX < 0x1000)
#define GFX101X (GFX >= 0x1010 && GFX < 0x1030)
#define GFX125X (GFX >= 0x1250)
#define UNIFIED_AGPRS (GFX == 0x90a || GFX == 0x942 || GFX == 0x950)

// In wave32 these two set a wave's first SGPRs wrongly unless there are 16, user and system ones
// together. Compilers pad the user SGPRs, which moves the workgroup's index. Wave64 does not mind.
#define PADDED_SGPRS (GFX == 0x1100 || GFX == 0x1102)

#define SLED_WORDS 1024
#define VGPRS 26

// The metadata's count adds VCC, and on gfx9 two more pairs with names.
#if GFX125X
#define SGPRS 66
#define ALL_SGPRS 68
#elif GFX9
#define SGPRS 16
#define ALL_SGPRS 22
#else
#define SGPRS 16
#define ALL_SGPRS 18
#endif

#if GFX9
#define v_add_nc_u32 v_add_u32
#define WAVE 64
#else
#define WAVE 32
#endif

// As enum parameter in src/probe/blob.h.
#define INPUT_PREFIX 0
#define OUTPUT_PREFIX 1
#define FILL_BYTES 2
#define FILL_SHIFT 3
#define FILL_MASK 4
#define FILL_FACTOR 5
#define FILL_BASE 6

.amdhsa_code_object_version 4

// As struct blob_section in src/probe/blob.h. Each `parameter` adds to its list.
.section .cop.probe, "", @progbits
.p2align 2
    .long 1
    .long .Lbody - probe, SLED_WORDS, VGPRS, SGPRS
    .fill 6, 4, 0

// Takes the bytes of --lds-fill FILE.
.section .cop.fill, "", @progbits
    .byte 0

// Takes the lists of --inputs and --outputs.
.section .cop.registers, "", @progbits
    .byte 0

// As struct blob_marks in src/probe/blob.h.
.section .cop.marks, "", @progbits
.p2align 2
    .long .Lhead - probe, .Lmaybe_fill - probe, .Lmaybe_dump - probe

// Marks the literal of the instruction before it. .Lunset is defined last, so it is never inlined.
.macro parameter which
.Lafter\@:
    .pushsection .cop.probe
    .long .Lafter\@ - 4 - probe, \which
    .popsection
.endm

.macro wait_scalar
#if GFX >= 0x1200
    s_wait_kmcnt 0
#else
    s_waitcnt lgkmcnt(0)
#endif
.endm

.macro wait_lds_and_loads
#if GFX >= 0x1200
    s_wait_loadcnt_dscnt 0
#else
    s_waitcnt vmcnt(0) lgkmcnt(0)
#endif
.endm

.macro barrier
#if GFX >= 0x1200
    s_barrier_signal -1
    s_barrier_wait -1
#else
    s_barrier
#endif
.endm

// Before EXEC, or a register that a memory access reads, is overwritten.
.macro wait_operands_read
#if GFX101X
    s_waitcnt_depctr 0xff03
#elif GFX125X
    s_wait_xcnt 0
#endif
.endm

// On gfx101x, a DS and a global access must not be just a branch apart.
.macro separate_lds_from_global
#if GFX101X
    s_waitcnt_vscnt null, 0
#endif
.endm

// From gfx11, a scalar write lands late in an SGPR that a vector instruction of the body has read.
.macro wait_scalar_write
#if GFX >= 0x1100
    s_waitcnt_depctr 0xfffe
#endif
.endm

// Moves a buffer's address to this workgroup's rows. Each workgroup has a prefix of `prefix`
// bytes, then a row of 1 << `row_shift` bytes for each of its s8 lanes.
.macro seek_rows low, high, prefix, row_shift
    s_lshl_b32 s14, s8, \row_shift
    s_add_u32 s14, s14, \prefix
    s_mul_i32 s14, s14, s9
    s_add_u32 s14, s14, \prefix
    s_add_u32 \low, \low, s14
    s_addc_u32 \high, \high, 0
.endm

// Filling and dumping fall to 32 lanes of the first wave, each with its byte address in v3.
.macro first_wave_only others
    v_readfirstlane_b32 s13, v2
    s_cmp_lg_u32 s13, 0
    s_cbranch_scc1 \others
    wait_operands_read
    s_mov_b32 exec_lo, -1
    s_mov_b32 exec_hi, 0
    v_mbcnt_lo_u32_b32 v3, -1, 0
    v_lshlrev_b32 v3, 2, v3
.endm

// Goes round again until the bytes in `left` are done.
.macro next_128_bytes left, again
    wait_operands_read
    v_add_nc_u32 v3, 128, v3
    s_sub_u32 \left, \left, 128
    wait_scalar_write
    s_cmp_gt_i32 \left, 0
    s_cbranch_scc1 \again
.endm

.text
.globl probe
.protected probe
.p2align 8
.type probe, @function
probe:
#if GFX125X
    // The entry sequence that LLVM's assembler asks for on this family.
    s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 25, 1), 1
    s_mov_b64 s[64:65], 0
    v_nop
    global_prefetch_b8 v0, s[64:65] scope:SCOPE_SE
    s_wait_xcnt 0
#endif
#if GFX >= 0x1200
    s_mov_b32 s9, ttmp9 // the workgroup's index
#elif PADDED_SGPRS
    s_mov_b32 s9, s15
#else
    s_mov_b32 s9, s4
#endif
.Lhead:
    s_load_dword s8, s[0:1], 4 // its size, from the dispatch packet
    s_load_dwordx4 s[4:7], s[2:3], 0
    wait_scalar

    // Another runner may launch part of a wave. The other lanes get -1 in v2, by which the end of
    // the kernel finds EXEC again without reserving a register.
    s_mov_b64 s[10:11], exec
    s_mov_b64 exec, -1
    v_mov_b32 v2, -1
    s_mov_b64 exec, s[10:11]
    v_lshlrev_b32 v1, 4, v0
    v_lshlrev_b32 v2, 6, v0

    s_and_b32 s8, s8, 0xffff
    s_mov_b32 s12, .Lunset
    parameter INPUT_PREFIX
    s_mov_b32 s13, .Lunset
    parameter OUTPUT_PREFIX
    seek_rows s4, s5, s12, 4
    seek_rows s6, s7, s13, 6
    global_load_dwordx4 v[4:7], v1, s[4:5]
    .irp result, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25
    v_mov_b32 v\result, 0
    .endr

    // The fill needs v2, s[4:5], EXEC in s[10:11], and the input's prefix in s12.
.Lmaybe_fill:
    s_mov_b32 s8, .Lunset
    parameter FILL_BYTES
    s_cmp_eq_u32 s8, 0
    s_cbranch_scc1 .Lready
    first_wave_only .Lfilled
    s_sub_u32 s14, s4, s12
    s_subb_u32 s15, s5, 0
.Lfill:
    // A pattern's word is (address >> shift & mask) * factor + base; a file's is in the prefix.
    v_lshrrev_b32 v8, .Lunset, v3
    parameter FILL_SHIFT
    v_and_b32 v8, .Lunset, v8
    parameter FILL_MASK
    v_mov_b32 v9, .Lunset
    parameter FILL_FACTOR
    v_mul_lo_u32 v8, v8, v9
    v_add_nc_u32 v8, .Lunset, v8
    parameter FILL_BASE
    s_cmp_eq_u32 s12, 0
    s_cbranch_scc1 .Lstore
    separate_lds_from_global
    global_load_dword v8, v3, s[14:15]
    wait_lds_and_loads
.Lstore:
    separate_lds_from_global
    ds_write_b32 v3, v8
    next_128_bytes s8, .Lfill
    s_mov_b64 exec, s[10:11]
.Lfilled:
    wait_lds_and_loads
    barrier
.Lready:
    wait_lds_and_loads
    separate_lds_from_global

    // A patch puts the body here, and after it a branch over the rest.
.Lbody:
    .rept SLED_WORDS
    s_nop 0
    .endr

    wait_lds_and_loads
    wait_operands_read
    separate_lds_from_global
    s_mov_b64 exec, -1
#if GFX101X
    s_waitcnt_depctr 0xfffe // v_cmpx must not overtake a scalar read of EXEC
#endif
    v_cmpx_ne_u32 -1, v2
#if GFX9
    s_nop 4 // a vector write of EXEC, then a global access
#endif
    global_store_dwordx4 v2, v[10:13], s[6:7]
    global_store_dwordx4 v2, v[14:17], s[6:7] offset:16
    global_store_dwordx4 v2, v[18:21], s[6:7] offset:32
    global_store_dwordx4 v2, v[22:25], s[6:7] offset:48

    // The dump needs v2 and s[6:7].
.Lmaybe_dump:
    s_cmp_eq_u32 0, .Lunset
    parameter OUTPUT_PREFIX
    s_cbranch_scc1 .Lend
    barrier
    first_wave_only .Lend
    s_mov_b32 s8, .Lunset
    parameter OUTPUT_PREFIX
    wait_scalar_write
    s_sub_u32 s14, s6, s8
    s_subb_u32 s15, s7, 0
    wait_scalar_write
.Ldump:
    separate_lds_from_global
    ds_read_b32 v8, v3
    wait_lds_and_loads
    separate_lds_from_global
    global_store_dword v3, v8, s[14:15]
    next_128_bytes s8, .Ldump
.Lend:
    s_endpgm
.size probe, . - probe

// The instruction cache reads ahead, past the last kernel.
#if UNIFIED_AGPRS
.p2alignl 6, 0xbf800000
.fill 256, 4, 0xbf800000
#elif GFX >= 0x1100
.p2alignl 7, 0xbf9f0000
.fill 96, 4, 0xbf9f0000
#elif GFX >= 0x1000
.p2alignl 6, 0xbf9f0000
.fill 48, 4, 0xbf9f0000
#endif

.set .Lunset, 0

.rodata
.p2align 6
.amdhsa_kernel probe
    .amdhsa_group_segment_fixed_size 4096
    .amdhsa_kernarg_size 16
    .amdhsa_user_sgpr_dispatch_ptr 1
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
#if PADDED_SGPRS
    .amdhsa_user_sgpr_count 15
#endif
    .amdhsa_system_sgpr_workgroup_id_x 1
    .amdhsa_next_free_vgpr VGPRS
    .amdhsa_next_free_sgpr SGPRS
    .amdhsa_float_denorm_mode_32 3
    .amdhsa_float_denorm_mode_16_64 3
#if UNIFIED_AGPRS
    .amdhsa_accum_offset (VGPRS + 3) / 4 * 4
#endif
#if !GFX9
    .amdhsa_wavefront_size32 1
#endif
.end_amdhsa_kernel

.amdgpu_metadata
{
  amdhsa.version: [1, 1],
  amdhsa.target: TARGET_ID,
  amdhsa.kernels: [{
    .name: probe,
    .symbol: probe.kd,
    .args: [
      {.name: input, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global},
      {.name: output, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global}
    ],
    .kernarg_segment_size: 16,
    .kernarg_segment_align: 8,
    .group_segment_fixed_size: 4096,
    .private_segment_fixed_size: 0,
    .max_flat_workgroup_size: 1024,
    .wavefront_size: WAVE,
#if UNIFIED_AGPRS || GFX == 0x908
    .agpr_count: 0,
#endif
    .sgpr_count: ALL_SGPRS,
    .vgpr_count: VGPRS
  }]
}
.end_amdgpu_metadata
