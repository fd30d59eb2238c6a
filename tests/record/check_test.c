#include "support/standin.h"

#define CHECK "cop check --backend model "
#define MOVE(more) "{\"target\":\"gfx1100\",\"body\":\"v_mov_b32 v11, v4\"," more "}\n"
#define LOAD(more) "{\"target\":\"gfx1100\",\"body\":\"ds_load_b32 v10, v1\"," more "}\n"

static struct outcome check(const char *records, const char *options, int status) {
    write_text("cases", records);
    const struct outcome outcome = sh(CHECK "cases %s", options);
    cr_assert_eq(outcome.status, status, "%d:\n%s%s", outcome.status, outcome.out, outcome.err);
    return outcome;
}

Test(check, names_the_record_the_lane_and_the_register) {
    const char *const out =
        check(MOVE("\"rows\":[[5]],\"out\":[[0,5]]")
                  MOVE("\"id\":\"odd\",\"rows\":[[1],[1065353216]],\"out\":[[0,1],[0,1069547520]]"),
              "", 1)
            .out;
    assert_contains(out, "cases:2: failed: odd (gfx1100)\n  lane 1, v11: expected 3fc00000 (1.5), "
                         "got 3f800000 (1), bits 00400000\n");
    assert_contains(out, "backend: model");
    cr_assert_str_eq(strstr(out, "1 passed"), "1 passed, 1 failed\n");
}

Test(check, a_number_fails_against_undefined) {
    assert_contains(check(LOAD("\"out\":[[0]]"), "", 1).out, "got ???????? (undefined)");
}

Test(check, nothing_to_compare_is_never_agreement) {
    assert_contains(check(LOAD("\"out\":[[null]]"), "", 1).out, "0 passed, 0 failed");
    assert_contains(check(MOVE("\"id\":1"), "", 1).out, "1 record skipped");
    assert_contains(check(MOVE("\"out\":[[0,null]]"), "", 0).out, "1 value compared, 63 not");
    assert_contains(check("\n", "", 2).err, "no records");
}

Test(check, a_case_can_expect_a_kind_of_error) {
    const char *const hang =
        "{\"target\":\"gfx1100\",\"body\":\"x: s_branch x\",\"error\":{\"kind\":";
    check(format_text("%s\"timeout\"}}", hang), "--timeout 0.1", 0);
    assert_contains(check(format_text("%s\"fault\"}}", hang), "--timeout 0.1", 1).out,
                    "got: timeout");
    assert_contains(check(MOVE("\"error\":{\"kind\":\"refused\"}"), "", 1).out, "got: a result");
}

Test(check, a_dump_is_compared_too) {
    assert_contains(check(MOVE("\"lds\":8,\"lds_fill\":\"index32\",\"lds_out\":[0,2]"), "", 1).out,
                    "LDS byte 4 of workgroup 0: expected 00000002");
}

Test(check, a_bad_line_gives_status_2_and_no_file) {
    assert_contains(check(MOVE("\"out\":[[0]]") "{oops}\n", "-o new --junit xml", 2).err,
                    "cases:2:");
    cr_assert(!file_exists("new") && !file_exists("xml"));
    assert_fails(sh(CHECK "missing"), 2, "cannot read missing");
    assert_fails(sh(CHECK "cases --junit no/such"), 2, "cannot write no/such");
    const struct outcome early = sh(CHECK "cases --junit .");
    assert_fails(early, 2, "cannot write .: Is a directory");
    cr_assert_str_empty(early.out);
    assert_fails(sh(CHECK "cases -o ./cases"), 2, "would overwrite");
}

Test(check, retargeting_drops_what_the_target_lacks) {
    const char *const record =
        MOVE("\"modes\":{\"ieee\":0,\"round32\":1},\"out\":[[0,2684354560]]");
    assert_contains(check(record, "--target gfx1201 -o new", 0).err, "gfx1201 has no ieee mode");
    assert_contains(read_file("new", NULL), "\"round32\":1");
    assert_lacks(read_file("new", NULL), "ieee");
    sh_ok("cop diff cases new");
    assert_contains(check(record, "--target gfx942", 0).err, "wave64 only");
    check("{\"target\":\"gfx1201\",\"modes\":{\"ieee\":1},\"body\":\"\",\"out\":[[0]]}", "", 1);
}

Test(check, replayed_records_hold_the_new_results) {
    const char *const out =
        check(MOVE("\"id\":\"x\",\"vars\":{\"P\":1},\"rows\":[[3]],\"out\":[[0,4]]"), "-o -", 1)
            .out;
    assert_contains(out, "{\"schema\":1,\"id\":\"x\",\"backend\":\"model\",\"evidence\":\"manual\","
                         "\"vars\":{\"P\":1},");
    cr_assert_str_eq(strstr(out, "\"out\""), "\"out\":[[0,3]]}\n");
}

Test(check, junit_is_well_formed_and_keeps_text) {
    need_tool("xmllint");
    check(MOVE("\"id\":\"<a>&\\\"\\u0001\\uffff\",\"out\":[[1]]") MOVE("\"out\":[[0]]")
              MOVE("\"id\":3"),
          "--junit xml", 1);
    cr_assert_str_eq(sh_ok("xmllint --xpath 'concat(//@tests, //@failures, //@skipped, "
                           "count(//testcase), //testcase[failure]/@name)' xml"),
                     "3113<a>&\"?? (gfx1100)\n");
}

Test(check, a_gpu_is_named_and_gets_batches) {
    sh_ok("cop sweep --backend model --target gfx1100 --insn 'v_mov_b32 v10, @P@' --set P=1..512 "
          "-o s");
    standin_use("gfx1100");
    const char *const out = sh_ok("cop check - --backend hsa < s");
    assert_contains(out, "backend: hsa on Stand-in 0\n");
    assert_contains(out, "512 passed, 0 failed");
    cr_assert_eq(standin_count("load"), 2);
}

Test(check, retargeting_renames_but_never_swaps_operands) {
    const struct outcome outcome =
        check("{\"target\":\"gfx1100\",\"body\":\"a: ds_store_b32 v1, v4 ; x\\nds_load_b32 v10, "
              "v1\",\"rows\":[[7]],\"out\":[[7]]}",
              "--target gfx942 -o new", 0);
    assert_contains(outcome.err, "renamed");
    assert_contains(read_file("new", NULL), "a: ds_write_b32 v1, v4 ; x\\nds_read_b32 v10, v1");
    assert_contains(
        check("{\"target\":\"gfx1100\",\"body\":\"ds_cmpstore_b32 v1, v4, v5\",\"out\":[[0]]}",
              "--target gfx942", 1)
            .out,
        "swap the two");
}

Test(check, a_gpu_of_another_target_passes_nothing) {
    standin_use("gfx942");
    write_text("cases", MOVE("\"error\":{\"kind\":\"unsupported\"}"));
    assert_contains(sh("cop check cases --backend hsa").out, "0 passed, 1 failed");
}

Test(check, errors_are_named_once_and_counted_apart) {
    assert_contains(check("{\"body\":\"oops\",\"error\":{\"kind\":\"refused\"}}", "", 0).out,
                    "1 record with the expected kind of error, and no values\n1 passed");
    assert_contains(check("{\"body\":\"a: s_branch a\",\"out\":[[0]]}", "--timeout 0.01", 1).out,
                    "got: timeout: line 1: the probe");
}
