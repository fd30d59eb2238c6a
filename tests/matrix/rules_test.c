/* The modifiers of the matrix instructions, their adders, and what the model does not claim. */
#include "matrix/support.h"

/* Every lane has the same row, so every element of D is alike. A case expects lane 0's v10 as
 * --format hex shows it, or after a ~ its approximate value. */
struct uniform_case {
    const char *settings, *body, *row, *expected;
};

static void check_cases(const struct uniform_case *cases, size_t count) {
    for (const struct uniform_case *each = cases; each < cases + count; each++) {
        const char *rows = "";
        for (unsigned lane = 0; lane < 64; lane++)
            rows = format_text("%s%s\n", rows, each->row);
        const cop_record *const record = run_on_model(each->settings, each->body, rows);
        cr_assert_null(cop_record_error(record), "%s: %s", each->body,
                       cop_record_error(record)->text);
        const cop_values about = cop_record_about(record);
        const char *const got = about.count && !about.undefined[0]
                                    ? format_text("~%08x", about.words[0])
                                    : format_text("%.8s", hex_row(record, 0));
        cr_expect_str_eq(got, each->expected, "%s: %s on %s gives %s", each->settings, each->body,
                         each->row, got);
    }
}

#define GFX(name) "target=gfx" #name
#define WMMA12 "v_wmma_f32_16x16x16_f16 v[10:17], v[4:7], v[4:7], "
#define WMMA_IU8 "v_wmma_i32_16x16x16_iu8 v[10:17], v[4:5], v[6:7], "
#define ONES "0x3c003c00 0x3c003c00 0x3c003c00 0x3c003c00"
#define NEAR_LIMIT ".irp i,10,11,12,13,14,15,16,17 / v_mov_b32 v\\i, 0x7ffffff8 / .endr / "

Test(matrix_rules, signs_and_constants) {
    static const struct uniform_case cases[] = {
        {GFX(1201), WMMA12 "2.0", ONES, "41900000"},                               /* 16 + 2 */
        {GFX(1201), WMMA12 "2.0 neg_lo:[1,0,0]", ONES, "40000000"},                /* -8 + 8 + 2 */
        {GFX(1201), WMMA12 "2.0 neg_lo:[0,1,1] neg_hi:[0,1,0]", ONES, "c1900000"}, /* -16 - 2 */
        {GFX(1201), WMMA12 "-2.0 neg_hi:[0,0,1]", ONES, "41900000"},               /* 16 + |-2| */
        {GFX(1201), "v_wmma_f16_16x16x16_f16 v[10:13], v[4:7], v[4:7], 1.0", ONES, "4c404c40"},
        {GFX(1201), WMMA_IU8 "1", "-1 -1 -1 -1", "000fe011"}, /* 16 * 255 * 255 + 1 */
        {GFX(1201), WMMA_IU8 "1 neg_lo:[1,0,0]", "-1 -1 -1 -1", "fffff011"}, /* 16 * -255 + 1 */
        {GFX(1201), NEAR_LIMIT WMMA_IU8 "v[10:17] neg_lo:[1,1,0]", "-1 -1 -1 -1", "80000008"},
        {GFX(1201), NEAR_LIMIT WMMA_IU8 "v[10:17] neg_lo:[1,1,0] clamp", "-1 -1 -1 -1", "7fffffff"},
        /* The high word of -(4 * 2 * 3) - 1. */
        {GFX(942),
         "v_mfma_f64_4x4x4_4b_f64 v[12:13], v[4:5], v[6:7], 1.0 neg:[1,0,1] / s_nop 15 / "
         "v_mov_b32 v10, v13",
         "0 0x40000000 0 0x40080000", "c0390000"},
        /* 128 products of 1.0, scaled by 4 from an SGPR, and by the 0 that stands for 1.0. */
        {GFX(1250),
         ".irp i,32,33,34,35,36,37,38,39 / v_mov_b32 v\\i, v4 / .endr / s_mov_b32 s8, 129 / "
         "v_wmma_scale_f32_16x16x128_f8f6f4 v[10:17], v[32:39], v[32:39], 0, s8, 0 "
         "matrix_a_fmt:MATRIX_FMT_FP4 matrix_b_fmt:MATRIX_FMT_FP4",
         "0x22222222", "44000000"},
        /* 128 products of 1.0, scaled by 2 and by 4. */
        {GFX(950),
         "v_mov_b32 v8, 128 / v_mov_b32 v9, 129 / s_nop 1 / v_mfma_scale_f32_16x16x128_f8f6f4 "
         "v[10:13], v[4:7], v[4:7], 0, v8, v9 "
         "op_sel_hi:[0,0,0] cbsz:4 blgp:4",
         "0x22222222 0x22222222 0x22222222 0x22222222", "44800000"},
        {GFX(942), "s_mov_b64 exec, 0 / v_mfma_f32_16x16x4_f32 v[10:13], v4, v5, 0", "2.0 3.0",
         "41c00000"},
    };
    check_cases(cases, COUNT_OF(cases));
}

#define MFMA_4X4 "v_mfma_f32_4x4x4f16 v[10:13], v[4:5], v[6:7], "

/* The products are 2^24, 1, 1 and 1 in the first four cases, and their exact sum is no f32. */
Test(matrix_rules, each_generation_has_its_adder) {
    static const char wide[] = "0x3c006c00 0x3c003c00 0x3c006c00 0x3c003c00";
    static const struct uniform_case cases[] = {
        {GFX(90a), MFMA_4X4 "0", wide, "4b800001"}, /* (2^24 + 1) + (1 + 1), rounded twice */
        {GFX(942), MFMA_4X4 "0", wide, "4b800002"}, /* one rounding, to even */
        {GFX(950), MFMA_4X4 "0", wide, "~4b800002"},
        {GFX(950), MFMA_4X4 "0", ONES, "40800000"},
        /* 2^24 + 3 * 0.75: gfx942 cuts each product to a multiple of 1. */
        {GFX(942), MFMA_4X4 "0", "0x3a006c00 0x3a003a00 0x3c006c00 0x3c003c00", "4b800000"},
        /* The smallest f16, times 1. */
        {GFX(90a), MFMA_4X4 "0", "1 0 0x3c00 0", "00000000"},
        {GFX(942), MFMA_4X4 "0", "1 0 0x3c00 0", "33800000"},
        /* (1 + 2^-12)^2 - 1 needs the fused product. */
        {GFX(942), "v_mfma_f32_4x4x1_16b_f32 v[10:13], v4, v4, -1.0", "0x3f800800", "3a000400"},
        {GFX(942) " denorm32=0", "v_mfma_f32_4x4x1_16b_f32 v[10:13], v4, v5, 0", "1 0x7f000000",
         "00000000"},
        /* The byte 0x40 is 1.0 in gfx942's fp8, and 2.0 in gfx950's. */
        {GFX(942), "v_mfma_f32_16x16x32_fp8_fp8 v[10:13], v[4:5], v[4:5], 0", "0x40", "40800000"},
        {GFX(950), "v_mfma_f32_16x16x32_fp8_fp8 v[10:13], v[4:5], v[4:5], 0", "0x40", "41800000"},
        /* 2^127 - 2^127 + 2^-100 */
        {GFX(950), "v_mfma_f32_4x4x4_16b_bf16 v[10:13], v[4:5], v[6:7], 0",
         "0x0d807f00 0xff00 0x3f803f80 0x3f80", "~0d800000"},
        {GFX(942), MFMA_4X4 "0", "0x7c00 0 0 0", "ffc00000"},
        {GFX(950), MFMA_4X4 "0", "0x7c00 0 0x3c00 0", "7f800000"},
    };
    check_cases(cases, COUNT_OF(cases));
}

#define UNDEFINED "\?\?\?\?\?\?\?\?"

Test(matrix_rules, what_no_source_settles_is_undefined) {
    static const struct uniform_case cases[] = {
        {GFX(950), MFMA_4X4 "0", "0x7c00 0 0 0", UNDEFINED},
        {GFX(942), "v_mfma_f32_4x4x4f16 v[10:13], v[4:5], v[8:9], 0", ONES, UNDEFINED},
        {GFX(942), "v_mfma_f32_16x16x4_f32 v[10:13], v4, v5, 0 cbsz:1", "1.0 1.0", UNDEFINED},
        {GFX(942), "v_smfmac_f32_16x16x32_f16 v[10:13], v[4:5], v[4:7], v14", ONES, UNDEFINED},
        {GFX(1100), "v_mov_b32 v1, 0 / v_wmma_i32_16x16x16_iu4 v[10:17], v[0:1], v[4:5], 0", "1 1",
         UNDEFINED},
        {GFX(1250), "s_mov_b32 exec_lo, 1 / v_wmma_f32_16x16x4_f32 v[10:17], v[4:5], v[6:7], 0",
         "1 1", UNDEFINED},
    };
    check_cases(cases, COUNT_OF(cases));
}

/* With the lane's number in both A and B, D[0][j] of a block is its first lane times B's lane. */
Test(matrix_rules, broadcasts_follow_the_calculator) {
    const cop_record *const record = run_on_model(
        GFX(942),
        "v_cvt_f32_u32 v4, v0 / s_nop 1 / v_mfma_f32_4x4x1_16b_f32 v[12:15], v4, v4, 0 "
        "cbsz:2 abid:1 blgp:3 / s_nop 7 / v_cvt_u32_f32 v10, v12",
        NULL);
    size_t columns;
    const cop_values out = cop_record_out(record, &columns);
    for (unsigned lane = 0; lane < 64; lane++)
        cr_expect_eq(out.words[lane * columns], (lane / 16 * 16 + 4) * ((lane + 16) % 64));
}

Test(matrix_rules, only_a_captured_adder_counts_as_measured) {
    static const char *const cases[][2] = {
        {GFX(942), "measured"}, {GFX(90a), "manual"}, {GFX(950), "manual"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_str_eq(cop_record_text(run_on_model(cases[i][0], MFMA_4X4 "0", NULL), "evidence"),
                         cases[i][1]);
}

/* Source: rocjitsu's captures on a gfx1201. Each wave size deals the same 16 pairs of factors to
 * the lanes in order, so they are added in different orders. */
Test(matrix_rules, gfx1201_matches_a_capture_in_both_wave_sizes) {
    static const uint32_t a[] = {0xb1eac6e1, 0x2d4fd31d, 0xd1f14a45, 0xc2443362,
                                 0x443e4a75, 0x4ec35623, 0xb82e57c7, 0x3660cf34};
    static const uint32_t b[] = {0xc886d36c, 0x30a32f3d, 0xb2cbd070, 0xcf274759,
                                 0x3c974ed4, 0xb63fae37, 0x3a2535f0, 0x405ab0d8};
    for (unsigned wave = 32; wave <= 64; wave *= 2) {
        const unsigned count = 128 / wave; /* the registers of A or B */
        struct buffer rows = {0};
        for (unsigned lane = 0; lane < wave; lane++) {
            for (unsigned i = lane / 16 * count; i < (lane / 16 + 1) * count; i++)
                buffer_printf(&rows, "%#x ", a[i]);
            for (unsigned i = lane / 16 * count; i < (lane / 16 + 1) * count; i++)
                buffer_printf(&rows, "%#x ", b[i]);
            buffer_puts(&rows, "0xbf6ba3b9\n");
        }
        const cop_record *const record = run_on_model(
            format_text("target=gfx1201 wave=%u inputs=v[32:%u],v10", wave, 31 + 2 * count),
            format_text("v_wmma_f32_16x16x16_f16 v[10:%u], v[32:%u], v[%u:%u], v[10:%u]",
                        9 + 2 * count, 31 + count, 32 + count, 31 + 2 * count, 9 + 2 * count),
            buffer_text(&rows));
        cr_expect_str_eq(format_text("%.8s", hex_row(record, 0)),
                         wave == 32 ? "43dfc44b" : "43dfc44a");
        buffer_free(&rows);
    }
}

#define ACC_READ "v_accvgpr_read_b32 v10, a0"
#define ACC_WRITE "v_accvgpr_write_b32 a0, 0"
#define SMALL_908 "v_mfma_f32_4x4x4f16 a[0:3], v[4:5], v[6:7], a[4:7]"
#define LARGE_908 "v_mfma_f32_32x32x8f16 a[0:15], v[4:5], v[6:7], a[16:31]"

/* The counts are those of the CDNA1 and CDNA3 manuals. */
Test(matrix_rules, too_few_wait_states_are_a_warning) {
    static const struct {
        const char *settings, *first, *second;
        unsigned needed;
    } cases[] = {
        {GFX(942), "v_mfma_f32_16x16x16_f16 v[12:15], v[4:5], v[6:7], 0", "v_mov_b32 v10, v12", 7},
        {GFX(908), SMALL_908, ACC_READ, 4},
        {GFX(908), LARGE_908, ACC_READ, 18},
        {GFX(908), SMALL_908, ACC_WRITE, 1},
        {GFX(908), LARGE_908, ACC_WRITE, 15},
        {GFX(908), LARGE_908, "v_accvgpr_write_b32 a16, 0", 13},
        {GFX(908), SMALL_908, "v_mfma_f32_4x4x4f16 a[8:11], a[0:1], v[6:7], a[8:11]", 4},
        {GFX(908), SMALL_908, "v_mfma_f32_4x4x4f16 a[8:11], v[4:5], v[6:7], a[2:5]", 2},
        {GFX(908), "v_mov_b32 v4, 0", SMALL_908, 2},
        {GFX(908), "v_accvgpr_write_b32 a4, 0", SMALL_908, 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (unsigned given = cases[i].needed - 1; given <= cases[i].needed; given++) {
            const char *const body = format_text("%s / .rept %u / s_nop 0 / .endr / %s",
                                                 cases[i].first, given, cases[i].second);
            const char *const warnings = warnings_of(run_on_model(cases[i].settings, body, NULL));
            cr_expect_eq(strstr(warnings, "wait state") != NULL, given < cases[i].needed, "%s: %s",
                         body, warnings);
        }
    }
}
