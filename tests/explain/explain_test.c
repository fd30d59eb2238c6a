#include "explain/summary.h"
#include "isa/opcode.h"
#include "support/shell.h"

static const char *summary_of(const char *name) {
    struct buffer text = {0};
    cr_assert(summary_write(name, &text), "%s has no summary", name);
    const char *const summary = format_text("%s", buffer_text(&text));
    buffer_free(&text);
    return summary;
}

Test(explain, every_instruction_has_a_whole_sentence) {
    for (const struct opcode *op = opcodes; op < opcodes + opcode_count; op++) {
        if (op > opcodes && op->name == op[-1].name)
            continue;
        const char *const summary = summary_of(opcode_name(op));
        cr_assert(summary[0] >= 'A' && summary[0] <= 'Z' && strchr(summary, '\0')[-1] == '.' &&
                      !strpbrk(summary, "%{}") && !strstr(summary, "  ") && !strstr(summary, " ."),
                  "%s: %s", opcode_name(op), summary);
    }
}

Test(explain, a_summary_is_put_together_from_the_name) {
    cr_assert_str_eq(summary_of("v_cvt_f16_u16"), "Converts one unsigned 16-bit value to f16.");
    assert_contains(summary_of("v_cmpx_nlt_f64"),
                    "only if it is not so that a is less than b, as f64 values");
    assert_contains(summary_of("buffer_atomic_umax_x2"),
                    "one 64-bit value in a buffer, as unsigned");
    assert_contains(summary_of("ds_cmpst_rtn_b32"), "stores the second data to LDS");
    assert_contains(summary_of("ds_cmpstore_rtn_b32"), "stores the first data to LDS");
    assert_contains(summary_of("v_mfma_f32_32x32x8f16"), "= 32x32x8 and f16 factors");
    assert_contains(summary_of("v_dot4_f32_fp8_bf8"), "fp8 and bf8 parts");
    assert_contains(summary_of("v_mad_u64_u32"), "carry");
    assert_lacks(summary_of("v_mad_nc_u64_u32"), "carry");
    assert_lacks(summary_of("v_fma_legacy_f16"), "times anything");
}

/* The opcodes are those of the manuals, and the rules for NaNs those of published captures. */
Test(explain, one_screen_has_the_generations_and_where_they_differ) {
    const char *const out = sh_ok("cop explain V_MIN_F32_E32 | tr -s ' '");
    assert_contains(out, "v_min_f32_e32 v10, v4, v5");
    assert_contains(out, "neg, abs, clamp, omod");
    assert_contains(out, "v_min_f32 VOP2 10 ");
    assert_contains(out, "v_min_f32 VOP2 15 ");
    assert_contains(out, "v_min_num_f32 VOP2 21 ");
    assert_contains(out, "denorm32; ieee on gfx9, gfx10, gfx11");
    assert_contains(out, "1 snan nan 7fc00001 1\n");
    assert_contains(out, "as the model predicts");
    assert_lacks(out, "round32");
    cr_assert_str_eq(sh_ok("cop explain v_fma_f32 | awk 'length > 80 || NR > 40'"), "");
    assert_contains(sh_ok("cop explain v_add_u32 --target gfx900"), "Modes      none");
    assert_contains(sh_ok("cop explain image_sample"), "does not know this instruction");
}

Test(explain, json_has_a_line_a_target_with_an_example_that_llvm_takes) {
    need_tool("jq");
    need_tool("llvm-mc-22");
    cr_assert_str_eq(sh_ok("cop explain ds_read_b64 --format json | wc -l"), "33\n");
    cr_assert_str_eq(sh_ok("cop explain ds_read_b64 --target rx7900xtx --format json | jq -c "
                           "'[.target, .name, .modelled, .modes]'"),
                     "[\"gfx1100\",\"ds_load_b64\",true,[]]\n");
    cr_assert_str_eq(
        sh_ok("cop explain exp --target gfx900 --format json | jq -c '[.modelled, .evidence]'"),
        "[false,null]\n");
    sh_ok("cop explain v_add_co_u32 --format json | jq -r '.target + \" \" + .example' | sed -n "
          "'1p;22p;$p' | "
          "while read -r gpu line; do echo \"$line\" | llvm-mc-22 -triple amdgcn -mcpu=$gpu || "
          "exit; done");
}

Test(explain, takes_words_of_both_kinds) {
    assert_contains(sh_ok("cop explain --target gfx1030 0xda840000 0x00000409"),
                    "ds_write_b16_d16_hi on gfx1030");
    assert_contains(sh_ok("cop explain d8340000 00000401 --target gfx1100"),
                    "ds_store_b32 on gfx1100");
    assert_contains(sh_ok("cop explain bf800000"), "s_nop on");
    assert_fails(sh("cop explain 06140b04"), 2, "choose with --target");
    assert_contains(sh_ok("cop explain Leading zeros"), "v_clz_i32_u32");
    assert_fails(sh("cop explain v_mni_f32"), 2, "v_min_f32");
    assert_fails(sh("cop explain zebra"), 2, "no instruction's name or summary");
    assert_fails(sh("cop explain v_minimum_f32 --target gfx1100"), 2, "it exists on gfx12");
    assert_fails(sh("cop explain ds_cmpst_b32 --target gfx1100"), 2, "it is ds_cmpstore_b32");
}

Test(explain, finds_by_common_terms_and_patterns) {
    assert_contains(sh_ok("cop explain Popcount"), "v_bcnt_u32_b32");
    assert_lacks(sh_ok("cop explain popcount"), "s_bcnt0");
    assert_contains(sh_ok("cop explain fused multiply add f64"), "v_fma_f64");
    assert_contains(sh_ok("cop explain minimum f64"), "v_min_f64");
    cr_assert_str_eq(sh_ok("cop explain 'V_CVT_F64_?32' | cut -d' ' -f1 | sort"),
                     "v_cvt_f64_f32\nv_cvt_f64_i32\nv_cvt_f64_u32\n");
}

Test(explain, a_scalar_transcendental_has_a_scalar_source_in_its_example) {
    assert_contains(sh_ok("cop explain v_s_sqrt_f32"), "v_s_sqrt_f32 s8, s");
}
