/* A large probe takes the tape and several threads. It must give what lone waves give. */
#include "support/shell.h"

/* The bodies hold ordinary, approximate and undefined values, and ones that suit no tape. */
static const char *const bodies[] = {
    "v_fma_f32 v10, v4, v5, v6",
    "v_mul_f64 v[10:11], v[4:5], v[6:7]\\nv_mad_u32_u24 v12, v4, v5, v6",
    ("s_mov_b32 s8, 3\\n1: v_lshl_add_u32 v10, v10, s8, v4\\ns_sub_u32 s8, s8, 1\\n"
     "s_cbranch_scc0 1b"),
    "v_rcp_f32 v3, v4\\ns_round_mode 3\\nv_mul_f32 v10, v3, v5\\nv_add_f16 v11, v4, v5",
    "v_and_b32 v10, 0xff00, v30",
    "global_load_dword v3, v1, s[4:5]\\nv_mov_b32 v10, v3",
    "v_cmp_lt_u32 vcc_lo, v4, v5\\nv_cndmask_b32 v10, v4, v30, vcc_lo",
    "v_mbcnt_lo_u32_b32 v10, -1, 0",
};

static const char *run(const char *body, const char *prefix, const char *options) {
    return sh_ok("printf '%s' | %s cop patch --target gfx1030 --backend model --run --body - "
                 "--rows rows --format hex %s 2>&1 | cksum",
                 body, prefix, options);
}

static void write_rows(unsigned count) {
    struct buffer rows = {0};
    uint64_t state = 1;
    for (unsigned i = 0; i < 4 * count; i++) {
        state = state * UINT64_C(6364136223846793005) + 1442695040888963407;
        buffer_printf(&rows, "%u%c", (unsigned)(state >> 32), i % 4 == 3 ? '\n' : ' ');
    }
    write_bytes("rows", rows.data, rows.size);
    buffer_free(&rows);
}

Test(model_large, the_tape_gives_what_single_waves_give) {
    write_rows(8 * 1024 + 5 * 32);
    for (size_t i = 0; i < COUNT_OF(bodies); i++)
        cr_expect_str_eq(run(bodies[i], "", ""), run(bodies[i], "", "--group 32"), "%s", bodies[i]);
}

Test(model_large, all_cores_give_what_one_gives) {
    const char *const one_core = "taskset -c $(taskset -cp $$ | grep -o '[0-9]*$')";
    need_tool("taskset");
    write_rows(66 * 1024);
    for (size_t i = 1; i < COUNT_OF(bodies); i += 2)
        cr_expect_str_eq(run(bodies[i], "", ""), run(bodies[i], one_core, ""), "%s", bodies[i]);
    cr_expect_str_eq(run(bodies[6], "", ""), run(bodies[6], one_core, ""));
}
