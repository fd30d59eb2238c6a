/* What hardware leaves open must come out undefined, and nothing else may. */
#include "expect.h"

static void check(const char *settings, const char *body, const char *rows, size_t row,
                  const char *expected, const char *note) {
    expect_row(run_on_model(settings, body, rows), body, row, expected, note);
}

#define PLAIN "target=gfx1100"
#define ZEROED "target=gfx1100 lds-fill=zero"
#define WAIT " / s_waitcnt lgkmcnt(0) / "
#define SYNC " / s_waitcnt lgkmcnt(0) / s_barrier / "
#define AT_0 "v_mov_b32 v3, 0 / "
#define READ_0 "ds_load_b32 v10, v3"

/* clang-format off */
Test(undefined, what_was_never_written) {
    check(PLAIN, "ds_store_b8 v1, v4 offset:1 / ds_load_b32 v10, v1", "0x12", 0, "????12??", "2: line 2 reads LDS that was never written");
    check(PLAIN, "v_mov_b32 v10, v3", NULL, 0, "????????", "line 1 reads v3, which was never written");
    check(PLAIN, "v_mov_b32 v10, s8", NULL, 0, "????????", "line 1 reads s8");
    check(PLAIN, "ds_load_addtid_b32 v10", NULL, 0, "????????", "line 1 reads m0");
    check(PLAIN, "s_mov_b32 exec_lo, 1 / v_mov_b32 v3, 7 / s_mov_b32 exec_lo, 3 / v_mov_b32 v10, v3", NULL, 0, "00000007", "reads v3");
    check(PLAIN, "ds_load_b32 v30, v1 / v_mov_b32 v10, 1", NULL, 0, "00000001", "");
}

Test(undefined, is_tracked_by_the_byte) {
    check(PLAIN, "v_and_b32 v10, 0xff00, v3 / v_or_b32 v11, 0xff, v3 / v_lshlrev_b32 v12, 16, v3", NULL, 0, "0000??00 ??????ff ????0000", "v3");
    check(PLAIN, "v_lshlrev_b32 v3, 24, v3 / v_add_nc_u32 v10, 0x1234, v3", NULL, 0, "??001234", "v3");
    check(PLAIN, "ds_store_b8 v1, v4 / ds_load_i16 v10, v1 / ds_load_i8 v11, v1", "0x80", 0, "??????80 ffffff80", "LDS");
    check(PLAIN, "ds_storexchg_rtn_b32 v11, v1, v4 / ds_load_b32 v10, v1", "7", 0, "00000007 ????????", "line 1 reads LDS");
    check(PLAIN, "ds_and_b32 v1, v4 / ds_load_b32 v10, v1", "0xff", 0, "000000??", "LDS");
    check(PLAIN, "v_cmp_eq_u32 vcc_lo, 0, v3 / v_cndmask_b32 v10, v4, v5, vcc_lo", "0x1201 0x1202", 0, "000012??", "v3");
}

Test(undefined, results_need_their_wait) {
    check("target=gfx950", "ds_write_b64 v1, v[4:5] / ds_read_b32 v10, v1 / ds_read_b32 v11, v1 offset:4 / s_waitcnt lgkmcnt(1) / v_mov_b32 v12, v10 / v_mov_b32 v13, v11", "1 2", 0, "00000001 00000002 00000001 ????????", "line 6 reads a register that line 3 is still loading");
    check(ZEROED, "ds_load_b32 v10, v1 / v_mov_b32 v10, 1", NULL, 0, "????????", "line 2 overwrites");
    check(ZEROED, "ds_load_b32 v10, v1 / v_mov_b32 v10, 1" WAIT "v_mov_b32 v10, 2", NULL, 0, "00000002", "");
    check(ZEROED, "s_mov_b32 exec_lo, 1 / ds_load_b32 v4, v1 / s_mov_b32 exec_lo, 2 / v_mov_b32 v10, v4", NULL, 1, "a0000001", "");
}

Test(undefined, addresses_and_control) {
    check(ZEROED " lds=64", "ds_load_b32 v10, v1 offset:64 / ds_load_b32 v11, v1 offset:1024", "0", 0, "???????? 00000000", "round");
    check(ZEROED, "ds_store_b32 v3, v4 / ds_load_b32 v10, v1", NULL, 0, "????????", "line 1 reads v3");
    check(PLAIN, "s_cbranch_vccz end / s_nop 0 / end:", NULL, 0, "????????", "line 1 depends on an undefined value");
    check(PLAIN, "v_cmpx_eq_u32 0, v3 / v_mov_b32 v10, 0x100", NULL, 0, "0000??00", "line 1 reads v3");
    check("target=gfx950 lds-fill=zero", "s_mov_b64 exec, 1 / ds_read_b64_tr_b16 v[10:11], v1", NULL, 0, "???????? ????????", "inactive");
}

Test(undefined, misaligned_accesses) {
    check(ZEROED, "ds_store_b32 v1, v4 offset:2 / ds_load_b96 v[10:12], v1", "0x11223344", 0, "33440000 00001122 00000000", "");
    check("target=gfx900 lds-fill=index8", "ds_read_b64 v[10:11], v1 offset:3", NULL, 0, "06050403 0a090807", "");
    check("target=gfx1010 lds-fill=index8", "ds_read_b32 v10, v1 offset:3 / ds_read_b64 v[11:12], v1 offset:4", NULL, 0, "06050403 ???????? ????????", "line 2 uses a misaligned");
    check("target=gfx1030 lds-fill=zero", "ds_add_u32 v1, v4 offset:2 / ds_read_b96 v[10:12], v1", NULL, 0, "???????? 0000???? 00000000", "line 1 uses a misaligned");
    cr_expect_eq(cop_record_error(run_on_model(ZEROED, "ds_add_u32 v1, v4 offset:2", NULL))->status, COP_FAULT);
    cr_expect_eq(cop_record_error(run_on_model("target=gfx1200", "ds_append v10 offset:2", NULL))->status, COP_FAULT);
}

Test(undefined, misaligned_stores_collide_by_the_byte) {
    const char *const body = "s_mov_b32 exec_lo, 3 / ds_store_b64 v4, v[6:7]" WAIT AT_0 "ds_load_b96 v[10:12], v3";
    check(ZEROED, body, "0 0 0x03020100 0x07060504 / 3 0 0x06ff0403 0x0a090807", 0, "03020100 0706??04 000a0908", "several lanes race");
}

Test(undefined, accesses_that_straddle_the_end) {
    const char *const load = "v_mov_b32 v3, 4090 / ds_read_b64 v[10:11], v3";
    check("target=gfx1100 lds-fill=index8", load, NULL, 0, "00000000 00000000", "");
    check("target=gfx1200 lds-fill=index8", load, NULL, 0, "fdfcfbfa 00000000", "");
    check("target=gfx1030 lds-fill=index8", load, NULL, 0, "???????? ????????", "ends beyond it");
    check("target=gfx1200 lds=64 lds-fill=index8", "ds_load_b64 v[10:11], v1 offset:60", "0", 0, "3f3e3d3c ????????", "round");
    check("target=gfx1200 lds-fill=zero", "v_mov_b32 v3, 4092 / v_mov_b32 v4, 0x11223344 / ds_store_b32 v3, v4 offset:2 / ds_load_b32 v10, v3", NULL, 0, "33440000", "");
}

Test(undefined, two_nans_race_in_either_order) {
    const char *const body = AT_0 "ds_add_f64 v3, v[4:5] / ds_read_b64 v[10:11], v3";
    check("target=gfx942 lds-fill=zero", body, "-1 -1 / 1 0x7ff80000", 0, "???????? ????????", "race");
    check("target=gfx942 lds-fill=zero", body, "1 0x7ff80000 / -1 -1", 0, "???????? ????????", "race");
}

Test(undefined, addtid_takes_more_of_m0_on_gfx125x) {
    const char *const body = "s_mov_b32 m0, 0x110100 / s_nop 0 / ds_load_addtid_b32 v10";
    check("target=gfx1250 lds=131072 lds-fill=index32", body, NULL, 1, "00004041", "");
    check("target=gfx1200 lds-fill=index32", body, NULL, 1, "00000041", "");
}

Test(undefined, lanes_at_one_address) {
    check(PLAIN, AT_0 "ds_store_b32 v3, v4 / " READ_0, NULL, 0, "a00000??", "line 2 has several lanes race");
    check(PLAIN, AT_0 "ds_store_b32 v3, v3 / " READ_0, NULL, 0, "00000000", "");
    check(ZEROED, AT_0 "ds_add_rtn_u32 v11, v3, v0 / " READ_0, NULL, 5, "000001f0 ????????", "race");
    check(ZEROED, AT_0 "ds_min_rtn_u32 v11, v3, v0 / " READ_0, NULL, 5, "00000000 00000000", "");
    check(ZEROED, AT_0 "v_mov_b32 v8, 9 / ds_inc_u32 v3, v8 / " READ_0, NULL, 0, "00000002", "");
    check(ZEROED, AT_0 "ds_rsub_u32 v3, v0 / " READ_0, NULL, 0, "????????", "race");
    check(ZEROED, AT_0 "ds_cmpstore_b32 v3, v4, v3 / " READ_0, NULL, 0, "????????", "race");
    check(ZEROED, AT_0 "ds_cmpstore_b32 v3, v4, v0 / " READ_0, NULL, 0, "a0000000", "");
    check(ZEROED, AT_0 "ds_mskor_b32 v3, v4, v5 / " READ_0, "0xff 0x12 / 0xff00 0x3400", 0, "00003412", "");
    check(ZEROED, AT_0 "ds_add_f32 v3, v4 / " READ_0, "1.0 / 2.5 / -0.25", 0, "40500000", "");
    check(ZEROED, AT_0 "ds_add_f32 v3, v4 / " READ_0, "1e10 / 1.0 / -1e10", 0, "????????", "race");
    check(ZEROED, AT_0 "ds_add_f32 v3, v4 / " READ_0, "0.1 / 0.1 / 0.1", 0, "3e99999a", "");
    check(ZEROED, AT_0 "ds_max_f32 v3, v4 / " READ_0, "1.0 / 3.0 / 2.0", 0, "40400000", "");
}

#define OTHER_WAVE "v_xor_b32 v3, 512, v1 / "
Test(undefined, waves_without_a_barrier) {
    const char *const rows = sh_ok("seq 64");
    /* The first wave reads before the second writes, in the model's own order. */
    for (size_t row = 0; row <= 32; row += 32) {
        const char *const own = row ? "00000021" : "00000001";
        const char *const other = row ? "00000001" : "00000021";
        check(ZEROED, OTHER_WAVE "ds_store_b32 v1, v4" WAIT READ_0, rows, row, "000000??", "line 4 races with another wave's write at line 2");
        check(ZEROED, OTHER_WAVE "ds_store_b32 v1, v4" SYNC READ_0, rows, row, other, "");
        check(ZEROED, OTHER_WAVE "ds_store_b32 v1, v4 / s_barrier / " READ_0, rows, row, "????????", "races");
        check(ZEROED, OTHER_WAVE "ds_store_b32 v1, v4 / ds_load_b32 v10, v1", rows, row, own, "");
        check(ZEROED, OTHER_WAVE READ_0 " / s_barrier / ds_store_b32 v1, v4", rows, row, "000000??", "races");
        check(ZEROED, OTHER_WAVE READ_0 SYNC "ds_store_b32 v1, v4", rows, row, "00000000", "");
        check(ZEROED, AT_0 "ds_add_u32 v3, v4" SYNC READ_0, rows, row, "00000820", "");
        check(ZEROED, AT_0 "ds_store_b32 v3, v3 / ds_add_u32 v3, v4" SYNC READ_0, rows, row, "????????", "races");
        check(PLAIN, AT_0 "v_mov_b32 v8, 7 / ds_store_b32 v3, v8 / " READ_0, rows, row, "00000007", "");
        check(ZEROED, AT_0 "s_mov_b32 m0, 0 / ds_append v11" SYNC READ_0, rows, row, "00000040 ????????", "races");
    }
}

/* Lanes 0 and 32 get these rows; the others keep to the address 2048. */
static const char *two_waves(const char *first, const char *second) {
    return sh_ok("echo %s; for i in {1..31}; do echo 2048 2048; done; echo %s", first, second);
}

Test(undefined, a_race_covers_an_atomics_whole_operand) {
    check(ZEROED, "ds_max_rtn_u64 v[10:11], v4, v[6:7]", two_waves("0 0 0 2", "0 0 7 1"), 0, "???????? ????????", "races");
    check(ZEROED, "ds_cmpstore_b32 v4, v7, v6 / ds_store_b32 v5, v6" SYNC "ds_load_b32 v10, v4", two_waves("0 2048 5 0x11223300", "2048 0 5"), 0, "????????", "line 2 races with another wave's write at line 1");
    check(ZEROED, "ds_add_u64 v4, v[6:7] / ds_add_u32 v5, v6" SYNC "ds_load_b64 v[10:11], v4", two_waves("0 2048 1", "2048 0 -1"), 0, "00000000 ????????", "races");
}

Test(undefined, what_does_not_depend_on_the_unknown) {
    check(PLAIN, "v_xor_b32 v10, v30, v30 / s_sub_u32 s8, s9, s9 / v_mov_b32 v11, s8", NULL, 0, "00000000 00000000", "");
    check(ZEROED, AT_0 "ds_add_f32 v3, v4 / " READ_0, "0.1 / 0.2", 0, "3e99999a", "");
    check(PLAIN " lds=6 lds-fill=index8", "ds_load_u8 v10, v1 offset:5", "0", 0, "00000005", "");
}

Test(undefined, split_barriers) {
    const char *const rows = sh_ok("seq 64");
    check("target=gfx1200", OTHER_WAVE "ds_store_b32 v1, v4 / s_wait_dscnt 0 / s_barrier_signal -1 / s_barrier_wait -1 / " READ_0, rows, 0, "00000021", "");
    check("target=gfx1200", OTHER_WAVE "ds_store_b32 v1, v4 / s_wait_dscnt 0 / s_barrier_signal -1 / " READ_0 " / s_barrier_wait -1", rows, 32, "????????", "races");
    check("target=gfx1200", OTHER_WAVE "s_barrier_signal -1 / ds_store_b32 v1, v4 / s_wait_dscnt 0 / s_barrier_wait -1 / " READ_0, rows, 0, "????????", "races");
}
/* clang-format on */
