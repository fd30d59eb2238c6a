/* Sweeps in which cop gives each mnemonic its operands. */
#include "support/shell.h"

#define SWEEP "cop sweep --backend model --insn @OP@ "

Test(sweep_fitted, every_ds_instruction_runs_without_a_warning) {
    const struct outcome outcome =
        sh(SWEEP "--target gfx1100 --set 'OP=ds_*' --random-rows 8 -o out");
    assert_fails(outcome, 0, "that the model does not know");
    assert_lacks(outcome.err, "warning");
    sh_ok("[ $(wc -l < out) -ge 110 ] && cop check out --backend model");
}

/* With ieee set, a signalling NaN wins before gfx12, and loses from then on. */
Test(sweep_fitted, two_sweeps_and_a_diff_compare_generations) {
    sh_ok("for gpu in gfx1100 gfx1201; do " SWEEP "--target $gpu -o $gpu "
          "--set OP=v_min_f32,v_min_f64,v_min_i32,s_min_u32,ds_min_rtn_u64; done");
    const char *const out = sh("cop diff gfx1100 gfx1201").out;
    assert_contains(out, "3 same, 2 different, 0 without a partner");
    assert_contains(out, "v4 is a signalling NaN");
    assert_contains(out, "v[6:7] is a signalling NaN");
    sh_ok("cop check gfx1100 --backend model -o again && cop diff again gfx1100");
}

Test(sweep_fitted, a_row_reaches_the_operands_and_the_results_come_back) {
    need_tool("jq");
    cr_assert_str_eq(sh_ok(SWEEP "--target gfx942 --row '7 5' --set "
                                 "OP=v_sub_u32,s_sub_u32,v_cmp_gt_u32,ds_sub_rtn_u32 | "
                                 "jq -c '[.fitted, .out]'"),
                     "[\"v_sub_u32\",[[2]]]\n[\"s_sub_u32\",[[2,0]]]\n[\"v_cmp_gt_u32\",[[1]]]\n"
                     "[\"ds_sub_rtn_u32\",[[5,4294967294]]]\n");
}

Test(sweep_fitted, among_other_lines_a_mnemonic_gets_its_example) {
    const char *const out = sh_ok(
        "cop sweep --backend model --target gfx1100 --insn 'v_mov_b32 v5, 2' --insn ' @OP@ ; it' "
        "--row 3 --set 'OP=v_mul_lo_u32,v_mov_b32 v10 9'");
    assert_contains(out, "v_mul_lo_u32 v10, v4, v5 ; it\",\"rows\":[[3,0,0,0]],\"out\":[[6]]");
    assert_contains(out, "\"out\":[[9]]");
    assert_lacks(out, "fitted");
    assert_contains(
        sh_ok("cop sweep --backend model --target gfx1100 --insn '@OP@ // it' --set OP=v_not_b32"),
        "v10, v4 // it");
}

Test(sweep_fitted, what_could_harm_a_gpu_is_not_run) {
    assert_fails(sh(SWEEP "--target gfx1100 --set 'OP=s_sethal*'"), 2, "cannot give operands");
    assert_fails(sh(SWEEP "--target gfx900 --set 'OP=s_cbranch_*_fork'"), 2,
                 "cannot give operands");
    assert_fails(sh(SWEEP "--target gfx1100 --set OP=s_sethalt"), 1, "has an error");
}

Test(sweep_fitted, the_other_options_are_respected_or_named) {
    sh_ok(SWEEP "--target gfx1100 --set OP=ds_nop,v_not_b32 --edge-rows");
    assert_fails(sh(SWEEP "--target gfx1100 --set OP=v_not_b32 --inputs v4"), 0,
                 "--inputs has no effect");
    sh_ok(SWEEP "--target gfx1100 --set OP=v_not_b32 --inputs 'v[4:9]' --random-rows 2");
    assert_contains(
        sh_ok(SWEEP "--target gfx1100 --set OP=ds_load_b32 --group 128 --random-rows 256"),
        "\"group\":128");
    assert_contains(sh_ok(SWEEP "--target gfx942 --set OP=global_load_lds_dword --lds-fill index8"),
                    "index8");
    assert_fails(sh("cop sweep --backend model --target gfx1100 --insn '@OP@ v10, v1, v5' --set "
                    "'OP=ds_add_*'"),
                 1, "with @OP@ alone on its line");
}
