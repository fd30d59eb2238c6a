/* Defined operands take the integer functions' shortcuts, and approximate ones the full pipeline.
 * Both must give the same bits. */
#include "isa/example.h"
#include "support/llvm.h"
#include "support/probes.h"

#define ROWS                                                                                       \
    "0 0 0 0 / -1 1 -1 0 / 1 -1 5 2 / 0x80000000 0x80000000 1 3 / 0x7fffffff 31 32 33 / "          \
    "0x8000ffff 0x7fff8000 0x00ffff80 9 / 0x12345678 0x9abcdef0 0x0fedcba9 0x87654321 / 17 17 17 " \
    "17"

/* Leaves v4 to v7 as they are, but approximate. */
#define BLUR                                                                                       \
    "v_rcp_f32 v8, 0x40400000 / s_nop 1 / v_mov_b32 v9, v8 / v_xor_b32 v8, v8, v9 / "              \
    "v_xor_b32 v4, v4, v8 / v_xor_b32 v5, v5, v8 / v_xor_b32 v6, v6, v8 / v_xor_b32 v7, v7, v8 / "

static void expect_alike(const char *settings, const char *body) {
    uint32_t plain[8 * 2];
    size_t columns;
    const cop_values defined = cop_record_out(run_on_model(settings, body, ROWS), &columns);
    cr_assert_eq(defined.count, COUNT_OF(plain), "%s", body);
    memcpy(plain, defined.words, sizeof plain);
    cop_record *const record = run_on_model(settings, format_text(BLUR "%s", body), ROWS);
    const cop_values out = cop_record_out(record, &columns);
    const cop_values about = cop_record_about(record);
    for (size_t i = 0; i < COUNT_OF(plain); i++) {
        const cop_values *const given = out.undefined[i] && about.count ? &about : &out;
        cr_assert(!given->undefined[i] && given->words[i] == plain[i], "%s: row %zu is %x, not %x",
                  body, i / 2, given->words[i], plain[i]);
    }
}

/* Each primitive of each function, with each kind of element. */
static const char *const vector_names[] = {
    "v_mov_b32",      "v_cvt_i32_i16",  "v_and_b32",        "v_or_b16",        "v_xor3_b32",
    "v_lshl_add_u32", "v_add_lshl_u32", "v_lshlrev_b16",    "v_lshrrev_b16",   "v_lshrrev_b32",
    "v_ashrrev_i16",  "v_ashrrev_i32",  "v_pk_ashrrev_i16", "v_min_i16",       "v_max_u16",
    "v_min3_u32",     "v_maxmin_i32",   "v_add_nc_u32",     "v_sub_nc_i16",    "v_subrev_nc_u32",
    "v_add_co_u32",   "v_sub_co_u32",   "v_add_co_ci_u32",  "v_sub_co_ci_u32", "v_subrev_co_ci_u32",
    "v_mul_lo_u32",   "v_mul_i32_i24",  "v_mad_u32_u24",    "v_mad_i32_i16",   "v_pk_mad_u16",
    "v_cndmask_b32",  "v_cmp_lt_i16",   "v_cmp_ge_u16",     "v_cmp_le_i32",    "v_cmp_gt_u32",
    "v_cmp_eq_u32",   "v_cmp_ne_i32",
};

Test(fast_path, vector_shortcuts_give_what_the_pipeline_gives) {
    const struct isa isa = {target_named("gfx1100"), 32};
    for (size_t i = 0; i < COUNT_OF(vector_names); i++) {
        char text[INSN_TEXT_SIZE];
        insn_example_text(isa, opcode_named(isa.target, text_of(vector_names[i])), text);
        expect_alike(
            "target=gfx1100 outs=2",
            format_text("s_mov_b32 vcc_lo, 0x6a / %s / v_cndmask_b32 v11, 0, 1, vcc_lo", text));
    }
}

Test(fast_path, scalar_shortcuts_give_what_the_pipeline_gives) {
    static const char *const names[] = {"s_add_u32",  "s_addc_u32", "s_sub_u32", "s_subb_u32",
                                        "s_mul_i32",  "s_and_b32",  "s_xor_b32", "s_lshl_b32",
                                        "s_lshr_b32", "s_ashr_i32"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        for (unsigned lane = 0; lane < 8; lane++)
            expect_alike("target=gfx1100 outs=2",
                         format_text("v_readlane_b32 s8, v4, %u / v_readlane_b32 s9, v5, %u / "
                                     "s_cmp_lt_i32 s8, s9 / %s s8, s8, s9 / s_cselect_b32 s9, 1, 0 "
                                     "/ v_mov_b32 v10, s8 / v_mov_b32 v11, s9",
                                     lane, lane, names[i]));
}
