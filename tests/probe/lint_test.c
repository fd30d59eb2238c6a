#include "support/probes.h"

static void warns(const char *target, const char *body, const char *warning) {
    assert_contains(warnings_of(run_on_model(format_text("target=%s", target), body, NULL)),
                    warning);
}

static void is_clean(const char *target, const char *body) {
    const cop_record *const record = run_on_model(format_text("target=%s", target), body, NULL);
    cr_assert_null(cop_record_error(record), "%s", body);
    cr_assert_str_empty(warnings_of(record), "%s", body);
}

#define LOADS "ds_read_b32 v10, v1 / ds_read_b32 v11, v1 offset:4 / "

/* clang-format off */
Test(lint, waits) {
    warns("gfx950", LOADS "s_waitcnt lgkmcnt(1) / v_mov_b32 v12, v10 / v_mov_b32 v13, v11", "5: line 5 reads v11, which line 2 is still loading; put 's_waitcnt lgkmcnt(0)'");
    warns("gfx950", LOADS "v_mov_b32 v10, 0", "line 3 overwrites v10, which line 1 is still loading; put 's_waitcnt lgkmcnt(1)'");
    warns("gfx1200", LOADS "s_wait_loadcnt 0 / ds_store_b32 v1, v11", "put 's_wait_dscnt 0'");
    warns("gfx1100", LOADS "s_waitcnt vmcnt(0) / ds_load_b32 v12, v10", "line 4 reads v10");
    is_clean("gfx950", LOADS "s_waitcnt lgkmcnt(1) / v_mov_b32 v12, v10");
    is_clean("gfx950", LOADS "ds_read_b32 v10, v2");
    is_clean("gfx1200", LOADS "s_wait_loadcnt_dscnt 0x100 / v_mov_b32 v12, v11");
    is_clean("gfx1030", LOADS "s_waitcnt_lgkmcnt null, 0 / v_mov_b32 v12, v11");
}

Test(lint, follows_branches) {
    warns("gfx1100", "s_mov_b32 s8, 2 / top: v_mov_b32 v11, v10 / ds_load_b32 v10, v1 / s_sub_u32 s8, s8, 1 / s_cmp_lg_u32 s8, 0 / s_cbranch_scc1 top", "line 2 reads v10, which line 3");
    warns("gfx1100", "ds_load_b32 v10, v1 / s_cbranch_execnz on / s_waitcnt lgkmcnt(0) / on: v_mov_b32 v11, v10", "line 4 reads v10");
    is_clean("gfx1100", "ds_load_b32 v10, v1 / s_branch wait / use: v_mov_b32 v11, v10 / s_branch end / wait: s_waitcnt lgkmcnt(0) / s_branch use / end:");
    warns("gfx1100", "s_branch 1 / v_mov_b32 v10, 0xbf800001", "lands inside an instruction");
    warns("gfx1100", "s_endpgm", "before the kernel stores its results");
    warns("gfx1030", LOADS "s_waitcnt_lgkmcnt s4, 0 / v_mov_b32 v12, v11", "line 4 reads v11");
    warns("gfx1100", "s_cbranch_execz 100", "leaves the body");
}

Test(lint, barriers_and_m0) {
    warns("gfx900", "ds_write_b32 v1, v4 / s_barrier", "2: this barrier has no wait");
    warns("gfx1200", "ds_store_b32 v1, v4 / s_barrier_signal -1 / s_barrier_wait -1", "2: this barrier has no wait");
    is_clean("gfx900", "ds_write_b32 v1, v4 / s_waitcnt lgkmcnt(0) / s_barrier");
    warns("gfx1100", "ds_store_addtid_b32 v4", "needs M0");
    warns("gfx1100", "ds_append v10", "needs M0");
    is_clean("gfx1100", "s_mov_b32 m0, 0 / ds_store_addtid_b32 v4");
}

Test(lint, results_of_barriers) {
    warns("gfx1200", "s_barrier_signal_isfirst -1 / s_cselect_b32 s8, 1, 0", "line 2 uses SCC, which line 1 has yet to write; put 's_wait_kmcnt 0'");
    warns("gfx1200", "s_get_barrier_state s8, -1 / s_barrier_wait -1 / v_mov_b32 v10, s8", "line 3 uses s8");
    warns("gfx1250", "s_barrier_leave", "1: the result of s_barrier_leave may land after the body");
    warns("gfx1250", "s_barrier_leave / s_cbranch_execz end / s_wait_kmcnt 0 / end:", "may land after the body");
    warns("gfx1250", "s_get_barrier_state vcc_lo, -1 / s_cbranch_vccz on / on: s_wait_kmcnt 0", "line 2 uses vcc_lo");
    warns("gfx1250", "s_get_barrier_state m0, -1 / ds_load_addtid_b32 v10 / s_wait_kmcnt 0", "line 2 uses m0");
    is_clean("gfx1250", "s_barrier_leave / s_mov_b32 s8, 0 / s_wait_kmcnt 0");
    is_clean("gfx1200", "s_barrier_signal_isfirst -1 / s_barrier_wait -1 / s_cselect_b32 s8, 1, 0");
}

Test(lint, hazards) {
    warns("gfx900", "s_mov_b32 m0, 0 / ds_write_addtid_b32 v4", "put 's_nop 0'");
    is_clean("gfx900", "s_mov_b32 m0, 0 / s_nop 0 / ds_write_addtid_b32 v4");
    is_clean("gfx900", "s_mov_b32 m0, 0 / ds_append v10");
    warns("gfx908", "v_accvgpr_read_b32 v3, a0 / s_nop 0 / ds_write_b32 v1, v3", "put 's_nop 1'");
    is_clean("gfx908", "v_accvgpr_read_b32 v3, a0 / s_nop 1 / ds_write_b32 v1, v3");
    is_clean("gfx90a", "v_accvgpr_read_b32 v3, a0 / ds_write_b32 v1, v3");
    warns("gfx1010", "ds_write_b32 v1, v4 / s_mov_b32 exec_lo, 1", "s_waitcnt_depctr 0xff03");
    is_clean("gfx1010", "ds_write_b32 v1, v4 / s_waitcnt_depctr 0xff03 / s_mov_b32 exec_lo, 1");
    is_clean("gfx1030", "ds_write_b32 v1, v4 / s_mov_b32 exec_lo, 1");
    warns("gfx1250", "ds_atomic_async_barrier_arrive_b64 v1", "s_wait_alu 0xff83");
    warns("gfx942", ".long 0xdc7c8000, 0x00060402 / v_mov_b32 v5, 0", "the store on line 1 too soon; put 's_nop 1'");
    warns("gfx900", "v_readfirstlane_b32 s5, v0 / s_nop 0 / .long 0xdc508000, 0x0a040001", "reads s[4:5] too soon after the vector instruction on line 1 writes it; put 's_nop 3'");
}

Test(lint, reach_and_raw_words) {
    warns("gfx1100", "ds_store_b32 v2, v4 offset:2112", "lane 31 reaches LDS byte 4099, beyond the 4096 bytes allocated");
    is_clean("gfx1100", "ds_store_b32 v2, v4 offset:2108");
    warns("gfx1100", "v_mov_b32 v3, 8192 / ds_store_b32 v3, v4", "2: lane 0 reaches LDS byte 8195");
    warns("gfx1100", ".long 0xffffffff", "unchecked");
    warns("gfx1100", ".long 0xd8d80000 / .long 0x0a000001 / v_mov_b32 v11, v10", "line 3 reads v10, which line 1");
}
/* clang-format on */

Test(lint, strict_makes_a_warning_an_error) {
    const char *const command =
        "cop patch --target gfx900 --insn 'ds_write_b32 v1, v4' --insn s_barrier";
    assert_fails(sh("%s --strict -o p.co", command), 2, "<insn>:2:1: error: this barrier");
    cr_assert_not(file_exists("p.co"));
    assert_fails(sh("%s -o p.co", command), 0, "<insn>:2:1: warning: this barrier");
    assert_fails(sh("cop run p.co --strict --backend model"), 2, "error: this barrier");
}
