/* The probes that cop conform makes. */
#include "conform/draft.h"
#include "conform/sample.h"
#include "conform/suite.h"
#include "support/probes.h"

static struct target_id target_named(const char *name) {
    struct target_id id;
    cop_message error;
    cr_assert(target_id_parse(name, &id, &error), "%s", error.text);
    return id;
}

/* Each target takes another share of the instructions' probes, to keep the test short. */
static void run_share(const char *name, size_t share, size_t shares) {
    const struct target_id target = target_named(name);
    const cop_run_options options = {.size = sizeof options, .backend = "model"};
    cop_record *const record = cop_record_new();
    struct suite suite;
    cop_runner *runner;
    cop_message error;
    cr_assert(suite_plan(&suite, &target, &(struct suite_options){.seed = share}, &error), "%s",
              error.text);
    cr_assert_eq(cop_runner_open(&options, &runner, &error), COP_OK);
    for (size_t i = share; i < suite_count(&suite); i += shares) {
        cr_assert(suite_make(&suite, i, record, &error), "%s", error.text);
        if (cop_run(runner, &record->probe, record) != COP_OK || cop_record_warning(record, 0))
            cr_assert_fail("%s:\n%s\n%s%s", name, cop_probe_body(&record->probe),
                           record->error.status ? record->error.text : "", warnings_of(record));
    }
    cop_runner_close(runner);
    cop_record_free(record);
    suite_release(&suite);
}

#define SHARE(target, share)                                                                       \
    Test(conform_suite, runs_without_a_warning_on_##target) {                                      \
        run_share(#target, share, 11);                                                             \
    }
SHARE(gfx900, 0)
SHARE(gfx908, 1)
SHARE(gfx90a, 2)
SHARE(gfx942, 3)
SHARE(gfx950, 4)
SHARE(gfx1010, 5)
SHARE(gfx1030, 6)
SHARE(gfx1100, 7)
SHARE(gfx1151, 8)
SHARE(gfx1201, 9)
SHARE(gfx1250, 10)

static const char *fitted_result(const char *target, const char *name, const char *rows,
                                 size_t row) {
    cop_probe *const probe = make_probe(format_text("target=%s", target), "", NULL);
    const cop_run_options options = {.size = sizeof options, .backend = "model"};
    cop_record *const record = cop_record_new();
    cop_runner *runner;
    cop_message error;
    const struct isa isa = {probe->target.target, probe_wave(probe)};
    struct draft draft;
    cr_assert(draft_start(&draft, isa, opcode_named(isa.target, text_of(name)), 0), "%s", name);
    cr_assert(draft_write(&draft, probe, &error), "%s", error.text);
    cr_assert_eq(cop_probe_parse_rows(probe, rows, strlen(rows), &error), COP_OK, "%s", error.text);
    cr_assert_eq(cop_runner_open(&options, &runner, &error), COP_OK);
    cop_run(runner, probe, record);
    const char *const result = hex_row(record, row);
    cop_runner_close(runner);
    cop_record_free(record);
    return result;
}

Test(conform_suite, a_row_is_one_case_of_any_kind_of_instruction) {
    static const char *const cases[][3] = {
        {"v_sub_f32", "0 0\n3.0 1.0", "40000000"},
        {"v_cmp_lt_f32", "1.0 0\n1.0 2.0", "00000001"},
        {"v_cndmask_b32", "0\n5 6 -1", "00000006"},
        {"s_add_u32", "1 1\n-1 3", "00000002 00000001"},     /* and SCC */
        {"s_cbranch_scc1", "0\n-1", "00000001"},             /* taken */
        {"ds_add_rtn_u32", "1 1\n2 7", "00000007 00000009"}, /* the old value, and the new */
        {"global_store_byte", "1 1\n0x55 0x11223344", "11223355"},
        {"flat_load_sbyte", "1\n0x80", "ffffff80"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert_str_eq(fitted_result("gfx942", cases[i][0], cases[i][1], 1), cases[i][2], "%s",
                         cases[i][0]);
        cr_assert_str_eq(fitted_result("gfx1201", cases[i][0], cases[i][1], 1), cases[i][2], "%s",
                         cases[i][0]);
    }
    cr_assert_str_eq(fitted_result("gfx1201", "v_cmpx_gt_u32", "1 2\n2 1", 1), "00000001");
}

#define SUITE "cop conform --backend model --target gfx1100 -o - 2> /dev/null "

Test(conform_suite, a_probe_depends_only_on_its_name_and_the_seed) {
    sh_ok(SUITE "--only v_add_f32 | sed 's/\"sweep.*\"target//' > one; " SUITE
                "--only 'V_ADD_F*,s_not_b32' | sed 's/\"sweep.*\"target//' > more");
    sh_ok("grep v_add_f32: more | cmp - one");
    sh_ok(SUITE "--only v_add_f32 --seed 1 | sed 's/\"sweep.*\"target//' | grep -cvxFf one");
}

Test(conform_suite, patterns_pick_probes_by_their_ids) {
#define IDS " | grep -o '\"id\":\"[^\"]*' | cut -c7- | xargs"
    cr_assert_str_eq(sh_ok(SUITE "--only 'ds_read_b32:o*,kernel:exec-*' --skip :other-wave "
                                 "--skip '*:*64,v_mfma_*'" IDS),
                     "kernel:exec-wave32 ds_load_b32:offset\n");
}

/* A wave of 32 has only the first two rows. */
Test(conform_suite, the_masks_of_dpp_leave_some_lane_to_write) {
    sh_ok(SUITE "--only 'v_c*:dpp16' > dpp; grep -q 'row_mask:0x[12]' dpp");
    cr_assert_str_eq(sh("grep -cE 'row_mask:0x[048c]|bank_mask:0x0' dpp").out, "0\n");
}

Test(conform_suite, exhaustive_gives_every_input) {
    cr_assert_str_eq(sh_ok(SUITE "--only v_cvt_f32_f16 --exhaustive | grep :all | grep -oE "
                                 "'\\[[0-9]+,0,0,0\\]' | sort -u | wc -l"),
                     "65536\n");
    const struct target_id target = target_named("gfx1100");
    cop_record *const record = cop_record_new();
    struct suite suite;
    cop_message error;
    uint64_t rows = 0;
    uint32_t last[4];
    cr_assert(suite_plan(&suite, &target, &(struct suite_options){0, "v_fract_f32,v_add_f32", true},
                         &error));
    for (size_t i = 0; i < suite_count(&suite); i++) {
        rows += suite_is_large(&suite, i) << 20;
        if (rows == UINT64_C(1) << 32 && suite_is_large(&suite, i))
            cr_assert(suite_make(&suite, i, record, &error));
    }
    cop_probe_row(&record->probe, cop_probe_row_count(&record->probe) - 1, last);
    cr_assert(rows == UINT64_C(1) << 32 && last[0] == UINT32_MAX);
    cop_record_free(record);
    suite_release(&suite);
}

/* The two differ from 1001 on. Row n holds n, so a result shows which row it was. */
Test(conform_suite, a_sample_keeps_spaced_rows_and_the_first_that_differ) {
    const char *const rows = sh_ok("seq 0 4095");
    cop_record *const predicted = cop_record_new();
    const char *json;
    size_t length;
    cop_message error;
    cop_record_format(run_on_model("target=gfx1100", "v_min_u32 v10, 1000, v4", rows), &json,
                      &length, &error);
    cr_assert_eq(cop_record_parse(predicted, json, length, &error), COP_OK);
    cop_record *const record = run_on_model("target=gfx1100", "v_mov_b32 v10, v4", rows);
    record_keep_sample(record, predicted, (struct compare_rules){.a_is_expected = true});
    cop_record_format(record, &json, &length, &error);
    assert_contains(json, "[896],[960],[1001],[1002],");
    assert_contains(json, "[1191],[1192],[1216],[1280],");
    write_text("sample", json);
    assert_contains(sh_ok("cop check sample --backend model"), "253 values compared");
    cop_record_free(predicted);
}
