/* How check and diff show differences. */
#include "support/standin.h"

/* An atomic add of f32, and 60 rows whose v5 is by turns a signalling NaN, a denormal and 1.5. */
static void write_record(const char *name, bool has_faults) {
    static const uint32_t seconds[] = {0x7f800001, 5, 0x3fc00000};
    struct buffer rows = {0};
    struct buffer out = {0};
    for (unsigned row = 0; row < 60; row++) {
        const bool is_wrong =
            has_faults && (row % 3 == 0 || (row % 3 == 1 && row < 45) || row == 59);
        buffer_printf(&rows, "%s[%u,%u]", row ? "," : "", 0x40000000, seconds[row % 3]);
        buffer_printf(&out, "%s[%u]", row ? "," : "", is_wrong ? 0x3f000000 : 0x40000000);
    }
    write_text(
        name, format_text("{\"id\":\"add\",\"target\":\"gfx1100\",\"body\":\"ds_store_b32 v1, v4\\n"
                          "ds_add_rtn_f32 v10, v1, v5\",\"rows\":[%s],\"out\":[%s]}\n",
                          buffer_text(&rows), buffer_text(&out)));
    buffer_free(&rows);
    buffer_free(&out);
}

Test(contrast, like_cases_are_grouped_and_shown_with_their_inputs) {
    write_record("good", false);
    write_record("bad", true);
    const char *const out = sh("cop check bad --backend model").out;
    assert_contains(out,
                    "  v5 is a signalling NaN: 20 rows\n"
                    "    lane 0, v10: expected 3f000000 (0.5), got 40000000 (2), bits 7f000000\n"
                    "      with v4 40000000 (2), v5 7f800001 (snan)");
    assert_contains(out, "  v5 is a denormal: 15 rows, of 20 such rows\n    lane 1,");
    assert_contains(out, "  otherwise: 1 row\n    lane 59,");
    assert_contains(out, "and 32 more");
    assert_contains(sh("cop diff good bad").out, "v5 is a signalling NaN: 20 rows");
}

Test(contrast, max_differences_counts_values_and_records) {
    write_record("bad", true);
    cr_assert_str_eq(sh("cop check bad --backend model --max-differences 99 | grep -c lane").out,
                     "36\n");
    const char *const out = sh("cop check bad bad bad --backend model --max-differences 1").out;
    assert_contains(out, "and 2 more failed");
    assert_contains(out, "0 passed, 3 failed");
}

Test(contrast, json_has_the_counts_and_the_groups) {
    need_tool("jq");
    write_record("good", false);
    write_record("bad", true);
    cr_assert_str_eq(
        sh("cop check good bad bad --backend model --format json | jq -c '[.passed, .failed, "
           "(.failures[1] | .id, .differing, (.groups[0] | .condition, .rows, "
           "(.examples[0] | .inputs.v5, .expected, .got)))]'")
            .out,
        "[1,2,\"add\",36,\"v5 is a signalling NaN\",20,2139095041,1056964608,1073741824]\n");
    cr_assert_str_eq(sh("cat bad bad | cop diff good - --format json | jq -c '[.different, "
                        ".only_in_b[0].line, .differences[0].groups[2].examples[0].row]'")
                         .out,
                     "[1,2,59]\n");
}

#define MOVE(target, value)                                                                        \
    "{\"target\":\"" target "\",\"body\":\"v_mov_b32 v10, 1\",\"out\":[[" value "]]}\n"

Test(check, records_for_other_gpus_take_one_line) {
    write_text("cases",
               MOVE("gfx942", "1") MOVE("gfx1100", "2") MOVE("gfx942", "1") MOVE("gfx950", "1"));
    assert_fails(sh("cop check cases --target native"), 3, "no GPU is found");
    assert_fails(sh("cop conform --only v_nop --target native"), 3, "no GPU is found");
    standin_use("gfx1100");
    const char *const out = sh("cop check cases --backend hsa").out;
    assert_contains(out, "cases:2: failed");
    assert_lacks(out, "cases:1");
    assert_contains(out, "3 records failed for want of a GPU of another target (gfx942, gfx950)");
    assert_contains(sh("cop check cases --target native").out, "on Stand-in 0\n4 values");
    assert_contains(sh("cop check cases --target native --backend model").out,
                    "3 passed, 1 failed");
    standin_fail("hipModuleLoadData", "209");
    assert_fails(sh("cop check cases --backend hip"), 3, "fails every probe");
}

Test(check, warnings_are_summed_up_as_by_diff) {
    sh_ok("cop sweep --target gfx1100 --backend model --insn 'v_mov_b32 v10, @A@; ds_nop' --set "
          "A=1..3 -o a");
    const struct outcome outcome = sh("cop check a --backend model");
    assert_fails(outcome, 0, "a:1: warning: line 1: ';' starts a comment");
    assert_contains(outcome.err, "3 warnings in 3 records");
    assert_fails(sh("cop diff a a"), 0, "6 warnings in 6 records");
}
