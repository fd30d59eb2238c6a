/* Odd and bad instructions, and whole programs, against llvm-mc. */
#include "base/hash.h"
#include "isa/parse.h"
#include "support/parity.h"

#define PICK(list, seed) (list)[random_next(seed) % COUNT_OF(list)]

/* clang-format off */
static const char *const operands[] = {
    "v1", "v2", "v200", "v255", "v1.l", "v2.h", "v200.h", "v[2:3]", "v[1:2]", "v[4:6]", "v[4:7]",
    "v[8:15]", "a2", "a[2:3]", "a[4:7]", "s1", "s2", "s101", "s[2:3]", "s[1:2]", "s[4:7]", "s[2:5]",
    "vcc", "vcc_lo", "vcc_hi", "exec_lo", "m0", "ttmp2", "ttmp[2:3]", "ttmp[4:7]", "0", "1", "-1", "64",
    "65", "0.5", "-4.0", "1.5", "0x3800", "0x12345", "0x3f800000", "-17", "-v3", "-|v3|", "-s3", "[v2,v3]"};
static const char *const modifiers[] = {
    "clamp", "mul:2", "div:2", "op_sel:[1]", "op_sel:[0,1]", "op_sel:[0,0,1]", "op_sel:[1,1,1,1]",
    "op_sel_hi:[0,0]", "neg_lo:[1,0]", "neg_hi:[0,0,1]", "row_shl:1", "row_share:1", "row_newbcast:1",
    "dpp8:[0,1,2,3,4,5,6,7]", "fi:1", "bound_ctrl:0", "dst_sel:BYTE_1", "src1_sel:WORD_0", "byte_sel:1",
    "cbsz:4", "blgp:2", "index_key:1", "matrix_a_fmt:2", "matrix_b_reuse", "glc", "slc", "dlc", "sc1",
    "nt", "noglc", "lds", "tfe", "d16", "offen", "idxen", "gds", "offset:4", "offset:-4", "offset:2048",
    "offset:65536", "offset1:2", "th:TH_LOAD_NT", "th:TH_ATOMIC_RETURN", "scope:SCOPE_SYS", "dmask:3"};
/* clang-format on */

static const struct insn *pick_example(const struct buffer *examples, uint64_t *seed) {
    return (const struct insn *)examples->data +
           random_next(seed) % (examples->size / sizeof(struct insn));
}

/* Replaces one operand, or adds a modifier. */
static void append_changed(struct buffer *lines, const char *text, uint64_t *seed) {
    const char *const operand = PICK(operands, seed);
    /* With DPP, LLVM takes some numbers that need a literal, and writes none. */
    const bool may_replace = !strstr(text, "_dpp") || !strpbrk(operand, "x7");
    const char *start = strchr(text, ' ');
    for (uint64_t skipped = random_next(seed) % 4; start && skipped; skipped--)
        start = strstr(start + 1, ", ") ? strstr(start + 1, ", ") + 1 : NULL;
    if (start && may_replace && !strchr(start, '('))
        buffer_printf(lines, "%.*s %s%s\n", (int)(start - text), text, operand,
                      start + 1 + strcspn(start + 1, ", "));
    else
        buffer_printf(lines, "%s %s\n", text, PICK(modifiers, seed));
}

static void check_changed_lines(struct isa isa) {
    struct buffer examples = list_examples(isa);
    struct buffer lines = {0};
    uint64_t seed = first_seed();
    for (int i = 0; i < 2500; i++) {
        const struct insn *const insn = pick_example(&examples, &seed);
        char text[INSN_TEXT_SIZE];
        *insn_print(text, isa, insn) = '\0';
        /* LLVM takes a stray word there for a label, and drops abs from v_div_scale in silence. */
        if (!opcode_has(insn->op, BRANCHES) && !strstr(text, "v_div_scale") &&
            !strstr(text, "v_interp_p") && strchr(text, ' '))
            append_changed(&lines, text, &seed);
    }
    const size_t taken = compare_encoding(isa, buffer_text(&lines));
    cr_expect(taken > 250 && taken < 2000, "%s: both took %zu", isa.target->name, taken);
    buffer_free(&examples);
    buffer_free(&lines);
}

Test(parity, good_and_bad_operands_and_modifiers) {
    for_each_family(check_changed_lines);
}

static void check_constants(struct isa isa) {
    static const char *const values[] = {"0.5",
                                         "-0.0",
                                         "1.5",
                                         "0.1",
                                         "1e10",
                                         "1e-10",
                                         "0.15915494",
                                         "0.15915494309189532",
                                         "-1",
                                         "65535",
                                         "0xfff0",
                                         "0xffffffff",
                                         "-17",
                                         "-32769",
                                         "0x10000",
                                         "0x3800",
                                         "0x3f00",
                                         "0x3f000000",
                                         "0x3c003c00",
                                         "0x80000000",
                                         "0x3ff0000000000000",
                                         "0x3ff00000",
                                         "neg(1)",
                                         "neg(2.0)",
                                         "|-1.5|",
                                         "-|0x1234|"};
    static const char *const lines[][2] = {
        {"v_add_f16_e32 v1,", ", v2"},   {"v_add_f16_e64 v1,", ", v2"},
        {"v_add_f32_e32 v1,", ", v2"},   {"v_and_b32 v1,", ", v2"},
        {"v_cmp_eq_u16_e32", ", v2"},    {"v_rcp_f64_e32 v[0:1],", ""},
        {"v_rcp_f64_e64 v[0:1],", ""},   {"v_cmp_eq_u64_e32", ", v[2:3]"},
        {"v_pk_add_f16 v1,", ", v2"},    {"v_pk_add_u16 v1,", ", v2"},
        {"v_pk_add_bf16 v1,", ", v2"},   {"v_rcp_bf16_e32 v1,", ""},
        {"v_pk_fmac_f16 v1,", ", v2"},   {"v_fmaak_f16 v1, v2, v3,", ""},
        {"v_fmaak_f32 v1, v2, v3,", ""}, {"v_fmaak_f64 v[0:1], v[2:3], v[4:5],", ""},
        {"s_add_f16 s0,", ", s1"},       {"s_cmp_eq_f16", ", s1"},
        {"s_mov_b64 s[0:1],", ""},       {"s_setreg_imm32_b32 1,", ""}};
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        for (size_t j = 0; j < COUNT_OF(values) &&
                           !(target_in(isa.target, ANY_GFX9) && strstr(lines[i][0], "pk_fmac"));
             j++)
            buffer_printf(&text, "%s %s%s\n", lines[i][0], values[j], lines[i][1]);
    buffer_puts(
        &text,
        "s_mov_b64 s[0:1], lit(1)\ns_mov_b64 s[0:1], lit64(0x12345)\nv_mov_b32 v1, lit(1.0)\n"
        "v_cndmask_b32 v1, v2, s3\nv_cndmask_b32 v1, -1, 0.5\nv_cndmask_b32 v1, s1, s2\n"
        "v_cndmask_b32 v1, 99, 1\nv_sub_co_ci_u32 v255, m0, 3\ns_nop lit(1)\n"
        "s_lshl_b64 s[2:3], 0x80000000, 0x80000000\nv_lshrrev_b64 v[2:3], 256, 256\n"
        "v_lshlrev_b64 v[2:3], scc, scc\nv_readfirstlane_b32 s1, lds_direct\n"
        "v_cndmask_b32 v1, lit64(1), v2\n");
    cr_expect_gt(compare_encoding(isa, buffer_text(&text)), 150, "%s", isa.target->name);
    buffer_free(&text);
}

Test(parity, constants_of_every_type) {
    for_each_family(check_constants);
}

/* Whatever cop prints must give the same words again, in cop and in LLVM. */
static void check_damaged_words(struct isa isa) {
    struct buffer examples = list_examples(isa);
    struct buffer texts = {0};
    struct buffer lists = {0};
    uint64_t seed = first_seed();
    for (int i = 0; i < 4000; i++) {
        struct insn insn = *pick_example(&examples, &seed);
        char text[INSN_TEXT_SIZE];
        unsigned taken;
        cop_message error;
        struct insn again;
        insn.words[insn.length] = (uint32_t)random_next(&seed) >> 16 * (i % 2);
        for (int flips = 0; flips <= i % 3; flips++) {
            const uint64_t bit = random_next(&seed) % (UINT64_C(32) * insn.length);
            insn.words[bit / 32] ^= UINT32_C(1) << bit % 32;
        }
        *words_print(text, isa, insn.words, COUNT_OF(insn.words), &taken) = '\0';
        if (text[0] == '.')
            continue;
        if (!insn_from_text(isa, text, &again, &error) || again.length != taken ||
            memcmp(again.words, insn.words, taken * sizeof *insn.words) != 0)
            cr_assert_fail("%s: %s does not give %08x %08x", isa.target->name, text, insn.words[0],
                           insn.words[1]);
        buffer_printf(&texts, "%s\n", text);
        put_byte_list(&lists, insn.words, taken);
    }
    cr_expect_gt(compare_encoding(isa, buffer_text(&texts)), 1000, "%s", isa.target->name);
    cr_expect_gt(compare_decoding(isa, buffer_text(&lists)), 1000, "%s", isa.target->name);
    buffer_free(&examples);
    buffer_free(&texts);
    buffer_free(&lists);
}

Test(parity, damaged_words_round_trip) {
    for_each_family(check_damaged_words);
}

Test(parity, words_that_compilers_emit_with_stray_bits) {
    assert_contains(sh_ok("echo e0a0c000 00000000 | cop decode --target gfx90a"), "// buffer_wbl2");
    assert_contains(sh_ok("echo d4d20000 00020105 | cop decode --target gfx1030"),
                    "// v_cmpx_eq_u32_e64 v5, v0");
}

/* The words are llvm-mc's with -mattr=+real-true16. */
Test(parity, halves_on_gfx12) {
    cr_assert_str_eq(sh_ok("cop encode --target gfx1250 --insn 'v_cvt_f16_fp8 v10.h, v4 "
                           "byte_sel:2' --insn 'v_add_f16 v5.h, v1.l, v2.h'"),
                     "d5f7480a 00000104\n650b0501\n");
}

Test(parity, all_swizzle_offsets_round_trip) {
    const struct isa isa = {target_named("gfx1100"), 32};
    struct buffer lists = {0};
    write_text("words", sh_ok("for i in {0..65535}; do printf 'd8d4%%04x 0a000004\\n' $i; done"));
    sh_ok(
        "cop decode --target gfx1100 words >text; cop encode --target gfx1100 text | cmp - words");
    cr_expect_eq(compare_encoding(isa, read_file("text", NULL)), 65536);
    for (uint32_t offset = 0; offset < 65536; offset++)
        put_byte_list(&lists, (uint32_t[]){0xd8d40000 | offset, 0x0a000004}, 2);
    cr_expect_gt(compare_decoding(isa, buffer_text(&lists)), 1000);
    buffer_free(&lists);
}

static void compare_files(const char *name, const char *for_llvm, const char *for_cop) {
    const struct target *const target = target_named(name);
    sh_ok("%s -filetype=obj %s -o program.o && llvm-objcopy-22 -O binary -j .text program.o text "
          "&& cop encode --target %s %s >words "
          "&& diff <(od -An -v -tx4 -w4 text | tr -d ' ') <(tr ' ' '\\n' <words)",
          llvm_mc((struct isa){target, target_default_wave(target)}), for_llvm, name, for_cop);
}

static void compare_program(const char *name, const char *text) {
    write_text("program.s", text);
    compare_files(name, "program.s", "program.s");
}

Test(parity, labels_names_and_comments) {
    static const char *const programs[] = {
        "top: s_nop 0\ns_cbranch_scc1 top\ns_branch .Lend\nv_mov_b32 v1, 1000\n.Lend:\ns_endpgm\n",
        "1: s_branch 1f\ns_branch 1b\n1: a: b: s_cbranch_execz 1b\ns_branch a\n",
        "s_branch .\n1 : S0: a1x: s_branch 1b\ns_branch S0\ns_branch a1x\n",
        "S0 = 3\nM0 = 4\nA1 = 5\noffset = 6\nGDS = 7\nv1 = 8\nv_mov_b32 v1, S0\ns_mov_b32 s1, "
        "M0+A1\n"
        "s_add_u32 s0, offset, GDS\nv_mov_b32 v2, v1\n",
        "n = 4\n.set m, n*2\nds_read_b64 v[m:m+1], v[n] offset:m+n\n.long n, -1, m<<8\n.equ n, "
        "3\ns_nop n\n",
        "# title\n/* a\n b */ s_nop 1 /* c\n */\nds_read_b32 v1, /* d\n e */ v2 // /* f\n; g "
        "/*\ns_nop 2\n",
    };
    for (const char *const *name = family_targets; *name; name++)
        for (size_t i = 0; i < COUNT_OF(programs); i++)
            compare_program(*name, programs[i]);
}

Test(parity, gfx101x_never_branches_over_63_words) {
    for (int words = 61; words <= 64; words++)
        compare_program("gfx1010",
                        sh_ok("echo 'top: s_branch far'; echo s_cbranch_scc0 near; for i in "
                              "$(seq %d); do echo s_nop 1; done; echo 'near: far: s_branch top'",
                              words));
}

Test(parity, gfx101x_pads_no_sopk_branch) {
    static const char *const branches[] = {"s_call_b64 s[0:1]", "s_subvector_loop_begin s0",
                                           "s_subvector_loop_end s0"};
    for (size_t i = 0; i < COUNT_OF(branches); i++)
        compare_program("gfx1010", format_text("%s, a\n.rept 63\ns_nop 1\n.endr\na: %s, b\n"
                                               "s_branch c\n.rept 61\ns_nop 1\n.endr\n"
                                               "b: s_nop 2\ns_nop 3\nc: s_endpgm\n",
                                               branches[i], branches[i]));
}

Test(parity, an_operand_that_only_the_words_have_has_no_place) {
    const char *const line = "global_atomic_add_u32 v[2:3], v4, off th:TH_ATOMIC_RETURN";
    const struct isa isa = {target_named("gfx1200"), 32};
    cop_message error = {0};
    struct scanner scanner = scanner_of(text_of(line), &error);
    struct parsed_insn parsed;
    memset(&parsed, 0xff, sizeof parsed);
    cr_assert(parse_insn(&scanner, isa, scan_name(&scanner), &parsed));
    cr_expect_eq(parsed.insn.operands[SLOT_RESULT].count, 1);
    cr_expect_null(parsed.places[SLOT_RESULT]);
    cr_expect_eq(parsed.places[SLOT_ADDRESS], strstr(line, "v[2:3]"));
    compare_program("gfx1200", format_text("%s\n", line));
}

Test(parity, quotes_hide_comments_and_commas) {
    static const char *const programs[] = {
        ".ifeqs \"/*\",\"x\"\ns_nop 1\n.else\ns_nop 2\n.endif\n",
        ".warning \"a \\\" /* b\"\ns_nop 1\n",
        ".ifnes \"//\",\";\" /* a\n*/\ns_nop 1\n.endif\n",
        ".irp c, ';', '#', '\"', '\\'', '\\\\'\nv_mov_b32 v0, \\c\n.endr\n",
        "v_mov_b32 v0, ';' /* a\nb */\ns_nop '#' /* c\n*/\ns_nop '\"' /* d\n*/\n",
        "s_nop '\\'' /* a\n*/\ns_nop '/'*2\n",
        ".macro m a:vararg\n.long \\a\n.endm\nm ';', 1\nm '\"', 2 ; b\n",
        ".ifc ',',','\ns_nop 1\n.endif\n.ifc \"a,b\",\"a,b\"\ns_nop 2\n.endif\ns_nop 3\n",
    };
    for (size_t i = 0; i < COUNT_OF(programs); i++)
        compare_program("gfx900", programs[i]);
}

/* cop gets the line in upper case, after the definitions. LLVM gets it as it is, and alone. */
static void compare_upper_case(const char *name, const char *definitions, const char *line) {
    write_text("lower.s", format_text("%s\n", line));
    write_text("upper.s", format_text("%s%s", definitions, sh_ok("tr a-z A-Z <lower.s")));
    compare_files(name, "lower.s", "upper.s");
}

Test(parity, upper_case_gives_the_words_of_lower_case) {
    compare_upper_case("gfx900", "",
                       "v_mov_b32 v0, v1 row_shl:1 row_mask:1 bank_mask:2 bound_ctrl:1\n"
                       "v_mov_b32_dpp v0, v1 quad_perm:[3,2,1,0]\n"
                       "v_mov_b32 v0, v1 row_bcast:31\nv_mov_b32 v0, v1 row_mirror\n"
                       "v_mov_b32 v0, sext(v1) dst_sel:BYTE_0 dst_unused:UNUSED_PAD\n"
                       "v_add_f32 v0, neg(v1), abs(v2) clamp mul:2\n"
                       "s_getreg_b32 s0, hwreg(HW_REG_MODE, 1, 2)\n"
                       "s_sendmsg sendmsg(MSG_INTERRUPT)\ns_set_gpr_idx_on s0, gpr_idx(DST)\n"
                       "s_waitcnt vmcnt(1) lgkmcnt_sat(99)\n"
                       "ds_swizzle_b32 v0, v1 offset:swizzle(SWAP,1)\n"
                       "tbuffer_load_format_x v0, off, s[0:3], dfmt:2, nfmt:1, 0 noglc\n"
                       "exp mrt0 v0, off, off, off done vm\nexp null off, off, off, off\n"
                       "v_interp_mov_f32 v0, p10, attr1.y");
    compare_upper_case("gfx1200", "",
                       "v_mov_b32 v0, v1 dpp8:[7,6,5,4,3,2,1,0] fi:1\n"
                       "v_mov_b32 v0, v1 row_share:1\ns_wait_alu depctr_va_vdst(1)\n"
                       "s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT)\n"
                       "global_load_b32 v0, v[0:1], off th:TH_LOAD_NT scope:SCOPE_SE\n"
                       "image_load v0, v1, s[0:7] dmask:1 dim:1D\n"
                       "export dual_src_blend0 v0, v0, v0, v0");
}

Test(parity, a_defined_name_comes_before_a_keyword) {
    compare_program("gfx1030", "GLC = 16\nNoDlc = 4\nOFF = 8\noff = 12\noffset = 20\nglc = 24\n"
                               "FORMAT = 2\nformat = 3\nSWIZZLE = 5\n"
                               "s_load_dword s0, s[0:1], GLC\ns_load_dword s0, s[0:1], GLC+4 glc\n"
                               "s_load_dword s0, s[0:1], NoDlc\ns_load_dword s0, s[0:1], glc\n"
                               "s_load_dword s0, s[0:1], offset\ns_load_dword s0, s[0:1], OFF\n"
                               "v_mov_b32 v0, OFF\nv_mov_b32 v0, off+1\nv_add_f32 v0, |OFF|, v1\n"
                               "buffer_load_dword v0, off, s[0:3], OFF\n"
                               "tbuffer_load_format_x v0, off, s[0:3], FORMAT format:22\n"
                               "tbuffer_load_format_x v0, off, s[0:3], format:22, format\n"
                               "ds_swizzle_b32 v0, v1 offset:SWIZZLE\n");
    compare_program("gfx900", "NFMT = 2\ntbuffer_load_format_x v0, off, s[0:3], dfmt:1, NFMT\n");
    compare_program("gfx1250", "NV = 16\ns_load_b32 s0, s[0:1], NV\n");
}

Test(parity, a_defined_name_stays_a_keyword_where_no_number_may_stand) {
    compare_upper_case("gfx1030", "GLC = 16\nOFF = 8\nOFFSET = 4\n",
                       "s_load_dword s0, s[0:1], 0 glc\ns_load_dword s0, s[0:1], s2 offset:4 glc\n"
                       "global_load_dword v0, v[0:1], off glc\n"
                       "buffer_load_dword v0, off, s[0:3], 0\nexp mrt0 v0, off, off, off");
    compare_upper_case("gfx1250", "NV = 16\n", "flat_load_b32 v0, v[0:1] nv");
}

Test(parity, a_byte_in_quotes_is_signed) {
    compare_program("gfx900", "s_mov_b32 s0, '\xe9'\n.long '\\\xe9', '\x7f'\n");
}

Test(parity, microcode_versions_are_names_everywhere) {
    compare_program("gfx900", "s_mov_b32 s0, UC_VERSION_GFX10 | UC_VERSION_W32_BIT\n"
                              ".ifdef UC_VERSION_GFX7\ns_nop UC_VERSION_GFX12\n.endif\n");
}

Test(parity, what_only_cop_takes_has_the_words_of_its_plain_spelling) {
    write_text("odd.s", "v_mov_b32 v0, 01.5\nv_mov_b32 v0, 0e0\nv_mov_b32 v0, 0x1.8\n"
                        ".equiv UC_VERSION_GFX10, 7\ns_nop UC_VERSION_GFX10\n");
    write_text("plain.s", "v_mov_b32 v0, 1.5\nv_mov_b32 v0, 0.0\nv_mov_b32 v0, 1.5\ns_nop 7\n");
    compare_files("gfx900", "plain.s", "odd.s");
}

Test(parity, agpr_vectors_from_llvm_tests) {
    const char *const path = need_shared("cases/gfx90a-agpr.tsv");
    sh_ok("diff <(cut -f1 %s | cop encode --target gfx90a) <(cut -f2 %s)", path, path);
    sh_ok("diff <(cut -f2 %s | cop decode --target gfx90a | cop encode --target gfx90a) <(cut -f2 "
          "%s)",
          path, path);
}
