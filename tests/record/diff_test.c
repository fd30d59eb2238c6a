#include "support/standin.h"

#define RECORD(target, body, more) "{\"target\":\"" target "\",\"body\":\"" body "\"," more "}\n"
#define SWEEP "cop sweep --backend model "

static const char *diff(const char *a, const char *b, int status) {
    write_text("a", a);
    write_text("b", b);
    const struct outcome outcome = sh("cop diff a b");
    cr_assert_eq(outcome.status, status, "%d:\n%s%s", outcome.status, outcome.out, outcome.err);
    return outcome.out;
}

Test(diff, order_duplicates_and_pipes_make_no_difference) {
    sh_ok(SWEEP "--target @T@ --wave 64 --insn 'v_mov_b32 v3, @A@ ; @R@' --set T=gfx1100,gfx1201 "
                "--insn 'ds_bpermute_b32 v10, v3, v4' --set A=0..160:4 --set R=1,2 -o a");
    assert_contains(sh_ok("tac a | sed 's/$/\\r/' > b; cop diff a b"),
                    "164 same, 0 different, 0 without");
    assert_contains(sh_ok("tac a | cop diff - <(cat a)"), "164 same, 0 different, 0 without");
    const struct outcome outcome = sh("sed 3d a | cop diff a -");
    cr_assert_eq(outcome.status, 1);
    assert_contains(outcome.out, "163 same, 0 different, 1 without a partner");
    assert_contains(outcome.out, "no partner, only in A: v_mov_b32 v3, 4 ");
}

Test(diff, absent_settings_are_their_defaults) {
    diff(RECORD("gfx1100", "x", "\"out\":[[1]]"),
         RECORD("gfx1201", "x",
                "\"wave\":32,\"lds\":4096,\"group\":1024,\"modes\":{\"denorm32\":3},\"out\":[[1]]"),
         0);
}

Test(diff, each_part_of_a_probe_counts) {
    static const char *const others[] = {
        "\"wave\":64", "\"lds\":8",      "\"modes\":{\"round16\":1}", "\"modes\":{\"ieee\":0}",
        "\"group\":1", "\"rows\":[[1]]", "\"lds_fill\":\"zero\"",     "\"extra_sha256\":\"ab\""};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_contains(diff(RECORD("gfx1100", "x", "\"out\":[[1]]"),
                             format_text(RECORD("gfx1100", "x", "%s,\"out\":[[1]]"), others[i]), 1),
                        "0 same, 0 different, 2 without");
}

Test(diff, gfx12_prefers_the_default_of_a_mode_that_it_lacks) {
    assert_contains(diff(RECORD("gfx1100", "x", "\"modes\":{\"ieee\":0},\"out\":[[2]]")
                             RECORD("gfx1100", "x", "\"modes\":{\"ieee\":1},\"out\":[[1]]"),
                         RECORD("gfx1201", "x", "\"out\":[[1]]"), 1),
                    "1 same, 0 different, 1 without");
}

Test(diff, spelling_does_not_count_but_meaning_does) {
    diff(RECORD("gfx1030", "ds_read_b32 v10, v1 ; why\\r\\n", "\"out\":[[1]]"),
         RECORD("gfx1100", "\\n  DS_LOAD_B32 v10,v1", "\"out\":[[1]]"), 0);
    diff(RECORD("gfx1030", "ds_cmpst_b32 v1, v4, v5", "\"out\":[[1]]"),
         RECORD("gfx1100", "ds_cmpstore_b32 v1, v4, v5", "\"out\":[[1]]"), 1);
    diff(RECORD("gfx1030", "x 1 2", "\"out\":[[1]]"), RECORD("gfx1030", "x 12", "\"out\":[[1]]"),
         1);
}

#define FMA(result)                                                                                \
    RECORD("gfx1036", "v_mov_b32 v3, 0\\nv_fma_f32 v10, v4, v5, v6",                               \
           "\"modes\":{\"denorm32\":0},\"out\":[[" result "]]")
#define MUL                                                                                        \
    RECORD("gfx1036", "v_mov_b32 v3, 0\\nv_mul_f32 v10, v4, v5",                                   \
           "\"modes\":{\"denorm32\":0},\"out\":[[1]]")

Test(diff, the_summary_comes_before_the_details) {
    const char *const out = diff(MUL FMA("1065353216"), FMA("3212836864") MUL, 1);
    const char *const summary = strstr(out, "1         1  v_fma_f32    wave32 denorm32=0\n"
                                            "        1         2  v_mov_b32 ");
    cr_assert_not_null(summary, "%s", out);
    assert_contains(summary, "differs from b:1 (gfx1036)\n  lane 0, v10: A 3f800000 (1), B "
                             "bf800000 (-1), bits 80000000\n");
    assert_lacks(out, "v_mul_f32");
}

Test(diff, undefined_values_are_counted_apart) {
    assert_contains(diff(FMA("1,null,3"), FMA("1,2"), 0), "1 value compared (0 unequal), 2 not");
    assert_contains(diff(FMA("null"), FMA("null"), 1), "0 same, 0 different");
}

Test(diff, errors_are_compared_by_kind) {
    const char *const fault = RECORD("gfx1100", "x", "\"error\":{\"kind\":\"fault\"}");
    assert_contains(diff(fault, fault, 0), "1 pair with the same kind of error");
    assert_contains(diff(fault, RECORD("gfx1100", "x", "\"out\":[[1]]"), 1), "A: fault");
}

Test(diff, bad_input_names_its_file_and_line) {
    diff(MUL, MUL MUL "{\"body\":1}\n", 2);
    assert_fails(sh("cop diff a b"), 2, "b:3:");
    assert_fails(sh("cop diff /dev/null a"), 2, "no records");
    assert_fails(sh("cop diff - -"), 2, "only once");
}

static const char *report(const char *target, const char *body, unsigned extra,
                          const char *output) {
    return format_text(
        "\xef\xbb\xbf{\r\n \"schema_version\": 1, \"assembly_target\": \"%s\", \"wave_size\": "
        "32,\r\n"
        " \"floating_point_modes\": {\"ieee\":0,\"denorm32\":0,\"denorm16\":3,\"dx10_clamp\":1,\r\n"
        "  \"round32\":0,\"round16\":0,\"fp16_overflow\":0}, \"lds_bytes\": 4096, \"more\": 1,\r\n"
        " \"memory\": \"fine\", \"body\": \"%s\\n\", \"extra_bytes\": %u, \"extra_sha256\": "
        "\"%u\",\r\n"
        " \"output_registers\": [\"v10\"], \"rows\": [\r\n{\"input\": [3,8,0,0], \"output\": "
        "[%s]}]\r\n}",
        target, body, extra, extra, output);
}

Test(hw_oracle, reports_are_compared_whatever_their_body_or_target) {
    const char *const body = "v_unheard_of v10, v4";
    diff(report("gfx1036", body, 0, "8"), report("gfx1201", body, 0, "8"), 0);
    diff(report("gfx1036", body, 4, "8"), report("gfx9999", body, 4, "8"), 0);
    assert_contains(diff(report("gfx1036", body, 0, "8"), report("gfx1100", body, 0, "9"), 1),
                    "bits 00000001");
    assert_contains(diff(report("gfx1036", body, 4, "8"), report("gfx1036", body, 5, "8"), 1),
                    "2 without");
    diff(report("gfx1036", body, 0, "8"), report("gfx1036", body, 0, "8, 9"), 2);
}

Test(hw_oracle, reports_are_checked) {
    write_text("r", report("gfx1201", "v_mov_b32 v10, v5", 0, "8"));
    sh_ok("cop check --backend model r -o new && cop diff r new");
    write_text("r", report("gfx1036", "v_mov_b32 v10, v5", 4, "8"));
    assert_contains(sh("cop check --backend model r").out, "--extra");
    write_text("r", report("gfx1036", "s_mov_b32 exec_lo, 0", 0, "4008636142"));
    assert_contains(sh("cop check --backend model r").out, "0 passed, 0 failed");
}

Test(hw_oracle, only_a_gpu_run_is_written_as_a_report) {
    const char *const run = "echo 3 8 | cop patch --target gfx1201 --insn 'v_mov_b32 v10, v5' "
                            "--rows - --run --format hw-oracle --backend";
    assert_fails(sh("%s model", run), 2, "the model's");
    standin_use("gfx1201");
    assert_fails(sh("%s hsa --lds-fill zero", run), 2, "cannot describe --lds-fill");
    const char *const out = sh_ok("%s hsa | tee r | tr -d ' \\n'", run);
    assert_contains(out, "{\"schema_version\":1,\"assembly_target\":\"gfx1201\",\"wave_size\":32,");
    assert_contains(out, "\"ieee\":1,\"dx10_clamp\":1,");
    assert_contains(out, sh_ok("sha256sum < /dev/null | head -c 64"));
    assert_contains(
        out, "[\"v10\"],\"rows\":[{\"input\":[3,8,0,0],\"output\":[8]}],\"runtime\":\"hsa\"}");
    sh_ok("cop check r --backend model");
}

#define ONE "\"wave\":64,\"rows\":[[1]],\"out\":[[1]]"
#define LATER_NAMES "ds_store_b32 v1, v4\\nds_load_b32 v10, v1"

Test(diff, equal_text_pairs_whatever_the_target) {
    const char *const known = RECORD("gfx1100", LATER_NAMES, ONE);
    diff(known, "{\"body\":\"" LATER_NAMES "\"," ONE "}", 0);
    diff(known, RECORD("gfx942", LATER_NAMES, ONE), 0);
    diff(known, RECORD("gfx1030", LATER_NAMES, ONE), 0);
}

Test(diff, block_comments_do_not_count) {
    const char *const plain = RECORD("gfx1100", LATER_NAMES, ONE);
    diff(plain,
         RECORD("gfx1100",
                "/* a;\\n b */\\nds_store_b32/**/v1, /* // */ v4 ; /*\\n/* c */ ds_read_b32 v10, "
                "v1 /* d */",
                ONE),
         0);
    diff(plain, RECORD("gfx1100", "ds_store_b32 v1, v4 /*\\nds_load_b32 v10, v1 */", ONE), 1);
}

Test(diff, names_a_backend_whose_name_is_part_of_another) {
#define FROM(backend) RECORD("gfx1100", "x", "\"backend\":\"" backend "\",\"out\":[[1]]")
    const char *const records = FROM("hip-emulator") FROM("hip") FROM("hip");
    assert_contains(diff(records, records, 0), "A: a, from hip-emulator, hip\n");
}

Test(diff, says_that_the_wave_size_differs) {
    write_text("a", RECORD("gfx1100", "v_mov_b32 v10, 1", "\"rows\":[[1]],\"out\":[[1]]"));
    sh_ok("cop check a --backend model --target gfx942 -o b");
    assert_fails(sh("cop diff a b"), 1, "A has wave32 and B has wave64");
}

Test(hw_oracle, an_undefined_value_is_not_written_as_a_number) {
    standin_use("gfx1100");
    assert_fails(sh("cop patch --target gfx1100 --insn 'v_mov_b32 v10, 1' --insn s_endpgm --run "
                    "--backend hsa --format hw-oracle"),
                 2, "an undefined value");
}
