/* How operands reach a function, and its result the registers. The expected values are worked out
 * from the manuals. */
#include "expect.h"

static void check(const char *settings, const char *body, const char *rows, size_t row,
                  const char *expected, const char *note) {
    expect_row(run_on_model(settings, body, rows), body, row, expected, note);
}

#define GCN "target=gfx900"
#define CDNA "target=gfx942"
#define RDNA2 "target=gfx1030"
#define RDNA3 "target=gfx1100"
#define RDNA4 "target=gfx1201"
#define ONES "v_mov_b32 v10, -1 / "

/* clang-format off */
Test(pipeline, halves_of_registers) {
    const char *const row = "0x00200001 0x03000004";
    check(GCN, ONES "v_add_u16 v10, v4, v5", row, 0, "00000005", "");
    check(GCN, ONES "v_mad_u16 v10, v4, v5, v4 op_sel:[1,0,0,0]", row, 0, "ffff0081", "");
    check(GCN, ONES "v_mad_legacy_u16 v10, v4, v5, v4", row, 0, "00000005", "");
    check(GCN, ONES "v_mac_f16 v10, v4, v5", row, 0, "????????", "upper half");
    check(RDNA2, ONES "v_add_nc_u16 v10, v4, v5", row, 0, "ffff0005", "");
    check(RDNA2, ONES "v_add_nc_u16 v10, v4, v5 op_sel:[0,1,1]", row, 0, "0301ffff", "");
    check(RDNA2, ONES "v_sat_pk_u8_i16 v10, v5", row, 0, "0000ff04", "");
    check(RDNA3, ONES "v_mov_b16 v10.h, v5.h", row, 0, "0300ffff", "");
    check(RDNA3, "v_mov_b16 v3.l, v4.h / v_mov_b32 v10, v3 / v_cvt_u32_u16 v11, v3.l", row, 0, "????0020 00000020", "v3");
}

Test(pipeline, sdwa) {
    const char *const row = "0x1122f344 0x00020001";
    check(RDNA2, "v_add_nc_u32_sdwa v10, v4, v5 src0_sel:BYTE_1 src1_sel:WORD_1", row, 0, "000000f5", "");
    check(RDNA2, "v_add_nc_u32_sdwa v10, sext(v4), v5 src0_sel:BYTE_1 src1_sel:WORD_1", row, 0, "fffffff5", "");
    check(GCN, ONES "v_mov_b32_sdwa v10, v4 dst_sel:BYTE_2 dst_unused:UNUSED_PAD", row, 0, "00440000", "");
    check(GCN, ONES "v_mov_b32_sdwa v10, v4 dst_sel:BYTE_2 dst_unused:UNUSED_PRESERVE", row, 0, "ff44ffff", "");
    check(GCN, "v_mov_b32_sdwa v10, v4 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT src0_sel:BYTE_1", row, 0, "fffff300", "");
    check(GCN, "v_add_f16_sdwa v10, -v4, |v5| dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:WORD_1 src1_sel:WORD_0", "0x3c000000 0xc200", 0, "40000000", "");
}

Test(pipeline, packed_operands) {
    const char *const row = "0x40003c00 0x44004200";
    check(RDNA2, "v_pk_add_f16 v10, v4, v5", row, 0, "46004400", "");
    check(RDNA2, "v_pk_add_f16 v10, v4, v5 op_sel:[1,0] op_sel_hi:[0,1] neg_hi:[1,0]", row, 0, "42004500", "");
    check(RDNA2, "v_pk_add_f16 v10, v4, 1.0 / v_pk_add_f16 v11, v4, 1.0 op_sel_hi:[1,0]", row, 0, "40004000 42004000", "");
    check(RDNA2, "v_fma_mix_f32 v10, -v4, v4, |v6| op_sel:[1,0,0] op_sel_hi:[1,1,0]", "0x40004200 0 -1.0", 0, "c0a00000", "");
    check(CDNA, "v_pk_mul_f32 v[10:11], v[4:5], v[6:7] op_sel:[1,0] op_sel_hi:[0,0] neg_lo:[0,1]", "2.0 3.0 4.0 5.0", 0, "c1400000 41000000", "");
}

/* That the product wraps was seen on gfx1036. */
Test(pipeline, modifiers_on_packed_integers) {
    check(RDNA2, "v_pk_mul_lo_u16 v10, v4, v5 clamp / v_pk_mad_u16 v11, v4, v5, 0 clamp", "-1 0xffff0002", 0, "0001fffe ffffffff", "");
    check("target=gfx1250", "v_pk_min3_i16 v10, v4, v5, v6 clamp / v_pk_max3_i16 v11, v4, v4, v4 clamp / v_pk_min3_i16 v12, v4, v5, v6", "0x0005fffe 0x00030001 0x00040001", 0, "00030000 00050000 0003fffe", "");
    check(RDNA2, "v_pk_add_u16 v10, v4, v5 neg_lo:[0,1]", "0x50005 0x10001", 0, "0006????", "only for floats");
}

Test(pipeline, constants_follow_their_operands_type) {
    check(RDNA2, "v_add_f16 v10, 0.5, v4 / v_add_f32 v11, 0.5, v4 / v_add_f64 v[12:13], 0.5, v[4:5]", "0", 0, "00003800 3f000000 00000000 3fe00000", "");
    check(RDNA2, "v_add_f64 v[10:11], 0x40080000, v[4:5]", "0", 0, "00000000 40080000", "");
    check(RDNA2, "s_ashr_i64 s[8:9], 0x80000000, 0 / s_lshr_b64 s[10:11], 0x80000000, 0 / v_mov_b32 v10, s9 / v_mov_b32 v11, s11", NULL, 0, "ffffffff 00000000", "");
}

Test(pipeline, dpp) {
    check(RDNA2, "v_mov_b32_dpp v10, v4 quad_perm:[3,2,1,0]", NULL, 5, "a0000006", "");
    check(RDNA2, ONES "v_mov_b32_dpp v10, v4 row_shr:2", NULL, 17, "ffffffff", "");
    check(RDNA2, ONES "v_mov_b32_dpp v10, v4 row_shr:2 bound_ctrl:1", NULL, 17, "00000000", "");
    check(RDNA2, ONES "v_mov_b32_dpp v10, v4 row_mirror bank_mask:0xd", NULL, 5, "ffffffff", "");
    check(RDNA2, ONES "s_mov_b32 exec_lo, 2 / v_mov_b32_dpp v10, v4 row_shr:1 / v_mov_b32_dpp v11, v4 row_shr:1 fi:1", NULL, 1, "ffffffff a0000000", "");
    check(RDNA2, ONES "s_mov_b32 exec_lo, 3 / v_mov_b32_dpp v10, v4 dpp8:[7,0,0,0,0,0,0,0]", NULL, 0, "00000000", "");
    check(GCN, "v_mov_b32_dpp v10, v4 wave_ror:1 / v_mov_b32_dpp v11, v4 row_bcast:15 row_mask:0xa", NULL, 16, "a000000f a000000f", "");
    check(CDNA, "v_mov_b64_dpp v[10:11], v[4:5] row_newbcast:3", NULL, 20, "a0000013 b0000013", "");
    check(RDNA2, "v_subrev_nc_u32_dpp v10, v4, v5 row_share:1", "1 100 / 2 200", 0, "000000c7", "");
}

Test(pipeline, both_halves_of_vopd_read_before_they_write) {
    check(RDNA4, "v_mov_b32 v10, 1 / v_mov_b32 v11, 2 / v_dual_mov_b32 v10, v11 :: v_dual_mov_b32 v11, v10", NULL, 0, "00000002 00000001", "");
}

Test(pipeline, indexed_registers) {
    check(RDNA2, "s_mov_b32 m0, 2 / v_movrels_b32 v10, v4", NULL, 0, "c0000000", "");
    check(RDNA2, "s_mov_b32 m0, 300 / v_movrels_b32 v10, v4", NULL, 0, "????????", "beyond those that the kernel allocates");
    check(RDNA2 " outs=1", "v_movreld_b32 v10, v4", NULL, 0, "????????", "reads m0");
    check(GCN " outs=3", "s_set_gpr_idx_on 1, gpr_idx(SRC1,DST) / v_xor_b32 v10, v4, v5 / s_set_gpr_idx_off / v_mov_b32 v12, v4", "1 2 4", 0, "00000000 00000005 00000001", "");
}

Test(pipeline, the_mode_register) {
    const char *const row = "1.0 0x33000000 1";
    check(RDNA2 " round16=2 denorm32=1", "s_getreg_b32 s8, hwreg(HW_REG_MODE) / v_mov_b32 v10, s8", NULL, 0, "000003d8", "");
    check(RDNA2, "v_add_f32 v10, v4, v5 / s_round_mode 1 / v_add_f32 v11, v4, v5", row, 0, "3f800000 3f800001", "");
    check(RDNA3, "v_add_f32 v10, v6, v6 / s_denorm_mode 12 / v_add_f32 v11, v6, v6", row, 0, "00000002 00000000", "");
    check(GCN, "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0 / s_nop 2 / v_add_f32 v10, v6, v6", row, 0, "00000000", "");
    check(RDNA2, "s_setreg_b32 hwreg(HW_REG_MODE, 0, 4), s8", NULL, 0, "????????", "reads s8");
    check(RDNA2, "s_getreg_b32 s8, hwreg(HW_REG_HW_ID1, 0, 5) / v_mov_b32 v10, s8", NULL, 0, "000000??", "state of the hardware");
    check(GCN, "s_setvskip 1, 0 / v_mov_b32 v10, 1 / s_setvskip 0, 0 / v_mov_b32 v11, 2", NULL, 0, "00000000 00000002", "");
}

Test(pipeline, undefined_bytes_move_with_their_bits) {
    const char *const row = "0x11223344";
    check(RDNA2, "v_perm_b32 v10, v3, v4, 0x0d040c01", row, 0, "ff??0033", "v3");
    check(RDNA2, "v_bfi_b32 v10, 0xffff, v4, v3 / v_alignbit_b32 v11, v3, v4, 8", row, 0, "????3344 ??112233", "v3");
    check(RDNA2, "v_and_or_b32 v3, v3, 0xff, v7 / v_bfe_u32 v10, v3, 8, 16 / v_bfrev_b32 v11, v3", row, 0, "00000000 ??000000", "v3");
    check(RDNA2, "v_lshl_or_b32 v3, v3, 16, 0x3c00 / v_pk_add_f16 v10, v3, v3", row, 0, "????4000", "v3");
}
/* clang-format on */

static const char *about(const char *body, const char *rows) {
    cop_record *const record = run_on_model(RDNA3, body, rows);
    const cop_values values = cop_record_about(record);
    cr_assert_str_eq(hex_row(record, 0), "????????", "%s", body);
    return values.count && !values.undefined[0] ? format_text("%08x", values.words[0]) : "none";
}

Test(pipeline, what_comes_of_an_approximation_is_approximate) {
    cr_expect_str_eq(about("v_rcp_f32 v3, v4 / v_add_f32 v10, v3, v3", "3.0"), "3f2aaaab");
    cr_expect_str_eq(about("v_rcp_f32 v3, v4 / v_cmp_lt_f32 vcc_lo, 0.5, v3 / "
                           "v_cndmask_b32 v10, 1, -2, vcc_lo",
                           "3.0"),
                     "00000001");
    cr_expect_str_eq(about("v_rcp_f32 v3, v4 / v_cmpx_gt_f32 0.5, v3 / v_mov_b32 v10, 7", "3.0"),
                     "00000007");
    cr_expect_str_eq(about("v_rcp_f32 v3, v4 / v_add_f32 v10, v3, v30", "3.0"), "none");
}

/* In lane 1, v3 is undefined. */
#define MIXED_MASK                                                                                 \
    "v_cmpx_ne_u32 1, v0 / v_rcp_f32 v3, v4 / s_mov_b32 exec_lo, -1 / v_cmp_lt_f32 vcc_lo, 0.5, "  \
    "v3 / "
#define SELECT "v_cndmask_b32 v10, 1, -2, vcc_lo"

Test(pipeline, an_undefined_lane_of_a_mask_leaves_the_others_approximate) {
    cr_expect_str_eq(about(MIXED_MASK SELECT, "3.0 / 3.0"), "00000001");
    check(RDNA3, MIXED_MASK SELECT, "3.0 / 3.0", 1, "????????", "never written");
    cr_expect_str_eq(about(MIXED_MASK "s_mov_b32 vcc_lo, s30 / " SELECT, "3.0 / 3.0"), "none");
}

Test(pipeline, evidence_is_the_weakest_of_the_body) {
    static const char *const cases[][3] = {
        {RDNA2, "v_add_f32 v10, v4, v5 / s_nop 0", "measured"},
        {CDNA, "v_add_f32 v10, v4, v5", "related"},
        {RDNA2, "v_add_f32 v10, v4, v5 / v_lerp_u8 v11, v4, v5, v6", "manual"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_str_eq(
            cop_record_text(run_on_model(cases[i][0], cases[i][1], "1.0 2.0"), "evidence"),
            cases[i][2], "%s", cases[i][1]);
}
