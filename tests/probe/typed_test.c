/* What depends on the operands' types: edge rows, floats in the table, and approximate values. */
#include "support/probes.h"

#define RUN "cop patch --run --backend model --target gfx1100 "

static const char *edge_rows(const char *options) {
    return sh_ok(RUN "--edge-rows --format csv %s | tail -n +2 | cut -d, -f2- | sed 's/^/,/'",
                 options);
}

Test(edge_rows, every_pair_of_special_floats_meets) {
    static const uint32_t specials[] = {0,          0x80000000, 1,          0x007fffff,
                                        0x00800000, 0x3f800000, 0x7f7fffff, 0x7f800000,
                                        0xff800000, 0x7fc00000, 0x7f800001};
    const char *const rows = edge_rows("--insn 'v_add_f32 v10, v4, v5 clamp'");
    for (size_t a = 0; a < COUNT_OF(specials); a++)
        for (size_t b = 0; b < COUNT_OF(specials); b++)
            assert_contains(rows,
                            format_text("\n,%u,%u,0,0,", specials[a], specials[b]) + (!a && !b));
}

Test(edge_rows, each_operand_gets_its_own_type) {
    assert_contains(edge_rows("--insn 'v_ldexp_f64 v[10:11], v[4:5], v6'"),
                    format_text(",1,%u,%u,0,", 0x7ff00000, 0x80000000));
    assert_contains(edge_rows("--insn 'v_add_f16 v10.l, v4.l, v6.h'"),
                    format_text(",%u,0,%u,0,", 0x7c01, 0xfc000000));
    assert_contains(edge_rows("--insn 'v_mov_b32 v3, v7' --insn 'v_fract_f32 v10, v3'"),
                    format_text(",0,0,0,%u,", 0x7f800001));
    assert_contains(edge_rows("--insn 'ds_store_b32 v1, v4' --insn 'ds_max_rtn_f32 v10, v1, v5'"),
                    format_text(",%u,%u,", 0x7fc00000, 0x7f800001));
    assert_fails(sh(RUN "--edge-rows --insn 'v_mov_b32 v10, 1'"), 2, "reads none of its inputs");
    assert_fails(sh(RUN "--edge-rows --insn 'v_mov_b32 v10'"), 2, "<insn>:1");
}

Test(edge_rows, many_operands_still_meet_in_pairs) {
    sh_ok(RUN "--edge-rows --format csv --inputs 'v[4:9]' --insn 'v_fma_f32 v10, v4, v5, v6' "
              "--insn 'v_fma_f32 v11, v7, v8, v9' > rows");
    cr_assert_str_eq(
        sh_ok("for a in 2 3 4 5 6; do for b in $(seq $((a + 1)) 7); do "
              "tail -n +2 rows | cut -d, -f$a,$b | sort -u | wc -l; done; done | uniq -c | xargs"),
        "15 529\n");
}

Test(edge_rows, a_sweep_and_an_object_get_them_too) {
    sh_ok("cop sweep --backend model --target gfx1100 --insn 'v_fract_@T@ v10, v4' --set T=f16,f32 "
          "--edge-rows -o swept");
    cr_assert_str_eq(
        sh_ok("grep -c '\\[31745,0,0,0\\]' swept; grep -c '\\[2139095041,0,0,0\\]' swept"),
        "1\n1\n");
    sh_ok("cop check swept --backend model; cop patch --target gfx1100 --insn 'v_fract_f32 v10, "
          "v4' -o p.co");
    cr_assert_str_eq(sh_ok("cop run p.co --backend model --edge-rows --format hex | wc -l"),
                     "23\n");
}

static const char *table(const char *options) {
    return sh_ok("COLUMNS=200 " RUN "%s | tr -s ' '", options);
}

Test(typed_table, floats_stand_beside_their_bits) {
    assert_contains(table("--insn 'v_cvt_f16_f32 v10, v4' --row 1.5"),
                    "v4 as f32 | v10 as f16\n 0 3fc00000 1.5 | 00003e00 1.5\n");
    assert_contains(table("--insn 'v_cvt_i32_f64 v10, v[4:5]' --row -2.1f64"),
                    "cccccccd c000cccc -2.1 | fffffffe\n");
    assert_contains(table("--insn 'v_pk_add_f16 v10, v4, v4' --row 0x3c007c01"),
                    "3c007c01 1, snan | 40007e01 2, nan\n");
    assert_contains(table("--insn 'v_cvt_f32_u32 v10, v4' --row 3"),
                    "v4 | v10 as f32\n 0 3 | 40400000 3\n");
    assert_contains(table("--insn 'v_mul_f32 v10, 1.0, v4' --row 0x3f800001"),
                    "3f800001 1.0000001\n");
    assert_contains(table("--insn 'v_fma_mixhi_f16 v10, v4, v5, 0 op_sel:[1,0,0] "
                          "op_sel_hi:[1,0,0]' --row '0x40000000 3.0'"),
                    "v4 as f16 v5 as f32 | v10 as f16\n 0 40000000 2 40400000 3 | 46000000 6\n");
    assert_contains(table("--target gfx1030 --insn 'v_cvt_f32_f16_sdwa v10, v4 src0_sel:WORD_1' "
                          "--row 0x40003c00"),
                    "40003c00 2 | 40000000 2\n");
    assert_lacks(table("--insn 'v_add_nc_u32 v10, v4, v4' --row 1.5"), " as ");
}

/* 1/3 is 0x3eaaaaab as an f32, and 0x3fd5555555555555 as an f64. */
Test(approximate, out_is_null_and_about_has_the_rounded_value) {
    static const char probe[] =
        "--insn 'v_rcp_f32 v10, v4' --insn 'v_mov_b32 v11, v4' --row 3.0 --row inf";
    const char *const record = sh_ok(RUN "%s --format json", probe);
    assert_contains(
        record,
        "\"out\":[[null,1077936128],[0,2139095040]],\"about\":[[1051372203,null],[null,null]]");
    assert_contains(record, "\"schema\":1");
    assert_contains(record, "\"evidence\":\"");
    assert_contains(table(probe), "~3eaaaaab ~0.33333334");
    assert_contains(sh(RUN "%s --format hex", probe).err, "only approximate");
}

static int check_within(const char *body, const char *row, const char *out, const char *options) {
    write_text(
        "case",
        format_text("{\"target\":\"gfx1100\",\"body\":\"%s\",\"rows\":[[%s]],\"out\":[[%s]]}", body,
                    row, out));
    return sh("cop check case --backend model %s", options).status;
}

Test(approximate, check_takes_it_within_so_many_ulps) {
    static const char wide[] = "v_rcp_f64 v[10:11], v[4:5]";
    cr_assert_eq(check_within("v_rcp_f32 v10, v4", "1077936128", "1051372203", ""), 1);
    cr_assert_eq(check_within("v_rcp_f32 v10, v4", "1077936128", "1051372203", "--ulps 0"), 0);
    cr_assert_eq(check_within("v_rcp_f32 v10, v4", "1077936128", "1051372201", "--ulps 1"), 1);
    cr_assert_eq(check_within("v_rcp_f32 v10, v4", "1077936128", "1051372201", "--ulps 2"), 0);
    cr_assert_eq(check_within("v_mov_b32 v10, v4", "7", "8", "--ulps 2"), 1);
    cr_assert_eq(check_within(wide, "0,1074266112", "1431655766,1070945621", "--ulps 1"), 0);
    cr_assert_eq(check_within(wide, "0,1074266112", "1431655765,1070945622", "--ulps 1"), 1);
}
