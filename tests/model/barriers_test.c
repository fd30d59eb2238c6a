/* The expected values follow LLVM's AMDGPUExecutionSynchronization, RDNA4's manual and rocjitsu, as
 * docs/model.md lists them. Row n holds n + 1, and s8 is the index of the wave's first lane. */
#include "expect.h"

static const cop_record *run_waves(const char *target, unsigned waves, const char *body) {
    return run_on_model(format_text("target=%s lds-fill=zero", target),
                        format_text("v_readfirstlane_b32 s8, v0 / %s", body),
                        sh_ok("seq %u", 32 * waves));
}

static void gives(const char *target, unsigned waves, const char *body, size_t row,
                  const char *expected, const char *note) {
    expect_row(run_waves(target, waves, body), body, row, expected, note);
}

static void is_lost(unsigned waves, const char *body, const char *note) {
    gives("gfx1250", waves, body, 0, "????????", note);
}

static void stops(const char *target, unsigned waves, const char *body, cop_status status,
                  const char *text) {
    const cop_message *const error = cop_record_error(run_waves(target, waves, body));
    cr_assert(error && error->status == status, "%s", body);
    assert_contains(error->text, text);
}

#define G125 "gfx1250"
#define SYNC "s_barrier_signal -1 / s_barrier_wait -1 / "
#define INIT(id, count) "s_mov_b32 m0, " #count " << 16 / s_barrier_init " #id " / "
#define SET_UP(count) INIT(1, count) "s_barrier_join 1 / " SYNC
#define MEET "s_barrier_signal 1 / s_barrier_wait 1 / "
#define BELOW(lane, label) "s_cmp_lt_u32 s8, " #lane " / s_cbranch_scc0 " #label " / "
#define STORE "ds_store_b32 v1, v4 / s_wait_dscnt 0 / "
#define LOAD(lanes) "v_xor_b32 v3, 16 * " #lanes ", v1 / ds_load_b32 v10, v3 / s_wait_dscnt 0 / "
#define SHOW_SCC "s_cselect_b32 s9, 1, 0 / v_mov_b32 v10, s9 / "
#define STATE(id) "s_get_barrier_state s9, " #id " / s_wait_kmcnt 0 / v_mov_b32 v10, s9 / "
#define KM "s_wait_kmcnt 0 / "

/* Waves 0 and 1 get barrier 1, and waves 2 and 3 barrier 2. */
#define PAIRS                                                                                      \
    "s_lshr_b32 s9, s8, 6 / s_add_u32 m0, s9, 0x20001 / s_barrier_init m0 / s_barrier_join m0 "    \
    "/ " SYNC
#define PAIR_MEETS "s_barrier_signal m0 / s_barrier_wait 1 / "

/* clang-format off */
Test(barriers, order_only_the_waves_that_meet) {
    gives(G125, 4, PAIRS STORE PAIR_MEETS LOAD(32), 0, "00000021", "");
    gives(G125, 4, PAIRS STORE PAIR_MEETS LOAD(32), 96, "00000041", "");
    gives(G125, 4, PAIRS STORE PAIR_MEETS LOAD(64), 0, "000000??", "races");
    gives(G125, 4, PAIRS STORE PAIR_MEETS LOAD(64), 64, "000000??", "races");
    gives(G125, 4, PAIRS LOAD(32) PAIR_MEETS STORE, 32, "00000000", "");
    gives(G125, 4, PAIRS "ds_store_b32 v1, v4 / " PAIR_MEETS LOAD(32), 32, "000000??", "races");
    gives(G125, 4, PAIRS "s_barrier_signal m0 / " STORE "s_barrier_wait 1 / " LOAD(32), 32, "000000??", "races");
    gives(G125, 4, PAIRS STORE "s_barrier_signal m0 / " LOAD(32) "s_barrier_wait 1", 32, "000000??", "races");
    gives(G125, 2, SET_UP(2) STORE MEET LOAD(32) MEET "ds_store_b32 v1, v10 / s_wait_dscnt 0 / " MEET LOAD(32), 0, "00000001", "");
    gives(G125, 2, SET_UP(2) "v_mov_b32 v3, 0 / ds_add_u32 v3, v4 / s_wait_dscnt 0 / " MEET "ds_load_b32 v10, v3", 0, "00000820", "");
}

Test(barriers, a_wave_may_signal_without_waiting) {
    gives(G125, 2, SET_UP(1) BELOW(32, 1f) "s_barrier_wait 1 / " LOAD(32) "s_branch 2f / 1: " STORE "s_barrier_signal 1 / 2:", 0, "00000021", "");
    /* Wave 0 waits elsewhere while the workgroup's barrier completes. */
    gives(G125, 2, SET_UP(1) STORE "s_barrier_signal -1 / " BELOW(32, 1f) "s_barrier_wait 1 / s_barrier_wait -1 / s_branch 2f / 1: s_barrier_wait -1 / s_barrier_signal 1 / 2: " LOAD(32), 32, "00000001", "");
}

Test(barriers, counts_change_by_signal_and_leave) {
    gives(G125, 2, SET_UP(7) STORE "s_mov_b32 m0, 0x20001 / s_barrier_signal m0 / s_barrier_wait 1 / " LOAD(32), 0, "00000021", "");
    gives(G125, 3, SET_UP(3) STORE BELOW(64, 1f) MEET LOAD(32) "s_branch 2f / 1: s_barrier_leave / " KM "2:", 0, "00000021", "");
    gives(G125, 2, SET_UP(1) BELOW(32, 1f) "s_barrier_leave / " KM SHOW_SCC "1:", 0, "00000001", "");
    gives(G125, 2, SET_UP(2) BELOW(32, 1f) "s_barrier_leave / " KM SHOW_SCC "1:", 0, "00000000", "");
    gives(G125, 2, "s_barrier_leave / " KM SHOW_SCC, 0, "00000001", "");
    gives(G125, 1, "s_cmp_eq_u32 0, 0 / s_barrier_signal_isfirst -1 / " KM SHOW_SCC, 0, "00000001", "");
    gives(G125, 2, SET_UP(2) "s_barrier_leave / " KM SHOW_SCC, 0, "000000??", "may or may not");
}

Test(barriers, state) {
    gives("gfx1200", 3, STATE(-1) SYNC, 0, "00??0031", "may or may not");
    gives("gfx1200", 3, STATE(-1), 0, "0000????", "may or may not");
    gives("gfx1200", 2, BELOW(32, 1f) "s_barrier_signal -1 / s_barrier_wait -1 / " STATE(-1) "1:", 0, "00000011", "");
    gives(G125, 2, SET_UP(5) STATE(1), 0, "01000051", "");
    gives(G125, 2, SET_UP(5) "s_barrier_signal 1 / " SYNC STATE(1), 0, "01020051", "");
    gives(G125, 2, SET_UP(5) STATE(1) "s_barrier_signal 1", 0, "01??0051", "may or may not");
    gives(G125, 2, SET_UP(5) STATE(1) SYNC "s_barrier_signal 1", 0, "01000051", "");
    gives(G125, 2, SET_UP(5) BELOW(32, 1f) STATE(1) "1: s_mov_b32 m0, 0x20001 / s_barrier_signal m0", 0, "04??????", "may or may not");
    gives(G125, 2, STATE(1), 0, "????????", "state of the hardware");
    gives(G125, 1, STATE(-1), 0, "00000000", "");
    gives(G125, 1, "s_get_barrier_state s9, -1 / v_mov_b32 v10, s9", 0, "????????", "s_wait_kmcnt 0");
}

Test(barriers, first_signal) {
    const char *const in_turn = SET_UP(2) "s_cmp_eq_u32 s8, 0 / s_cbranch_scc1 1f / " SYNC "1: s_barrier_signal_isfirst 1 / " KM SHOW_SCC BELOW(32, 2f) SYNC "2:";
    gives(G125, 2, in_turn, 0, "00000001", "");
    gives(G125, 2, in_turn, 32, "00000000", "");
    gives("gfx1200", 2, "s_barrier_signal_isfirst -1 / s_barrier_wait -1 / " SHOW_SCC, 0, "000000??", "may or may not");
    gives("gfx1200", 2, "s_barrier_signal_isfirst 0 / " KM SHOW_SCC, 0, "00000000", "");
    gives("gfx1200", 2, "s_barrier_signal_isfirst 0 / " SHOW_SCC, 0, "000000??", "s_wait_kmcnt 0");
    gives("gfx1200", 2, "s_barrier_signal_isfirst 0 / s_cmp_eq_u32 0, 0 / " KM SHOW_SCC, 0, "000000??", "overwritten");
    gives("gfx1200", 1, "s_cmp_eq_u32 0, 1 / s_barrier_signal_isfirst -1 / s_barrier_wait -1 / " SHOW_SCC, 0, "00000000", "");
    gives("gfx1200", 1, "s_cmp_eq_u32 0, 0 / s_barrier_signal_isfirst -1 / s_barrier_wait -1 / " SHOW_SCC, 0, "000000??", "one wave");
    gives("gfx1200", 2, "v_mov_b32 v10, 7 / s_barrier_signal_isfirst -1", 0, "00000007", "");
}

Test(barriers, some_do_nothing) {
    gives(G125, 1, "s_barrier_init m0 / s_barrier_join 3 / s_barrier_wait 3 / s_wakeup_barrier 3 / s_barrier_leave / " KM "v_mov_b32 v10, 7", 0, "00000007", "");
    gives(G125, 2, SET_UP(2) "s_barrier_join 0 / s_barrier_wait 1 / v_mov_b32 v10, 7", 0, "00000007", "");
    for (int id = -4; id <= 0; id += id == -2 ? 2 : 1)
        gives(G125, 2, format_text(STORE "s_barrier_signal %d / s_barrier_wait %d / " LOAD(32), id, id), 0, "000000??", "races");
}

Test(barriers, misuse_loses_the_results) {
    is_lost(2, "s_barrier_join 1 / " MEET, "not be initialised");
    is_lost(2, INIT(1, 2) "s_barrier_join 1 / " MEET, "races with another wave's use");
    is_lost(4, SET_UP(2) MEET, "races with another wave's use");
    is_lost(2, SET_UP(0), "too few members");
    is_lost(2, INIT(1, 2) SYNC MEET, "without having joined");
    is_lost(2, INIT(1, 1) SYNC BELOW(32, 1f) "s_barrier_join 1 / s_barrier_wait 1 / s_branch 2f / 1: s_barrier_signal 1 / 2:", "may miss");
    is_lost(2, SET_UP(3) "s_barrier_signal 1 / s_barrier_leave", "still holds");
    is_lost(2, "s_barrier_signal m0", "reads m0");
}

Test(barriers, deadlocks_and_unknown_barriers_are_errors) {
    stops(G125, 2, SET_UP(3) MEET, COP_TIMEOUT, "wave 0 waits for ever at barrier 1, which has 2 of its 3 signals");
    stops(G125, 2, SET_UP(2) BELOW(32, 1f) SYNC "s_branch 2f / 1: " MEET "2:", COP_TIMEOUT, "wave 1 waits for ever at barrier 1");
    stops("gfx1100", 2, "1: s_barrier / s_branch 1b", COP_TIMEOUT, "did not end");
    stops(G125, 2, "s_barrier_signal 17", COP_UNSUPPORTED, "no barrier 17");
    stops("gfx1200", 2, "s_mov_b32 m0, -1 / s_barrier_signal m0", COP_UNSUPPORTED, "no named or cluster barriers");
    stops("gfx1200", 1, "s_barrier_leave", COP_UNSUPPORTED, "no named or cluster barriers");
}

#define CELL(low, high) "v_mov_b32 v8, " #low " / v_mov_b32 v9, " #high " / ds_store_b64 v1, v[8:9] / s_wait_dscnt 0 / "
#define ARRIVE(count) "v_mov_b32 v8, " #count " / v_mov_b32 v9, 0 / ds_atomic_barrier_arrive_rtn_b64 v[12:13], v1, v[8:9] / "
#define READ_CELL "ds_load_b64 v[10:11], v1"

Test(barriers, arrivals_in_lds) {
    gives(G125, 1, CELL(3, 5) ARRIVE(3) READ_CELL, 0, "00000000 00000005 00000003 00000005", "");
    gives(G125, 1, CELL(3, 5) ARRIVE(4) READ_CELL, 0, "e0000005 00000005 00000003 00000005", "");
    gives(G125, 1, CELL(0x20000000, 5) ARRIVE(1) READ_CELL, 0, "00000005 00000005 20000000 00000005", "");
    gives(G125, 1, CELL(3, 5) ARRIVE(5) READ_CELL, 0, "???????? 00000005 00000003 00000005", "sources differ");
    gives(G125, 1, "v_mov_b32 v1, 0 / " CELL(15, 15) ARRIVE(1) READ_CELL, 0, "c000000f 0000000f ???????? ????????", "lanes race");
    gives(G125, 2, "v_mov_b32 v1, 0 / " CELL(63, 63) SYNC "ds_atomic_async_barrier_arrive_b64 v1 / s_wait_asynccnt 0 / " SYNC READ_CELL, 0, "e000003f 0000003f", "");
    is_lost(1, "ds_atomic_async_barrier_arrive_b64 v1 / s_wait_dscnt 0 / ds_load_b32 v10, v1", "s_wait_asynccnt");
    is_lost(1, "ds_store_b32 v1, v4 / ds_atomic_async_barrier_arrive_b64 v1", "s_wait_dscnt");
    is_lost(2, "ds_atomic_async_barrier_arrive_b64 v1 / " SYNC, "s_wait_asynccnt");
}

#define TWO_LOADS "ds_read_b32 v3, v1 / ds_read_b32 v9, v1 / "
#define USE_BOTH " / v_mov_b32 v10, v3 / v_mov_b32 v11, v9"

Test(barriers, a_register_adds_to_a_wait) {
    gives("gfx1030", 1, TWO_LOADS "s_waitcnt_lgkmcnt s8, 0" USE_BOTH, 0, "00000000 00000000", "");
    gives("gfx1030", 1, TWO_LOADS "s_mov_b32 s9, 1 / s_waitcnt_lgkmcnt s9, 0" USE_BOTH, 0, "00000000 ????????", "still loading");
    gives("gfx1030", 1, TWO_LOADS "s_mov_b32 s9, 63 / s_waitcnt_lgkmcnt s9, 2" USE_BOTH, 0, "00000000 ????????", "still loading");
    gives("gfx1030", 1, TWO_LOADS "s_waitcnt_lgkmcnt s9, 0" USE_BOTH, 0, "???????? ????????", "still loading");
}

Test(barriers, debug_branches_fall_through) {
    static const char *const tests[] = {"sys", "user", "sys_or_user", "sys_and_user"};
    for (size_t i = 0; i < COUNT_OF(tests); i++)
        gives("gfx900", 1, format_text("s_cbranch_cdbg%s 1f / v_mov_b32 v10, 7 / 1:", tests[i]), 0, "00000007", "");
}
/* clang-format on */

/* In units of four, as llc gives 2 for five barriers. */
static void allocates(const char *command, unsigned units) {
    need_tool("llvm-objdump-22");
    sh_ok("cop patch %s -o p.co", command);
    assert_contains(sh_ok("llvm-objdump-22 -D -j .rodata p.co"),
                    format_text(".amdhsa_named_barrier_count %u\n", units));
}

Test(barriers, the_descriptor_has_those_that_the_body_names) {
    allocates("--target gfx1250 --insn 's_barrier_signal m0'", 4);
    allocates("--target gfx1250 --insn 's_barrier_signal 4'", 1);
    allocates("--target gfx1250 --insn 's_barrier_signal -1'", 0);
    allocates("--in p.co --insn 's_barrier_join 5'", 2);
    allocates("--in p.co --vgprs 200", 2);
}

/* The model runs the first wave first, which must not show. */
Test(barriers, a_verdict_does_not_depend_on_which_wave_has_which_role) {
    for (unsigned lane = 0; lane <= 32; lane += 32) {
        const char *const only = format_text("s_cmp_eq_u32 s8, %u / s_cbranch_scc0 end / ", lane);
        gives("gfx1201", 2,
              format_text("%s s_barrier_signal -1 / " STATE(-1) "v_lshrrev_b32 v10, 16, v10 / end:",
                          only),
              lane, "000000??", "may or may not have changed");
        const char *const twice = "s_barrier_signal 1 / s_barrier_signal 1";
        gives(G125, 2, format_text(SET_UP(2) MEET "%s%s / end: v_mov_b32 v10, 1", only, twice), 0,
              "00000001", "");
        is_lost(2, format_text(SET_UP(2) MEET "%s%s / end: s_barrier_wait 1", only, twice),
                "may miss");
    }
}
