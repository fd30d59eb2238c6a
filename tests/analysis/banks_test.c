/* cop banks --in. The expected ways follow from 32 banks of 4 bytes, and 32 lanes in a phase. */
#include "analysis/handwritten.h"
#include "support/shell.h"

static void compile(const char *target, const char *options) {
    need_tool("clang-22");
    need_tool("ld.lld-22");
    sh_ok("clang-22 --target=amdgcn-amd-amdhsa -mcpu=%s -nogpulib -w -O2 %s -c " SOURCE_DIR
          "/tests/analysis/banks.cl -o k.o && ld.lld-22 -shared k.o -o k.co",
          target, options);
}

/* The line of the kernel's load must have this part. */
static void load_has(const char *kernel, const char *group, const char *part) {
    const char *const line =
        sh_ok("cop banks --in k.co --kernel %s --group %s --format json | grep -E 'ds_(read|load)'",
              kernel, group);
    cr_expect(strstr(line, part), "expected %s in %s", part, line);
}

static void works_out_addresses(const char *target) {
    compile(target, "");
    load_has("column", "64", "\"ways\":32,\"wave\":0,\"address\":\"128*lane\"");
    load_has("padded", "64", "\"ways\":1,");
    load_has("transposed", "16,16", "\"ways\":8,");
    load_has("transposed", "64", "\"ways\":16,");
    load_has("divided", "32", "\"ways\":3,");
    load_has("by_group_size", "48", "\"ways\":16,");
    load_has("plus_argument", "64", "\"ways\":8,");
    load_has("plus_argument", "64",
             "\"assumes\":\"the part from an argument moves all lanes alike");
    load_has("plus_counter", "64", "\"ways\":4,");
    load_has("plus_counter", "64", "a loop counter");
    load_has("rotated", "64", "\"ways\":1,");
    load_has("few_lanes", "64", "\"ways\":5,");
    load_has("guarded", "64", "\"ways\":2,");
    load_has("last_wave", "192", "\"ways\":1,");
    load_has("last_wave", "256", "\"ways\":2,");
    load_has("times_argument", "64", "\"ways\":null,\"reason\":\"the cost depends on an argument");
    load_has("times_counter", "64",
             "\"ways\":null,\"reason\":\"the cost depends on a loop counter");
    load_has("gathered", "64", "\"ways\":null,\"reason\":\"the address depends on data loaded by");
    load_has("chosen_by_data", "64", "\"ways\":null,\"reason\":\"the address depends on data");
}

Test(kernel_banks, gfx906) {
    works_out_addresses("gfx906");
}

Test(kernel_banks, gfx942) {
    works_out_addresses("gfx942");
}

Test(kernel_banks, gfx1100) {
    works_out_addresses("gfx1100");
}

Test(kernel_banks, gfx1201) {
    works_out_addresses("gfx1201");
}

Test(kernel_banks, lists_the_worst_first_with_lines_and_layouts) {
    compile("gfx942", "-g");
    const char *const table = sh_ok("cop banks --in k.co --kernel column --group 64 --suggest");
    cr_assert(strstr(table, "ds_read_b32") < strstr(table, "ds_write_b32"), "%s", table);
    assert_contains(table, "; banks.cl:14\n");
    assert_contains(table, "cycles 4, ways 1 (no conflicts)");
    /* The last wave's last word lies at 255 * 128, after 255 paddings of 4 bytes. */
    const char *const four_waves = sh_ok("cop banks --in k.co --kernel column --suggest");
    assert_contains(four_waves, "256 x 1 x 1 assumed");
    assert_contains(four_waves, "128 bytes with 4: cycles 4, ways 1 (no conflicts), 33664 bytes");
    assert_fails(sh("cop banks --in k.co --group 64,64"), 2, "at most 1024 lanes");
    assert_fails(sh("cop banks --in k.co --op ds_read_b32"), 2, "--in does not go with --op");
}

Test(kernel_banks, names_a_table_that_is_also_extrapolated_from) {
    sh_ok("cop patch --target gfx942 --insn 'ds_read_u16 v10, v2' --insn 'ds_read_b32 v11, v0' "
          "-o k.co");
    const char *const out = sh_ok("cop banks --in k.co --group 64");
    assert_contains(out, "predicted from: extrapolated from gfx942 ds_read_b32, wave64\n");
    assert_contains(out, "predicted from: gfx942 ds_read_b32, wave64\n");
}

/* What cop says of the one access in a kernel for gfx1250. " / " parts the lines. */
static const char *verdict_on(const char *code, const char *directive) {
    assemble((struct source){
        "gfx1250", code,
        format_text(".amdhsa_next_free_vgpr 8 / .amdhsa_next_free_sgpr 40 / %s", directive)});
    write_text("t.json", "{\"measured\": [{\"target\": \"gfx1250\", \"wave\": 32, \"op\": "
                         "\"ds_load_b32\", \"banks\": 64, \"phases\": [[[0,31]]]}]}");
    return sh_ok("cop banks --in k.co --group 64 --phases t.json");
}

#define LOAD "ds_load_b32 v1, v0 / "

Test(kernel_banks, does_not_call_unreached_what_it_does_not_follow) {
    assert_contains(
        verdict_on("s_call_i64 s[30:31], f / s_endpgm / f: s_cbranch_scc0 on / s_nop 0 / on: " LOAD
                   "s_set_pc_i64 s[30:31]",
                   ""),
        "in a subroutine");
    assert_contains(verdict_on("s_set_pc_i64 s[0:1] / " LOAD "s_endpgm", ""),
                    "only a jump that cop does not follow");
    assert_contains(verdict_on("s_endpgm / " LOAD "s_endpgm", ""), "no lane");
    assert_contains(verdict_on("s_call_i64 s[30:31], f / s_mov_b32 exec_lo, 0 / " LOAD
                               "s_endpgm / f: s_set_pc_i64 s[30:31]",
                               ""),
                    "no lane");
}

/* A count of 32 needs the field's sixth bit. */
Test(kernel_banks, gfx1250_has_32_user_sgprs) {
    assert_contains(
        verdict_on("v_mul_lo_u32 v0, v0, s31 / " LOAD "s_endpgm", ".amdhsa_user_sgpr_count 32"),
        "the cost depends on an argument");
}
