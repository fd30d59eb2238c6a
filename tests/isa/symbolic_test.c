/* Symbolic values against llvm-mc. Every text that some target prints is offered to all of them. */
#include "isa/symbolic/symbolic.h"
#include "support/llvm.h"

#include <stdio.h>

#define SCALED_WMMA "v_wmma_scale_f32_16x16x128_f8f6f4 v[0:7], v[8:23], v[24:39], v[40:47], v1, v2 "
#define WITH_GRAPHICS (UNTIL_GFX11 & ~WITH_UNIFIED_AGPRS)

/* An instruction that holds the value, and where it does. */
static const struct host {
    enum symbolic kind;
    unsigned families;
    const char *format;
    unsigned bit, width;
    const char *more; /* texts that are never printed, good and bad, between semicolons */
} hosts[] = {
    /* clang-format off */
    {SYMBOLIC_WAITCNT, EVERY_FAMILY & ~GFX125X, "s_waitcnt %s", 0, 16,
     "vmcnt(64);vmcnt_sat(99);vmcnt(1) & expcnt(2), lgkmcnt(3);vmcnt(0) &;70000;dscnt(0)"},
    {SYMBOLIC_DEPCTR, FROM_GFX10, "s_waitcnt_depctr %s", 0, 16,
     "depctr_sa_sdst(2);depctr_sa_sdst(0) depctr_sa_sdst(0);-1;65536"},
    {SYMBOLIC_DELAY, FROM_GFX11, "s_delay_alu %s", 0, 16, "instid0(1);instid0(NO_DEP);instskip(X)"},
    {SYMBOLIC_HWREG, EVERY_FAMILY, "s_getreg_b32 s0, %s", 0, 16,
     "hwreg(64);hwreg(1,2);hwreg(1,0,0);hwreg(1,32,1);{};{size: 4, id: 51};{id:1,id:2};{id:1,};-1;"
     "hwreg(HW_REG_STATE_PRIV);hwreg(HW_REG_DVGPR_ALLOC_HI);hwreg(hw_reg_mode);hwreg(1+1);6"},
    {SYMBOLIC_SENDMSG, EVERY_FAMILY, "s_sendmsg %s", 0, 16,
     "sendmsg(16);sendmsg(256);sendmsg(2,8);sendmsg(2,2,4);sendmsg(1,GS_OP_CUT);sendmsg(MSG_GS);"
     "sendmsg(15,GS_OP_CUT);sendmsg(MSG_GS,0);sendmsg(MSG_GS_DONE,0,0);sendmsg(MSG_INTERRUPT,0);"
     "sendmsg(MSG_SYSMSG);sendmsg(MSG_SYSMSG,3);sendmsg(MSG_SYSMSG,1,0);sendmsg(MSG_GS,1);-1"},
    {SYMBOLIC_GPR_INDEX, ANY_GFX9, "s_set_gpr_idx_mode %s", 0, 4,
     "15;16;gpr_idx(DST,SRC0);gpr_idx(DST,DST);gpr_idx(SRC0,);gpr_idx(1)"},
    {SYMBOLIC_VERSION, FROM_GFX10, "s_version %s", 0, 16, "-1;65536;UC_VERSION_GFX10 + 1"},
    {SYMBOLIC_EXPORT_TARGET, WITH_GRAPHICS | GFX120X, "exp %s off, off, off, off", 4, 6,
     "mrt8;mrt00;MRT8;0"},
    {SYMBOLIC_ATTRIBUTE, WITH_GRAPHICS & UNTIL_GFX10, "v_interp_mov_f32 v0, p0, %s", 8, 8,
     "attr33.x;attr01.w;attr.x;attr0.q;attr0;attr0.xy;attr4294967296.x"},
    {SYMBOLIC_INTERP_SLOT, WITH_GRAPHICS & UNTIL_GFX10, "v_interp_mov_f32 v0, %s, attr0.x", 0, 2,
     "p1;0"},
    {SYMBOLIC_SWIZZLE, EVERY_FAMILY, "ds_swizzle_b32 v0, v0 offset:%s", 0, 16,
     "65536;-1;swizzle(SWAP,3)"},
    {SYMBOLIC_BUFFER_FORMAT, UNTIL_GFX11, "tbuffer_load_format_x v0, off, s[0:3], s0 format:%s", 19, 7,
     "128;[];[BUF_NUM_FORMAT_UINT, BUF_DATA_FORMAT_32];[BUF_DATA_FORMAT_8,BUF_DATA_FORMAT_8];[1]"},
    {SYMBOLIC_DIM, ANY_GFX10, "image_get_resinfo v0, v0, s[0:7] dmask:1 dim:%s", 3, 3,
     "1D;2D_MSAA_ARRAY;CUBE;7D;0;1 D;cube;2d"},
    {SYMBOLIC_SDWA_SELECT, UNTIL_GFX10, "v_mov_b32_sdwa v0, v0 dst_sel:%s", 40, 3, "1+1;7;dword"},
    {SYMBOLIC_SDWA_UNUSED, UNTIL_GFX10, "v_mov_b32_sdwa v0, v0 dst_unused:%s", 43, 2, "1;3;PAD"},
    {SYMBOLIC_SCOPE, FROM_GFX12, "global_load_b32 v0, v[0:1], off scope:%s", 50, 2, "3;4"},
    {SYMBOLIC_TH_LOAD, FROM_GFX12, "global_load_b32 v0, v[0:1], off th:%s", 52, 3,
     "TH_DEFAULT;TH_STORE_RT;TH_STORE_NT;TH_LOAD_NT_WB;1"},
    {SYMBOLIC_TH_STORE, FROM_GFX12, "global_store_b32 v[0:1], v0, off th:%s", 52, 3, "TH_STORE_LU"},
    {SYMBOLIC_TH_ATOMIC, FROM_GFX12, "global_atomic_add_u32 v[0:1], v0, off th:%s scope:SCOPE_DEV", 52, 3,
     "TH_ATOMIC_RT_RETURN;TH_LOAD_NT"},
    {SYMBOLIC_MATRIX_FORMAT, GFX125X, "v_wmma_f32_16x16x128_f8f6f4 v[0:7], v[8:23], v[24:39], v[40:47] matrix_a_fmt:%s", 11, 1, "1;5"},
    {SYMBOLIC_MATRIX_SCALE, GFX125X, SCALED_WMMA "matrix_a_scale:%s", 11, 1, "1;2"},
    {SYMBOLIC_MATRIX_SCALE_FORMAT, GFX125X, SCALED_WMMA "matrix_a_scale_fmt:%s", 61, 2, "2;3"},
    {SYMBOLIC_DPP8, FROM_GFX10, "v_mov_b32_dpp v0, v0 dpp8:%s", 40, 24,
     "[0,1,2,3];[8,0,0,0,0,0,0,0];[0,0,0,0,0,0,0,0,0]"},
    {SYMBOLIC_DPP_CONTROL, EVERY_FAMILY, "v_mov_b32_dpp v0, v0 %s", 40, 9,
     "row_shl:0;row_shl:16;wave_shl:2;row_bcast:16;quad_perm:[0,1,2];quad_perm:[4,0,0,0];row_shl"},
    /* clang-format on */
};

/* All of a small space. Of a large one: its start, the whole hardware registers, and a spread. */
static uint32_t sample(const struct host *host, uint32_t index) {
    if (host->width <= 9 || index < 160)
        return index;
    if (index < 224)
        return 0xf800 + index - 160;
    return index * 2654435761U >> 8 & low_bits(host->width);
}

static void add_text(struct buffer *texts, const char *text) {
    char line[SYMBOLIC_TEXT_SIZE + 2];
    snprintf(line, sizeof line, ";%s;", text);
    if (!strstr(buffer_text(texts), line))
        buffer_puts(texts, line + 1);
}

static void collect_texts(const struct host *host, struct buffer *texts) {
    buffer_printf(texts, ";%s;", host->more);
    for (const char *const *name = family_targets; *name; name++) {
        const struct target *const target = target_named(*name);
        for (uint32_t i = 0; i < MIN(400, 1U << host->width); i++) {
            char text[SYMBOLIC_TEXT_SIZE];
            char *const end = target_in(target, host->families)
                                  ? symbolic_print(text, target, host->kind, sample(host, i))
                                  : NULL;
            if (end) {
                *end = '\0';
                add_text(texts, text);
            }
        }
    }
}

static void compare(const struct host *host, const struct target *target, const char *text,
                    const struct llvm_line *theirs) {
    cop_message error = {0};
    struct scanner scanner = scanner_of(text_of(text), &error);
    uint32_t value = 0;
    const bool ok = symbolic_parse(&scanner, target, host->kind, &value) && scan_at_end(&scanner);
    if (ok != (theirs->text != NULL))
        cr_expect_fail("%s: only %s takes %s (%s)", target->name, ok ? "cop" : "LLVM", text,
                       error.text);
    if (!ok || !theirs->text)
        return;
    value &= low_bits(host->width);
    if (value != (load64(theirs->words) >> host->bit & low_bits(host->width)))
        cr_expect_fail("%s: %s gave %#x", target->name, text, value);
    char printed[SYMBOLIC_TEXT_SIZE];
    *symbolic_print(printed, target, host->kind, value) = '\0';
    /* LLVM leaves a modifier's default out, and its assembler prints a version as a number. */
    const bool is_default = strchr(host->format, ':') && value <= 1;
    if (!strstr(theirs->text, printed) && !is_digit(printed[0]) && !is_default &&
        host->kind != SYMBOLIC_VERSION)
        cr_expect_fail("%s: cop prints %s for %s", target->name, printed, theirs->text);
}

Test(symbolic, values_parse_and_print_as_in_llvm) {
    struct buffer texts[COUNT_OF(hosts)] = {0};
    for (size_t i = 0; i < COUNT_OF(hosts); i++) {
        collect_texts(&hosts[i], &texts[i]);
        for (char *at = texts[i].data; (at = strchr(at, ';'));)
            *at++ = '\0';
    }
    for (const char *const *name = family_targets; *name && !strchr(*name, '-'); name++) {
        const struct target *const target = target_named(*name);
        const struct llvm_line *theirs = NULL;
        struct buffer lines = {0};
        size_t count = 0;
        for (int pass = 0; pass < 2; pass++) {
            for (size_t i = 0; i < COUNT_OF(hosts); i++)
                for (const char *text = buffer_text(&texts[i]) + 1;
                     *text && target_in(target, hosts[i].families); text += strlen(text) + 1)
                    if (pass) {
                        compare(&hosts[i], target, text, theirs++);
                    } else {
                        buffer_printf(&lines, hosts[i].format, text);
                        buffer_puts(&lines, "\n");
                    }
            if (!pass)
                theirs = llvm_assemble((struct isa){target, target_default_wave(target)},
                                       buffer_text(&lines), &count);
        }
        cr_assert_gt(count, 2000);
        buffer_free(&lines);
    }
    for (size_t i = 0; i < COUNT_OF(hosts); i++)
        buffer_free(&texts[i]);
}

static const char *printed(const char *target, enum symbolic kind, uint32_t value) {
    char text[SYMBOLIC_TEXT_SIZE];
    const char *const end = symbolic_print(text, target_named(target), kind, value);
    return end ? format_text("%.*s", (int)(end - text), text) : "(none)";
}

/* The expected texts are those of llvm-mc-22 --disassemble. */
Test(symbolic, names_that_only_the_disassembler_shows) {
    cr_expect_str_eq(printed("gfx1100", SYMBOLIC_VERSION, 0x2001), "1|UC_VERSION_W64_BIT");
    cr_expect_str_eq(
        printed("gfx1200", SYMBOLIC_VERSION, 0xe009),
        "((UC_VERSION_GFX12|UC_VERSION_W64_BIT)|UC_VERSION_W32_BIT)|UC_VERSION_MDP_BIT");
    cr_expect_str_eq(printed("gfx1200", SYMBOLIC_TH_LOAD, 3 | 2 << TH_SCOPE_SHIFT), "TH_LOAD_LU");
    cr_expect_str_eq(printed("gfx1200", SYMBOLIC_TH_STORE, 3 | 3 << TH_SCOPE_SHIFT),
                     "TH_STORE_BYPASS");
    cr_expect_str_eq(printed("gfx1250", SYMBOLIC_MATRIX_FORMAT, 3), "MATRIX_FMT_BF6");
    cr_expect_str_eq(printed("gfx1100", SYMBOLIC_EXPORT_TARGET, 9), "(none)");
}

static const char *refusal(const char *target, enum symbolic kind, const char *text) {
    cop_message error = {0};
    struct scanner scanner = scanner_of(text_of(text), &error);
    uint32_t value = 0;
    cr_assert_not(symbolic_parse(&scanner, target_named(target), kind, &value));
    return format_text("%u: %s; %s", error.column, error.text, error.remedy);
}

Test(symbolic, errors_name_the_place_and_the_remedy) {
    assert_contains(
        refusal("gfx900", SYMBOLIC_HWREG, "hwreg(HW_REG_XCC_ID)"),
        "7: gfx900 has no hardware register HW_REG_XCC_ID; it exists on gfx942, gfx950");
    assert_contains(refusal("gfx900", SYMBOLIC_HWREG, "hwreg(HW_REG_STATSU)"),
                    "the nearest name is HW_REG_STATUS");
    assert_contains(refusal("gfx1100", SYMBOLIC_DPP_CONTROL, "row_bcast:15"),
                    "it exists on gfx900");
    assert_contains(refusal("gfx1200", SYMBOLIC_TH_LOAD, "TH_STORE_NT"), "start with TH_LOAD_");
    assert_contains(refusal("gfx900", SYMBOLIC_SENDMSG, "sendmsg(MSG_GS)"),
                    "sendmsg(MSG_GS, GS_OP_CUT)");
}
