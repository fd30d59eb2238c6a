/* cop conform on stand-in GPUs. */
#include "support/standin.h"

#include <jansson.h>
#include <stdlib.h>

Test(conform, a_sound_gpu_passes_and_its_records_replay) {
    standin_use("gfx1201");
    const char *const out =
        sh_ok("cop conform --only 'v_rcp_f32,v_add_f16,ds_add_rtn_u32,s_not_b64' -o records "
              "--junit report");
    const char *const count = sh_ok("grep -c '\"device\":\"Stand-in 0\"' records | tr -d '\\n'");
    assert_contains(
        out,
        format_text("gfx1201 on Stand-in 0 (device 0), through hsa: %s probes of 4 instructions",
                    count));
    assert_contains(out, "differ: 0 values\n");
    assert_contains(out, "v_rcp_f32:0\n");
    assert_contains(out, " passed, 0 failed\n");
    assert_contains(read_file("report", NULL),
                    format_text("\"cop conform on hsa\" tests=\"%s\" failures=\"0\"", count));
    assert_contains(sh_ok("cop check records"), format_text("%s passed, 0 failed", count));
}

Test(conform, on_the_model_it_says_that_nothing_was_compared) {
    const char *const out =
        sh_ok("cop conform --backend model --target gfx942 --only 'v_min_*' -o suite");
    assert_contains(out, "nothing was compared");
    assert_contains(out, "\n0 passed, 0 failed\n");
    standin_use("gfx942");
    sh_ok("cop check suite --backend hip");
    standin_plant("v_min_u32", "v_min_i32");
    cr_assert_eq(sh("cop check suite --backend hip").status, 1);
}

/* The target, the instruction, a fault in it, and the probe that must show it. */
static const char *const faults[][5] = {
    {"gfx1100", "s_ashr_i32", "s_ashr_i32", "s_lshr_b32", "plain"},
    {"gfx1100", "s_cmp_le_u32", "s_cmp_le_u32", "s_cmp_lt_u32", "plain"},
    {"gfx1100", "s_cmov_b32", "s_cmov_b32", "s_mov_b32", "plain"},
    {"gfx1151", "s_mul_f32", "s_mul_f32", "s_add_f32", "plain"},
    {"gfx942", "s_and_saveexec_b64", "s_and_saveexec", "s_xor_saveexec", "plain"},
    {"gfx942", "s_cbranch_vccz", "s_cbranch_vccz", "s_cbranch_execz", "plain"},
    {"gfx1100", "s_round_mode", "s_round_mode 0x3", "s_round_mode 0x0", "plain"},
    {"gfx1201", "s_load_i8", "s_load_i8", "s_load_u8", "plain"},
    {"gfx1100", "v_mul_hi_i32", "v_mul_hi_i32", "v_mul_hi_u32", "plain"},
    {"gfx1100", "v_mul_f32", "v_mul_f32", "v_mul_dx9_zero_f32", "plain"},
    {"gfx1201", "v_min_num_f64", "v_min_num_f64", "v_max_num_f64", "plain"},
    {"gfx1030", "v_cmp_nlt_f16", "v_cmp_nlt_f16", "v_cmp_ge_f16", "plain"},
    {"gfx942", "v_cvt_f32_bf8", "v_cvt_f32_bf8", "v_cvt_f32_fp8", "plain"},
    {"gfx1100", "v_pk_add_u16", " clamp", "", "clamp"},
    {"gfx1030", "v_dot4_i32_i8", "v_dot4_i32_i8", "v_dot4_u32_u8", "plain"},
    {"gfx1100", "v_sqrt_f32", "v_sqrt_f32", "v_rsq_f32", "plain"},
    {"gfx1100", "v_fma_f32", " -v", " v", "neg"},
    {"gfx1100", "v_dual_sub_f32", "v_dual_sub_f32", "v_dual_subrev_f32", "plain"},
    {"gfx1100", "v_permlanex16_b32", "v_permlanex16", "v_permlane16", "plain"},
    {"gfx1100", "ds_inc_u32", "ds_inc_u32", "ds_add_u32", "plain"},
    {"gfx1100", "ds_permute_b32", "ds_permute", "ds_bpermute", "plain"},
    {"gfx1100", "global_atomic_max_i32", "max_i32", "max_u32", "plain"},
    {"gfx942", "flat_load_sshort", "sshort", "ushort", "plain"},
    {"gfx942", "v_mfma_f32_16x16x16_bf16", "x16_bf16", "x16_f16", "plain"},
    {"gfx1201", "v_wmma_f32_16x16x16_fp8_bf8", "fp8_bf8", "bf8_fp8", "plain"},
};

Test(conform, a_planted_fault_in_each_family_is_caught) {
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const char *const *const fault = faults[i];
        standin_use(fault[0]);
        standin_plant(fault[2], fault[3]);
        const struct outcome outcome = sh("cop conform --only %s,v_not_b32", fault[1]);
        cr_assert_eq(outcome.status, 1, "%s: %s%s", fault[1], outcome.out, outcome.err);
        assert_contains(outcome.out, format_text("failed: %s:%s\n", fault[1], fault[4]));
        assert_lacks(outcome.out, "v_not_b32");
    }
}

Test(conform, a_failure_shows_its_instruction_and_state_and_its_id_runs_it_again) {
    standin_use("gfx1100");
    standin_plant("s_add_u32 s8", "s_sub_u32 s8");
    assert_contains(sh("cop conform --only s_add_u32:other-wave").out,
                    "1 probe of 1 instruction, seed 0\nfailed: s_add_u32:other-wave\n"
                    "  s_add_u32 s8, s10, s12\n  wave=64\n");
    standin_plant("v_min_f32", "v_max_f32");
    assert_contains(sh("cop conform --only v_min_f32:no-ieee").out, "\n  ieee=0  dx10_clamp=0\n");
    assert_contains(sh("cop conform --only v_min_f32:exec").out, "\n  exec=0x");
}

Test(conform, a_twist_is_blamed_only_if_the_plain_probe_agrees) {
    standin_use("gfx1100");
    standin_plant(" clamp", "");
#define SATURATING "cop conform --only 'v_pk_add_[iu]16' "
    assert_contains(sh(SATURATING).out, "where the plain one does not:\n  clamp:2\n");
    assert_contains(sh(SATURATING "--format json").out, "\"twists\":{\"clamp\":2}");
    sh_ok(SATURATING "--skip '*:clamp'");
    standin_plant("v_pk_add", "v_pk_sub");
    assert_lacks(sh(SATURATING).out, "by twist");
}

Test(conform, approximate_values_fail_only_past_a_given_limit) {
    standin_use("gfx1100");
    standin_plant("v_sin_f32", "v_cos_f32");
    const char *const json = sh("cop conform --only v_sin_f32 --format json").out;
    const char *const strict = sh("cop conform --only v_sin_f32 --format json --ulps 4").out;
    assert_lacks(json, "\"ulps\":0");
    json_t *const parsed = json_loads(strict, JSON_REJECT_DUPLICATES, NULL);
    cr_assert_not_null(parsed, "%s", strict);
    json_decref(parsed);
    cr_assert_gt(strtoul(strstr(strict, "\"differ\":") + 9, NULL, 10),
                 strtoul(strstr(json, "\"differ\":") + 9, NULL, 10));
}

Test(conform, it_goes_on_after_a_fault_and_an_abort) {
    standin_use("gfx1100");
    standin_trap(0x55555555, "fault");
    standin_trap(0x40100000, "abort");
    const struct outcome outcome = sh("cop conform --only kernel --junit report");
    cr_assert_eq(outcome.status, 1);
    assert_contains(outcome.out, "memory fault");
    assert_contains(outcome.out, "4 probes without a result");
    assert_contains(outcome.out, "38 passed, 4 failed\n");
    assert_contains(read_file("report", NULL),
                    "name=\"kernel:float-atomic-wave64\" line=\"33\"><failure");
    standin_fail("hsa_executable_freeze", "999");
    cr_assert_eq(sh("cop conform --only kernel").status, 3);
}

Test(conform, a_resumed_run_ends_as_a_whole_one_does) {
    standin_use("gfx1100,gfx942");
    standin_plant("v_max_u32", "v_max_i32");
#define BOTH "cop conform --device all --only 'v_max_[iu]32' "
    const struct outcome whole = sh(BOTH "-o whole");
    assert_contains(whole.out, "gfx1100 on Stand-in 0 (device 0)");
    assert_contains(whole.out, "gfx942 on Stand-in 1 (device 1)");
    sh_ok("head -c $(($(wc -c < whole) * 3 / 4)) whole > part");
    const size_t launches = standin_count("launch on 0");
    const struct outcome resumed = sh(BOTH "-o part --resume");
    cr_assert(whole.status == 1 && resumed.status == 1);
    cr_assert_str_eq(resumed.out, whole.out);
    cr_assert_eq(standin_count("launch on 0"), launches);
    sh_ok("cmp whole part");
    assert_fails(sh(BOTH "-o part"), 2, "exists already");
    assert_fails(sh(BOTH "-o part --resume --seed 1"), 2, "or was changed");
    assert_lacks(sh(BOTH "--target gfx942").out, "gfx1100");
}

Test(conform, bad_requests_are_named) {
    assert_fails(sh("cop conform --backend model --only 'v_nothing*'"), 2,
                 "no instruction of gfx1100 matches 'v_nothing*'");
    assert_fails(sh("cop conform --backend model --only v_ad_f32"), 2, "did you mean v_add_f32?");
    assert_fails(sh("cop conform --backend model --only v_add_f32:sdwa"), 2, "has 'sdwa' after");
    assert_fails(sh("cop conform --backend model --only v_rcp_f16:all"), 2, "needs --exhaustive");
    assert_fails(sh("cop conform --backend model --only s_nop --skip 's_*'"), 2, "leaves no probe");
    assert_fails(sh("cop conform --backend model --only 'image_*'"), 2, "not modelled");
    assert_fails(sh("cop conform --backend model --only ''"), 2, "names nothing");
    assert_fails(sh("cop conform --device some"), 2, "or all");
    assert_fails(sh("cop conform --resume"), 2, "needs a file");
    assert_fails(sh("cop conform --backend model --junit missing/report"), 2, "missing/report");
    standin_use("gfx942");
    assert_fails(sh("cop conform --backend hsa --target gfx1100"), 3, "is a gfx942");
}
