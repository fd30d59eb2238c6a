/* cop lint on kernels that are written by hand. */
#include "analysis/handwritten.h"

/* The findings, such as "8 wait-result;". */
static const char *findings_in(struct source source) {
    assemble(source);
    const struct outcome outcome =
        sh("cop lint k.co --format json | sed -E "
           "'s/.*\"offset\":([0-9]+),\"rule\":\"([^\"]*)\".*/\\1 \\2/' | "
           "tr '\\n' ';'");
    cr_assert_eq(outcome.status, *outcome.out != '\0', "%s", outcome.err);
    return outcome.out;
}

#define finds(expected, ...) cr_expect_str_eq(findings_in((struct source){__VA_ARGS__}), expected)
#define END " / s_endpgm"
#define LDS ".amdhsa_group_segment_fixed_size 256"
#define LOAD(result) "global_load_dword " result ", v0, s[0:1] / "

/* clang-format off */
Test(lint_kernel, what_returns_in_order) {
    finds("", "gfx906", LOAD("v1") LOAD("v2") "s_waitcnt vmcnt(1) / v_mov_b32 v3, v1" END);
    finds("20 wait-result;", "gfx906", LOAD("v1") LOAD("v2") "s_waitcnt vmcnt(1) / v_mov_b32 v3, v2" END);
    /* Stores share the counter on gfx9 only. */
    finds("", "gfx906", LOAD("v1") "s_nop 0 / global_store_dword v0, v2, s[0:1] / s_waitcnt vmcnt(1) / v_mov_b32 v3, v1" END);
    finds("20 wait-result;", "gfx1030", LOAD("v1") "global_store_dword v0, v2, s[0:1] / s_waitcnt vmcnt(1) / v_mov_b32 v3, v1" END);
    finds("", "gfx1100", LOAD("v1") LOAD("v1") "s_nop 0" END);
    finds("12 wait-result;", "gfx1200", LOAD("v1") LOAD("v1") "s_nop 0" END);
}

Test(lint_kernel, what_returns_out_of_order) {
    finds("20 wait-result;", "gfx1030", "s_load_dword s2, s[0:1], 0 / s_load_dword s3, s[0:1], 4 / s_waitcnt lgkmcnt(1) / s_mov_b32 s4, s2" END);
    finds("20 wait-result;", "gfx906", "ds_read_b32 v1, v0 / s_load_dword s3, s[0:1], 4 / s_waitcnt lgkmcnt(1) / v_mov_b32 v2, v1" END, LDS);
    finds("12 wait-result;", "gfx906", "flat_load_dword v2, v[0:1] / s_waitcnt vmcnt(0) / v_mov_b32 v3, v2" END);
    finds("20 wait-result;", "gfx906", "flat_load_dword v2, v[0:1] / flat_load_dword v3, v[0:1] / s_waitcnt vmcnt(1) lgkmcnt(1) / v_mov_b32 v4, v2" END);
    finds("", "gfx1030", "flat_load_dword v2, v[0:1] / flat_load_dword v3, v[0:1] / s_waitcnt vmcnt(1) lgkmcnt(1) / v_mov_b32 v4, v2" END);
    finds("16 wait-result;", "gfx1200", "image_sample v4, v0, s[0:7], s[8:11] dmask:1 dim:SQ_RSRC_IMG_1D / s_wait_loadcnt 0 / v_mov_b32 v5, v4" END);
}

Test(lint_kernel, follows_loops) {
    finds("0 wait-result;", "gfx1100", "top: v_mov_b32 v2, v1 / " LOAD("v1") "s_cbranch_scc1 top" END);
    finds("", "gfx1100", LOAD("v1") "top: " LOAD("v2") "s_waitcnt vmcnt(1) / v_mov_b32 v3, v1 / " LOAD("v1") "s_waitcnt vmcnt(1) / v_mov_b32 v3, v2 / s_cbranch_scc1 top" END);
    finds("0 dpp-vgpr;", "gfx900", "top: v_mov_b32_dpp v2, v1 row_shr:1 / v_mov_b32 v1, 0 / s_cbranch_scc1 top" END);
}

Test(lint_kernel, keeps_many_loads_in_mind_across_many_branches) {
    finds("400480 wait-result;", "gfx1030", ".set n, 4 / .rept 60 / " LOAD("v[n]") ".set n, n + 1 / .endr / .rept 50000 / s_cbranch_scc0 1 / v_mov_b32 v1, v2 / .endr / v_mov_b32 v1, v9" END, ".amdhsa_next_free_vgpr 64");
}

Test(lint_kernel, lds_among_waves) {
    finds("8 wait-barrier;", "gfx90a", "ds_write_b32 v0, v1 / s_barrier" END, LDS);
    finds("", "gfx90a", "ds_read_b32 v1, v0 / s_barrier" END, LDS);
    finds("16 wait-lds-copy;", "gfx942", "s_mov_b32 m0, 0 / s_nop 0 / global_load_lds_dword v0, s[0:1] / ds_read_b32 v1, v0" END, LDS);
    finds("", "gfx942", "s_mov_b32 m0, 0 / s_nop 0 / global_load_lds_dword v0, s[0:1] / global_load_lds_dword v1, s[0:1] / s_waitcnt vmcnt(1) / ds_read_b32 v2, v0" END, LDS);
    finds("0 unset-m0;", "gfx942", "global_load_lds_dword v0, s[0:1]" END, LDS);
}

/* Tensor loads and stores keep one order (CDNA5 manual, 10.11.1), and asynchronous loads another. */
Test(lint_kernel, asynccnt_and_tensorcnt) {
#define ASYNC_LOAD "global_load_async_to_lds_b32 v0, v1, s[0:1] / "
#define ASYNC_STORE "global_store_async_from_lds_b32 v1, v0, s[0:1] / "
#define TENSOR_LOAD "tensor_load_to_lds s[0:3], s[4:11] / "
#define TENSOR_STORE "tensor_store_from_lds s[0:3], s[4:11] / "
#define READ "ds_load_b32 v2, v0" END
    finds("16 wait-lds-copy;", "gfx1250", ASYNC_LOAD "s_wait_loadcnt 0 / " READ, LDS);
    assert_contains(sh("cop lint k.co").out, "put 's_wait_asynccnt 0' before");
    finds("", "gfx1250", ASYNC_LOAD ASYNC_LOAD "s_wait_asynccnt 1 / " READ, LDS);
    finds("28 wait-lds-copy;", "gfx1250", ASYNC_LOAD ASYNC_LOAD "s_wait_asynccnt 2 / " READ, LDS);
    finds("12 wait-lds-copy;", "gfx1250", ASYNC_LOAD ASYNC_STORE "s_nop 0" END, LDS);
    finds("16 wait-lds-copy;", "gfx1250", TENSOR_LOAD "s_wait_asynccnt 0 / " READ, LDS);
    assert_contains(sh("cop lint k.co").out, "put 's_wait_tensorcnt 0' before");
    finds("", "gfx1250", TENSOR_LOAD TENSOR_STORE "s_wait_tensorcnt 1 / " READ, LDS);
    finds("", "gfx1250", ASYNC_LOAD TENSOR_LOAD "s_wait_tensorcnt 0 / " READ, LDS);
}

Test(lint_kernel, a_read_may_be_for_what_another_wave_stored) {
    finds("", "gfx942", "s_cbranch_scc0 on / ds_write_b32 v0, v1 / s_waitcnt 0 / on: s_barrier / s_mov_b32 m0, 128 / s_nop 0 / global_load_lds_dword v0, s[0:1] / ds_read_b32 v1, v0" END, LDS);
}

/* llc-22 puts s_mov_b64 vcc, vcc before the first branch. The Vega manual gives the 5 wait states. */
Test(lint_kernel, vccz) {
    finds("4 vccz;", "gfx900", "s_mov_b32 vcc_lo, 1 / s_cbranch_vccz 0" END);
    finds("", "gfx900", "s_mov_b32 vcc_hi, 1 / s_mov_b64 vcc, vcc / s_cbranch_vccnz 0" END);
    finds("", "gfx1030", "s_mov_b32 vcc_lo, 1 / s_cbranch_vccz 0" END);
    finds("8 vccz;", "gfx900", "v_cmp_eq_u32 vcc, 0, v0 / s_nop 3 / v_mov_b32 v1, src_vccz" END);
    finds("", "gfx900", "v_cmp_eq_u32 vcc, 0, v0 / s_nop 4 / v_mov_b32 v1, src_vccz" END);
}

Test(lint_kernel, single_instructions) {
    finds("8 wait-cache;", "gfx1030", LOAD("v1") "buffer_gl0_inv" END);
    finds("0 stands-apart;", "gfx1100", "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)" END);
    finds("", "gfx1100", "s_nop 0 / s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)" END);
    finds("4 wait-gds;", "gfx1030", "s_mov_b32 m0, 0 / ds_gws_sema_v gds / s_nop 0" END);
    finds("0 branch-3f;", "gfx1010", ".long 0xbf84003f / .fill 63, 4, 0xbf800000" END);
}

/* llc-22 pads the first and not the second. */
Test(lint_kernel, writes_of_mode_on_gfx1250) {
    finds("0 stands-apart;", "gfx1250", "s_setreg_b32 hwreg(HW_REG_WAVE_MODE, 0, 1), s0" END);
    finds("", "gfx1250", "s_setreg_b32 hwreg(HW_REG_WAVE_MODE, 0, 4), s0" END);
}

/* The write alone does no harm. */
Test(lint_kernel, masks_of_gfx11) {
#define MASKED "v_cndmask_b32 v0, 0, 1, s[0:1] / s_mov_b64 s[0:1], 0 / "
    const char *const wide = ".amdhsa_wavefront_size32 0";
    finds("12 mask-write;", "gfx1100", MASKED "s_mov_b32 s2, s1" END, wide);
    finds("", "gfx1100", MASKED "s_waitcnt_depctr 0xfffe / s_mov_b32 s2, s1" END, wide);
    finds("", "gfx1100", MASKED "s_mov_b32 s2, s3" END, wide);
    finds("12 partial-forward;", "gfx1100", "v_mov_b32 v0, 0 / s_mov_b64 exec, -1 / v_mov_b32 v1, 0 / v_add_f32 v2, v0, v1" END, wide);
}

Test(lint_kernel, high_vgprs_of_gfx1250) {
    const char *const many = ".amdhsa_next_free_vgpr 512";
    finds("", "gfx1250", LOAD("v1") "s_set_vgpr_msb 1 / v_mov_b32 v2, v1" END, many);
    finds("20 wait-result;", "gfx1250", "s_set_vgpr_msb 0x40 / " LOAD("v1") "s_set_vgpr_msb 0x4001 / v_mov_b32 v2, v1" END, many);
    finds("4 registers;", "gfx1250", "s_set_vgpr_msb 0x80 / v_mov_b32 v2, 0" END, many);
}

Test(lint_kernel, descriptor) {
    finds("", "gfx1100", "v_mov_b32 v31, 0" END);
    finds("4 registers;", "gfx1100", "s_nop 0 / v_mov_b32 v32, 0 / v_mov_b32 v33, 0" END);
    finds("0 registers;", "gfx90a", "v_mov_b32 v16, 0" END);
    finds("8 registers;", "gfx90a", "v_accvgpr_write_b32 a15, 0 / v_accvgpr_write_b32 a16, 0" END);
    finds("0 registers;", "gfx906", "s_mov_b32 s40, 0" END);
    finds("0 lds-size;", "gfx1100", "ds_store_b32 v0, v1" END);
    finds("", "gfx1100", "ds_bpermute_b32 v2, v0, v1" END);
    finds("0 scratch-size;", "gfx1100", "scratch_store_b32 off, v0, off" END);
    finds("", "gfx1100", "scratch_store_b32 off, v0, off" END, ".amdhsa_private_segment_fixed_size 4 / .amdhsa_enable_private_segment 1");
    finds("0 scratch-size;", "gfx906", "buffer_store_dword v0, off, s[0:3], 0" END, ".amdhsa_user_sgpr_private_segment_buffer 1");
    finds("0 wave-size;", "gfx1100", "s_and_saveexec_b64 s[0:1], s[2:3]" END, ".amdhsa_wavefront_size32 1");
    finds("0 wave-size;", "gfx1100", "s_and_b32 exec_lo, exec_lo, s0" END, ".amdhsa_wavefront_size32 0");
    finds("0 wave-size;", "gfx1100", "s_cselect_b32 vcc_lo, -1, 0 / v_cndmask_b32 v0, 0, v1" END, ".amdhsa_wavefront_size32 0");
    finds("0 wave-size;", "gfx1100", ".long 0xd44a0001, 0x00020080" END, ".amdhsa_wavefront_size32 0"); /* v_cmp_eq_u32 s1, 0, v0 */
    finds("4 wave-size;", "gfx1100", "v_cmp_eq_u32 vcc_lo, 0, v0 / s_and_b64 s[0:1], vcc, s[2:3]" END, ".amdhsa_wavefront_size32 1");
    finds("0 lds-size;", "gfx1100", "ds_store_b32 v0, v1 offset:256" END, LDS);
    finds("", "gfx1100", "v_sub_nc_u32 v0, -4, v0 / ds_store_b32 v0, v1 offset:256" END, LDS);
    finds("0 scratch-size;", "gfx1100", "scratch_store_b32 off, v0, off offset:4" END, ".amdhsa_private_segment_fixed_size 4 / .amdhsa_enable_private_segment 1");
    finds("0 shift64;", "gfx90a", "v_lshlrev_b64 v[0:1], v15, v[0:1]" END, ".amdhsa_next_free_vgpr 16");
}

#define SCRATCH ".amdhsa_private_segment_fixed_size 20 / .amdhsa_enable_private_segment 1"

Test(lint_kernel, the_last_byte_of_an_access_counts) {
    finds("0 lds-size;", "gfx1100", "ds_load_b128 v[4:7], v0 offset:252" END, LDS);
    finds("0 lds-size;", "gfx1100", "ds_store_b32 v0, v1 offset:253" END, LDS);
    finds("", "gfx1100", "ds_store_b32 v0, v1 offset:252" END, LDS);
    finds("", "gfx1100", "ds_load_b128 v[4:7], v0 offset:240" END, LDS);
    finds("", "gfx1100", "ds_load_b128 v[4:7], v0" END, ".amdhsa_group_segment_fixed_size 12");
    finds("0 lds-size;", "gfx1100", "ds_store_b128 v0, v[4:7]" END, ".amdhsa_group_segment_fixed_size 12");
    finds("", "gfx1100", "scratch_store_b128 off, v[4:7], off offset:4" END, SCRATCH);
    finds("0 scratch-size;", "gfx1100", "scratch_store_b128 off, v[4:7], off offset:8" END, SCRATCH);
    finds("0 scratch-size;", "gfx1100", "scratch_load_b128 v[4:7], off, off offset:8" END, SCRATCH);
    finds("", "gfx1200", "s_mov_b32 m0, 3 / scratch_store_block off, v[0:31], off" END, SCRATCH);
}

Test(lint_kernel, paths) {
    finds("0 branch-target;", "gfx906", "s_cbranch_scc0 100" END);
    finds("0 branch-target;", "gfx906", "s_cbranch_scc0 1 / v_mov_b32 v0, 0x12345" END);
    finds("8 runs-off-end;", "gfx906", "s_cbranch_scc0 on / s_endpgm / on: v_mov_b32 v0, 0");
    finds("0 runs-off-end;", "gfx1100", "v_mov_b32 v0, 0 / s_code_end / s_code_end");
    finds("", "gfx906", "s_endpgm / v_mov_b32 v99, 0");
    finds("32 wait-result;", "gfx906", LOAD("v1") "s_getpc_b64 s[4:5] / s_add_u32 s4, s4, 20 / s_addc_u32 s5, s5, 0 / s_setpc_b64 s[4:5] / s_endpgm / s_endpgm / v_mov_b32 v2, v1" END);
    finds("8 branch-target;", "gfx1250", "s_branch on / s_endpgm / s_branch 100 / on: s_add_pc_i64 -8");
    finds("", "gfx1250", "s_branch on / s_endpgm / s_branch 100 / on: s_add_pc_i64 -9");
    finds("", "gfx906", "s_setpc_b64 s[4:5]");
    assert_fails(sh("cop lint k.co"), 0, "k+0x0: note: s_setpc_b64 at 0x0 goes to an address");
}

#define CALL LOAD("v1") "s_getpc_b64 s[4:5] / s_add_u32 s4, s4, f@rel32@lo+4 / s_addc_u32 s5, s5, f@rel32@hi+12 / s_swappc_b64 s[30:31], s[4:5] / v_mov_b32 v2, v1" END
#define FUNCTION(code) NULL, ".type f,@function / f: " code " / s_setpc_b64 s[30:31] / .size f, .-f"

Test(lint_kernel, calling_convention) {
    finds("", "gfx906", CALL, FUNCTION("s_waitcnt 0 / v_mov_b32 v0, v1"));
    finds("0 wait-result;", "gfx906", CALL, FUNCTION("v_mov_b32 v0, v1 / s_waitcnt 0"));
    finds("12 wait-return;", "gfx906", CALL, FUNCTION("s_waitcnt 0 / " LOAD("v1") ""));
    finds("28 registers;", "gfx906", CALL, FUNCTION("s_waitcnt 0 / v_mov_b32 v40, 0"));
}
/* clang-format on */

Test(lint_kernel, command_line) {
    assemble((struct source){"gfx900", "v_add_u32 v8, v4, v5 / s_nop 0 / v_mov_b32_dpp v10, v8 "
                                       "row_shr:1 / ds_write_b32 v0, v1" END});
    const struct outcome outcome = sh("cop lint k.co --disable LDS-size");
    assert_fails(outcome, 1, "1 finding in 1 kernel, of 5 instructions");
    cr_assert_str_eq(outcome.out,
                     "gfx900: k+0x8: hazard: v_mov_b32 at 0x8 reads v8 one wait state after "
                     "v_add_u32 at 0x0 wrote it, and needs two [dpp-vgpr]\n"
                     "     0x0  v_add_u32_e32 v8, v4, v5\n"
                     "     0x8  v_mov_b32_dpp v10, v8 row_shr:1 row_mask:0xf bank_mask:0xf\n"
                     "  help: put 's_nop 0' before v_mov_b32 at 0x8, or put 's_nop 1' in place of "
                     "the s_nop at 0x4\n");
    sh_ok("cop lint k.co --disable lds-size --disable dpp-vgpr,clause");
    assert_fails(sh("cop lint k.co --disable dpp-vgr"), 2, "did you mean dpp-vgpr?");
    assert_fails(sh("cop lint k.co --kernel other"), 2, "no kernel or function 'other'");
    assert_fails(sh("cop lint"), 2, "either a FILE or --rules");
    assert_contains(sh_ok("cop lint --rules"), "\nruns-off-end ");
}
