/* Which accesses a wait covers. The model and the warnings must agree with LLVM's waits. */
#include "expect.h"

/* `is_early` says whether the body lacks a wait. */
static void check(const char *target, const char *body, const char *expected, bool is_early) {
    const cop_record *const record =
        run_on_model(format_text("target=%s outs=1", target), body, "0x11112222 0x33334444");
    expect_row(record, body, 0, expected, is_early ? "still loading" : "");
    cr_expect_eq(strstr(warnings_of(record), "still loading") != NULL, is_early, "%s\n%s", body,
                 warnings_of(record));
}

#define AT_0 "v_mov_b32 v3, 0 / "
#define FIRST(result) "global_load_dword " result ", v3, s[4:5] / "
#define SECOND(result) "global_load_dword " result ", v3, s[4:5] offset:4 / "
#define HALVES                                                                                     \
    "global_load_d16_b16 v10, v3, s[4:5] / global_load_d16_hi_b16 v10, v3, s[4:5] offset:4"
#define FLAT_AFTER_DS                                                                              \
    "v_mov_b32 v8, s4 / v_mov_b32 v9, s5 / ds_write_b32 v1, v4 / ds_read_b32 v11, v1 / "           \
    "flat_load_dword v12, v[8:9] / s_waitcnt lgkmcnt(1) / v_mov_b32 v10, v11"

/* clang-format off */
Test(model_waits, cache_instructions_among_the_loads) {
    check("gfx942:xnack-", AT_0 FIRST("v11") "buffer_wbl2 / s_waitcnt vmcnt(1) / v_mov_b32 v10, v11", "11112222", false);
    check("gfx942:xnack-", AT_0 FIRST("v11") "buffer_inv / s_waitcnt vmcnt(1) / v_mov_b32 v10, v11", "????????", true);
    check("gfx1201", AT_0 FIRST("v11") "global_inv / s_wait_loadcnt 1 / v_mov_b32 v10, v11", "11112222", false);
    check("gfx1201", AT_0 FIRST("v11") "global_wb / s_wait_loadcnt 1 / v_mov_b32 v10, v11", "????????", true);
}

Test(model_waits, flat_among_the_ds_instructions) {
    check("gfx1030", FLAT_AFTER_DS, "11112222", false);
    check("gfx906", FLAT_AFTER_DS, "????????", true);
}

Test(model_waits, two_loads_into_one_register) {
    check("gfx1100", AT_0 FIRST("v10") SECOND("v10") "s_nop 0", "33334444", false);
    check("gfx1201", AT_0 FIRST("v10") SECOND("v10") "s_nop 0", "????????", true);
    check("gfx1201", AT_0 FIRST("v10") "s_wait_loadcnt 0 / " SECOND("v10") "s_nop 0", "33334444", false);
    check("gfx1201", AT_0 HALVES, "44442222", false);
    check("gfx1201", AT_0 "global_load_d16_b16 v10, v3, s[4:5] / v_mov_b16 v10.h, 7", "00072222", false);
    check("gfx1100", AT_0 "global_load_d16_b16 v10, v3, s[4:5] / v_mov_b16 v10.h, 7", "0007????", true);
}
/* clang-format on */

Test(model_waits, a_kernel_without_a_body_is_told_the_right_wait) {
    need_tool("clang-22");
    need_tool("ld.lld-22");
    write_text("k.cl", "kernel void k(global int *a, global int *b) { int x, y; __asm volatile("
                       "\"global_load_b32 %0, %2, off\\nv_mov_b32 %1, %0\" : \"=&v\"(x), \"=v\"(y) "
                       ": \"v\"(a)); *b = y; }");
    sh_ok("clang-22 -target amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -O2 k.cl -o k.co");
    assert_fails(sh("cop run k.co --backend model --row 7 --group 1 --outs 1"), 0,
                 "as with 's_waitcnt vmcnt(0)'");
}
