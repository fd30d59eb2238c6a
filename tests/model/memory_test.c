/* Global memory, and the races of lanes, waves and workgroups on it. */
#include "expect.h"

static void check(const char *settings, const char *body, const char *rows, size_t row,
                  const char *expected, const char *note) {
    expect_row(run_on_model(settings, body, rows), body, row, expected, note);
}

#define RDNA3 "target=gfx1100"
#define WAIT " / s_waitcnt vmcnt(0) lgkmcnt(0) / "
#define SYNC " / s_waitcnt_vscnt null, 0" WAIT "s_barrier / buffer_gl0_inv / "
#define AT_12 "v_mov_b32 v3, 12 / " /* the last word of the first row, which is 0 */
#define READ "global_load_b32 v10, v3, s[4:5]"

/* clang-format off */
Test(memory, the_input_can_be_written_and_the_output_read) {
    check(RDNA3, "global_store_b16 v1, v5, s[4:5] offset:1 / global_load_b32 v10, v1, s[4:5]", "0x11223344 0xabcd", 0, "11abcd44", "");
    check(RDNA3, "global_store_b8 v2, v4, s[6:7] / global_load_b32 v10, v2, s[6:7]", "7", 0, "??????07", "never written");
    check(RDNA3, "global_load_b32 v3, v1, s[4:5] / v_mov_b32 v10, v3", "7", 0, "????????", "vmcnt(0)");
}

Test(memory, stray_and_misaligned_accesses_fault) {
    static const char *const bodies[] = {
        "global_load_b32 v10, v1, s[4:5] offset:-4",
        "global_store_b32 v2, v4, s[6:7] offset:64",
        "global_atomic_add_u32 v1, v4, s[4:5] offset:2",
        "s_load_b32 s8, s[4:5], 0x1000",
    };
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        const cop_message *const error = cop_record_error(run_on_model(RDNA3, bodies[i], NULL));
        cr_expect(error && error->status == COP_FAULT, "%s", bodies[i]);
    }
}

Test(memory, lanes_at_one_address) {
    check(RDNA3, AT_12 "global_store_b32 v3, v4, s[4:5] / " READ, NULL, 0, "a00000??", "several lanes race");
    check(RDNA3, AT_12 "global_atomic_add_u32 v11, v3, v4, s[4:5] glc / " READ, "1 / 2 / 3", 0, "00000006 ????????", "several lanes race");
}

Test(memory, waves_need_a_barrier) {
    const char *const rows = sh_ok("seq 64");
    for (size_t row = 0; row <= 32; row += 32) {
        check(RDNA3, AT_12 "global_atomic_add_u32 v3, v4, s[4:5]" SYNC READ, rows, row, "00000820", "");
        check(RDNA3, AT_12 "global_atomic_add_u32 v3, v4, s[4:5] / " READ, rows, row, "????????", "line 3 races with another wave");
        check(RDNA3, "v_xor_b32 v3, 512, v1 / global_store_b32 v1, v0, s[4:5]" SYNC READ, rows, row, row ? "00000000" : "00000020", "");
        check(RDNA3, "v_xor_b32 v3, 512, v1 / global_store_b32 v1, v0, s[4:5] / " READ, rows, row, "????????", "races");
        check(RDNA3, "global_store_b32 v1, v0, s[4:5] / global_load_b32 v10, v1, s[4:5]", rows, row, row ? "00000020" : "00000000", "");
    }
}

/* A race in LDS makes the model run the workgroup twice. */
Test(memory, a_second_pass_starts_from_the_same_memory) {
    check(RDNA3 " lds-fill=zero", AT_12 "ds_store_b32 v3, v4 / ds_load_b32 v30, v3 / global_atomic_add_u32 v3, v4, s[4:5]" SYNC READ, sh_ok("seq 64"), 0, "00000820", "");
}

/* Both workgroups find the first row of the first, from the number in their own rows. */
Test(memory, nothing_orders_workgroups) {
    const char *const body = "v_readfirstlane_b32 s8, v4 / s_sub_u32 s4, s4, s8 / s_subb_u32 s5, s5, 0 / " AT_12
                             "s_mov_b32 exec_lo, 1 / global_atomic_add_u32 v10, v3, v5, s[4:5] glc";
    const char *const rows = sh_ok("yes '0 1' | head -32; yes '512 1' | head -32; true");
    check(RDNA3 " group=32", body, rows, 0, "????????", "races");
    check(RDNA3 " group=32", body, rows, 32, "????????", "races");
}
/* clang-format on */

Test(memory, a_compiled_kernel_finds_its_constants_and_its_hidden_arguments) {
    need_tool("clang-22");
    need_tool("ld.lld-22");
    write_text("table.cl", "constant uint primes[] = {2, 3, 5, 7, 11, 13, 17, 19};\n"
                           "kernel void probe(global uint4 *input, global uint16 *output) {\n"
                           "    const uint lane = __builtin_amdgcn_workitem_id_x();\n"
                           "    output[lane].s0 = primes[input[lane].x & 7];\n"
                           "    output[lane].s1 = __builtin_amdgcn_workgroup_size_x();\n"
                           "}\n");
    sh_ok("clang-22 -O2 -target amdgcn-amd-amdhsa -nogpulib -mcpu=gfx1100 table.cl -o table.co");
    cr_expect_str_eq(
        sh_ok("cop run table.co --backend model --row 4 --row 7 --outs 2 --format hex"),
        "0000000b 00000020\n00000013 00000020\n");
}
