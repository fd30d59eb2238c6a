#include "support/shell.h"

static void check(const char *target, const char *line, unsigned column, const char *cause,
                  const char *remedy) {
    write_text("in.s", line);
    const struct outcome outcome = sh("cop encode --target %s in.s", target);
    assert_fails(outcome, 2, format_text("in.s:1:%u: error: ", column));
    assert_fails(outcome, 2, format_text("\n%s\n%*s\n", line, (int)column, "^"));
    assert_fails(outcome, 2, cause);
    assert_fails(outcome, 2, remedy);
    cr_assert_str_empty(outcome.out);
}

static void encodes(const char *target, const char *line, const char *words) {
    write_text("in.s", line);
    cr_assert_str_eq(sh_ok("cop encode --target %s in.s", target), format_text("%s\n", words), "%s",
                     line);
}

/* clang-format off */
Test(diagnostics, operands) {
    check("gfx906", "ds_read_b32 v10, v[4:5]", 18, "an LDS address is one 32-bit register", "use v4");
    check("gfx1100", "ds_store_b128 v1, v4", 19, "needs four registers, such as v[4:7]", "use v[4:7]");
    check("gfx1100", "ds_load_b32 v10, s2", 18, "the address must be a VGPR, not s2", "v_mov_b32");
    check("gfx90a", "ds_add_rtn_u32 a5, v1, v2", 24, "result a5 is an AGPR but data v2 is a VGPR; they must match", "all AGPRs");
    check("gfx90a", "ds_cmpst_rtn_b32 v10, v1, v4, a5", 31, "data a5 is an AGPR", "all VGPRs or all AGPRs");
    check("gfx908", "ds_cmpst_rtn_b32 a10, v1, a4, a5", 18, "gfx908 takes no AGPR", "gfx90a");
    check("gfx950", "ds_read_b64_tr_b16 v[11:12], v1", 20, "even register", "use v[10:11]");
    check("gfx1100", "ds_load_b32 v256, v1", 13, "no register v256", "v0 to v255");
    check("gfx1100", "ds_load_b32 %0, %1", 13, "left over from inline assembly", "such as v1");
    check("gfx1100", "ds_load_b32 v10", 16, "too few operands", "ds_load_b32 v10, v1");
    check("gfx1100", "ds_load_b32 v10, v1, v2", 22, "too many operands", "ds_load_b32 v10, v1");
    check("gfx1100", "v_cmp_eq_u32 vcc, v1, v2", 14, "32 bits in wave32", "vcc_lo, or --wave 64");
    check("gfx1030", "v_add_co_ci_u32 v3, vcc_lo", 27, "too few operands", "v10, vcc_lo, v4, v5, vcc_lo");
    check("gfx1250", "v_mul_u64 v[2:3], v[2:3], 0x100000000", 27, "64-bit literal fits only", "registers first");
    check("gfx1100", "s_mov_b32 s0, min(5,4)", 15, "no function 'min'", "max, or and alignto");
    check("gfx1100", "v_mov_b32 v1, 1.0f", 18, "no suffix", "like 1.0");
    check("gfx1100", "v_lshlrev_b64 v[0:1], v[2:3], 3", 23, "is the count", "the count first");
    check("gfx900", "v_lshlrev_b64 v[0:1], 100, v[2:3]", 23, "takes no literal", "a register first");
    check("gfx900", "v_mov_b32 lds_direct, v1", 11, "only be the first source", "cannot be written");
    check("gfx1100", "ds_load_b32 v1, v2 offset:0.0 gsd", 31, "'gsd' does not belong", "then gds");
    check("gfx900", "v_add_u32 v1, s0, s1", 19, "at most one", "v_mov_b32");
}

Test(diagnostics, modifiers) {
    check("gfx1250", "ds_load_tr16_b128 v[10:13], v1 offset:70000", 32, "0-65535 bytes", "add 65536 to the address and use offset:4464");
    check("gfx900", "ds_read2st64_b64 v[10:13], v1 offset1:256", 31, "0-255, in units of 512 bytes", "divide by 512");
    check("gfx900", "ds_read2_b32 v[10:11], v1 offset:4", 27, "'offset' does not belong", "offset0:N, then offset1:N");
    check("gfx1200", "ds_load_b32 v10, v1 gds", 21, "gfx1200 has no GDS", "remove 'gds'");
    check("gfx900", "ds_read_b32 v10, v1 offset:08", 28, "octal", "remove the leading 0");
    check("gfx900", "ds_read_b32 v10, v1 offset:1.5", 28, "'1.5' is not an integer", "like 16");
    check("gfx900", "v_lshlrev_b32 v1, lds_direct, v2", 19, "without 'rev'", "v_mov_b32");
    check("gfx900", "v_mov_b32 v0, v1 row_shl:1 row_msk:1", 28, "'row_msk' does not belong", "v_mov_b32_dpp takes dpp_ctrl (such as row_shl:1), then row_mask:N");
    check("gfx900", "v_mov_b32 v0, v1 dst_sel:BYTE_0 src_sel:BYTE_0", 33, "'src_sel' does not belong", "v_mov_b32_sdwa takes clamp, then dst_sel");
    check("gfx900", "v_mov_b32_sdwa v0, v1 dst_sl:BYTE_0", 23, "'dst_sl' does not belong", "v_mov_b32_sdwa takes clamp, then dst_sel");
    check("gfx900", "v_mov_b32 v0, v1 row_shl:1 fi:1", 28, "no 'fi'; it does on gfx1010", "v_mov_b32_dpp takes dpp_ctrl");
    check("gfx900", "v_mov_b32 v0, v1 row_sl:1", 18, "'row_sl' does not belong", "no modifier, apart from those of DPP and SDWA");
    check("gfx900", "s_waitcnt lgkmcnt(16)", 19, "lgkmcnt is 16", "0 to 15");
}

Test(diagnostics, the_rules_of_each_format) {
    check("gfx1100", "v_fma_f32 v1, s2, s3, s4", 23, "at most two", "constant bus");
    check("gfx942", "v_div_fmas_f32 v1, s2, v3, v4", 20, "this one reads VCC", "v_mov_b32");
    check("gfx1100", "v_fma_f32 v1, 100, 200, v4", 20, "one literal only", "a register first");
    check("gfx1100", "v_add_f32_e32 v1, v2, v3 clamp", 26, "the _e32 form of v_add_f32 has no 'clamp'", "v_add_f32_e64");
    check("gfx1100", "v_and_b32 v1, v2, v3 clamp", 22, "takes no 'clamp'", "takes no modifier");
    check("gfx1100", "v_add_f32 v1, v2, v3 mul:2 clamp", 28, "too late", "clamp, then omod");
    check("gfx1100", "v_and_b32 v1, -v2, v3", 15, "takes no neg", "for floats");
    check("gfx1100", "v_pk_add_f16 v1, -v2, v3", 18, "takes no neg", "neg_lo and neg_hi");
    check("gfx1100", "v_add_f16 v1.l, v2, v3.h", 17, "must name its half", "v2.l or v2.h");
    check("gfx1030", "v_add_f16 v1.l, v2.l, v3.h", 11, "has no .l and .h", "op_sel or SDWA");
    check("gfx1100", "v_add_f16 v1, 1e10, v3", 15, "too large for an f16", "in hex");
    check("gfx1100", "v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v5", 45, "v1 and v5 from the same register bank", "modulo 4");
    check("gfx1100", "v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v2, v6", 41, "results v0 and v2", "one even");
    check("gfx1100", "v_dual_add_f32 v0, -v1, v2 :: v_dual_mov_b32 v1, v6", 20, "takes no neg", "two instructions");
    check("gfx900", "s_mov_b32 null, 0", 11, "it exists on gfx1010", "use an SGPR");
    check("gfx1100", "v_dual_mov_b32 v0, v1", 22, "one half", "'::'");
    check("gfx942", "v_rcp_f64 v[0:1], v[2:3] row_shl:1", 26, "only broadcast", "row_newbcast");
    check("gfx942", "v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[2:3], a[2:17]", 49, "overlaps a part", "the same registers");
    check("gfx1100", "s_load_b128 s[2:5], s[0:1], 0", 13, "a multiple of four", "use s[0:3]");
    check("gfx1100", "s_load_b32 s2, s[0:1], 0x100000", 24, "out of range", "to 1048575");
    check("gfx1100", "global_load_b32 v1, v2, off", 21, "needs two registers", "use v[2:3]");
    check("gfx1100", "global_atomic_add_u32 v1, v[2:3], v4, off", 42, "only with glc", "add it");
    check("gfx1100", "buffer_load_b32 v1, v2, s[0:3], 0 idxen offen", 21, "idxen and offen", "use v[2:3]");
    check("gfx1100", "image_load v[0:1], v2, s[0:7] dmask:7 dim:1D", 12, "each bit of dmask", "use v[0:2]");
    check("gfx1100", "image_load v0, v2, s[0:7] dmask:1", 34, "needs dim", "add 'dim:2D");
}

Test(diagnostics, what_only_other_targets_take) {
    check("gfx900", "v_add_f32 v0, v1, v2 row_share:1", 22, "gfx900 has no DPP control row_share", "exists on gfx1010");
    check("gfx1100", "v_add_f32 v0, v1, v2 row_bcast:15", 22, "gfx1100 has no DPP control row_bcast", "exists on gfx900");
    check("gfx900", "v_mov_b32 v0, v1 dpp8:[0,1,2,3,4,5,6,7]", 18, "no such DPP form", "came with gfx10");
    check("gfx1100", "v_add_f32 v0, v1, v2 dst_sel:BYTE_1", 22, "no 'dst_sel'; it does on gfx900", "takes clamp");
    check("gfx1100", "v_add_f32_sdwa v0, v1, v2", 10, "no _sdwa form; it has one on gfx900", "that form's modifiers");
    check("gfx942", "global_load_dword v0, v[2:3], off glc", 35, "no 'glc'; it does on gfx900", "then sc0");
    check("gfx1201", "global_load_b32 v0, v[2:3], off glc", 33, "no 'glc'", "offset:N, th:..., scope:..., in that order");
    check("gfx1100", "v_mov_b32 a0, v1", 11, "gfx1100 has no AGPRs", "gfx908");
    check("gfx1201", "buffer_load_b32 v0, off, s[4:7], 0", 34, "must be an SGPR", "for 0, write null");
    check("gfx1100", "s_wait_loadcnt 0", 1, "it exists on gfx1200", "use s_waitcnt vmcnt(0)");
    check("gfx1100", "s_wait_storecnt 0", 1, "it exists on gfx1200", "use s_waitcnt_vscnt null, 0");
    check("gfx900", "s_wait_storecnt 0", 1, "it exists on gfx1200", "use s_waitcnt vmcnt(0)");
    check("gfx1201", "s_waitcnt_vscnt null, 0", 1, "it exists on gfx1010", "use s_wait_storecnt 0");
    check("gfx900", "s_sendmsg_rtn_b64 s[0:1], 0", 1, "it exists on gfx1100", "--target");
}

Test(diagnostics, addresses_and_results) {
    check("gfx900", "global_load_dword v0, v[2:3]", 29, "too few operands", "write off");
    check("gfx1010", "global_store_dword v[0:1], v2, null", 32, "not null", "write off");
    check("gfx900", "buffer_load_dword v0, v1, s[4:7], 0", 23, "must be off", "add offen");
    check("gfx900", "buffer_load_dword v0, off, s[4:7], 0 offen", 23, "cannot be off", "a VGPR for each");
    check("gfx900", "scratch_load_dword v0, v1, s2", 24, "either a VGPR or a scalar address", "off for the other");
    check("gfx1100", "v_mov_b32 s0, v0", 11, "must be a VGPR, not s0", "v_readfirstlane_b32");
    check("gfx942", "v_mov_b32 a0, v0", 11, "must be a VGPR, not a0", "v_accvgpr_write_b32");
    check("gfx1100", "s_mov_b32 v0, s0", 11, "must be an SGPR, not v0", "then use v_mov_b32");
}

Test(diagnostics, mnemonics) {
    check("gfx1100", "ds_laod_b32 v10, v1", 1, "unknown instruction", "did you mean ds_load_b32?");
    check("gfx900", "ds_load_b32 v10, v1", 1, "gfx900 does not take", "it is ds_read_b32");
    check("gfx1100", "ds_cmpst_b32 v1, v4, v5", 1, "it is ds_cmpstore_b32", "operands change order");
    check("gfx1030", "ds_cmpstore_b32 v1, v4, v5", 1, "it is ds_cmpst_b32", "operands change order");
    check("gfx1030", "v_add_u32 v1, v4, v5", 1, "does not take", "it is v_add_nc_u32");
    check("gfx1100", "ds_pk_add_f16 v1, v4", 1, "gfx942, gfx950, gfx1200", "--target");
    check("gfx1250", "s_waitcnt lgkmcnt(0)", 1, "gfx1250 has no s_waitcnt", "s_wait_dscnt 0");
    check("gfx942", "DS_READ_B16 v10, v1", 1, "unknown instruction", "did you mean ds_read_u16?");
    check("gfx1100", "global_load_b8 v10, v1, s[4:5]", 1, "unknown instruction", "did you mean global_load_u8?");
    check("gfx1100", "v_fam_f32 v1, v2, v3, v4", 1, "unknown instruction", "did you mean v_fma_f32?");
    check("gfx900", "v_fmac_f32 v1, v2, v3", 1, "it exists on gfx906, gfx908", "use v_mac_f32");
    check("gfx1100", "s_add_f32 s1, s2, s3", 1, "it exists on gfx1150, gfx1151", "--target");
    check("gfx1100", "v_rcp_clamp_f32 v1, v2", 1, "only gfx8 and earlier", "cop ops");
    check("gfx1100", "v_add_f32_sdwa v1, v2, v3", 10, "has no _sdwa form", "leave out");
    check("gfx1100", "a1: s_branch a1", 14, "a1 is a register", "another name");
    check("gfx1100", ".: s_nop 0", 1, "the current place", "another name");
    check("gfx1100", "s_branch nowhere", 10, "never defined", "colon");
}

/* The words are llvm-mc's, for the same lines in lower case. */
Test(diagnostics, what_people_paste) {
    encodes("gfx906", "DS_READ_B32 v10 v4;", "d86c0000 0a000004");
    encodes("gfx906", "ds_read_b64 V[10:11], V4 OFFSET:4 GDS", "d8ed0004 0a000004");
    encodes("gfx906", "S_MOV_B32 M0, VCC_LO\r\n", "befc006a");
    encodes("gfx906", "\xef\xbb\xbfs_waitcnt LGKMCNT(0)", "bf8cc07f");
    encodes("gfx1250", "ds_load_tr16_b128 v[10:13], v1 offset:4464", "dbf01170 0a000001");
    encodes("gfx90a", "ds_cmpst_rtn_b32 a10, v1, a4, a5", "da600000 0a050401");
    encodes("gfx950", "ds_read_b96_tr_b6 v[11:13], v1", "d9c20000 0b000001");
}
/* clang-format on */

Test(diagnostics, every_bad_line_is_told_and_the_good_ones_printed) {
    write_text("in.s", "s_nop 0\nnope\ns_nop 1\ns_nop v1\n");
    const struct outcome outcome = sh("cop encode --target gfx900 - <in.s");
    assert_fails(outcome, 2, "<stdin>:2:1: error");
    assert_fails(outcome, 2, "<stdin>:4:7: error");
    cr_assert_str_eq(outcome.out, "bf800000\nbf800001\n");
}

Test(diagnostics, an_instruction_after_a_semicolon_is_pointed_out) {
    assert_fails(sh("cop encode --target gfx900 --insn 's_nop 0; ds_nop'"), 0, ":1:10: warning");
    assert_fails(sh("cop encode --target gfx900 --insn 's_nop 0; ds_nop' --strict"), 2, "dropped");
    cr_assert_str_empty(
        sh("cop encode --target gfx900 --insn 's_nop 0 ; export it' --insn '; ds_nop'").err);
}

Test(diagnostics, a_label_with_a_predefined_name_is_pointed_out) {
    assert_fails(sh("cop encode --target gfx1100 --insn 's_branch UC_VERSION_GFX11' --insn "
                    "UC_VERSION_GFX11:"),
                 0, ":2:1: warning: 'UC_VERSION_GFX11' is also a predefined number");
}

Test(diagnostics, a_float_that_llvm_takes_for_an_integer_is_pointed_out) {
    const struct outcome outcome = sh("cop encode --target gfx900 --insn 's_nop 1.1'");
    assert_fails(outcome, 0, ":1:7: warning: an integer belongs here, so 1.1");
    cr_assert_str_eq(outcome.out, "bf80999a\n");
}

Test(diagnostics, a_result_that_llvm_cuts_to_fit_is_pointed_out) {
    const struct outcome outcome = sh("cop encode --target gfx1100 --insn 's_mov_b32 scc, 0'");
    assert_fails(outcome, 0, ":1:11: warning: src_scc does not fit here, and becomes m0");
    cr_assert_str_eq(outcome.out, "befd0080\n");
}

Test(diagnostics, what_llvm_changes_in_silence_is_pointed_out) {
    static const char *const cases[][3] = {
        {"gfx1100", "buffer_load_b32 v1, off, s[0:3], 0 offset:4100", "becomes 4, as in LLVM"},
        {"gfx1100", "v_add_f64 v[0:1], v[2:3], 0.1", "only the upper 32 bits"},
        {"gfx90a", "global_atomic_add_f32 v[0:1], v2, off scc", "no bit for scc"},
        {"gfx1201", "global_load_b32 v0, v[2:3], off nv", "calls it an error"},
        {"gfx1201", "global_atomic_add_u32 v[2:3], v4, off th:TH_ATOMIC_RETURN", "its value in v0"},
        {"gfx942", "v_fma_f32 v1, lit(1.0), v2, v3", "no room for this literal"},
        {"gfx1030", "s_load_dword s8, null, s11", "null does not fit here"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(sh("cop encode --target %s --insn '%s'", cases[i][0], cases[i][1]), 0,
                     cases[i][2]);
}

Test(decode, takes_every_way_of_writing_words) {
    static const char *const forms[] = {
        "0xda840000 0x00000409",
        "DA840000, 00000409 # captured",
        "da840000\r\n00000409",
        "[0x00,0x00,0x84,0xda,0x09,0x04,0x00,0x00]",
        "0x0 0x0 0x84 0xda 0x9 0x04 0x00 0x00",
        ".long 0xda840000, 1033",
        "p.co:\tfile format elf64-amdgpu\n0000000000001600 <k>:\nda840000 00000409",
        "\tds_write_b16_d16_hi v9, v4 ; encoding: [0x00,0x00,0x84,0xda,0x09,0x04,0x00,0x00]",
        "\tds_write_b16_d16_hi v9, v4 // 000000001600: DA840000 00000409",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        write_text("in", forms[i]);
        cr_assert_str_eq(sh_ok("cop decode --target gfx1030 in"), "ds_write_b16_d16_hi v9, v4\n",
                         "%s", forms[i]);
    }
    assert_fails(sh("echo da840000 | cop decode"), 2, "--target");
    assert_fails(sh("echo 0x00,0x84,0xda | cop decode --target gfx1030"), 2, "whole words");
    assert_fails(sh("echo 's_branch a ; encoding: [A,A,0xa0,0xbf]' | cop decode --target gfx1100"),
                 2, "yet to work out");
    assert_fails(sh("echo da84000g | cop decode --target gfx1030"), 2, "<stdin>:1:1: error");
}

Test(decode, unknown_words_are_kept) {
    /* No opcode, whose second word would pass for v_cndmask_b32; a stray word, and a cut one. */
    write_text("in", "d7ff0001 02020702\ndeadbeef\nd8340000 00000401\nd8340000\n");
    cr_assert_str_eq(
        sh_ok("cop decode --target gfx1100 in"),
        ".long 0xd7ff0001, 0x02020702\n.long 0xdeadbeef\nds_store_b32 v1, v4\n.long 0xd8340000\n");
}

/* LLVM marks this scalar address as an invalid register. From gfx1030 it means 'off'. */
Test(decode, exec_hi_is_no_scalar_address) {
    write_text("in", "dc204000 007f0000\n");
    cr_assert_str_eq(sh_ok("cop decode --target gfx1011 in"), ".long 0xdc204000, 0x007f0000\n");
    cr_assert_str_eq(sh_ok("cop decode --target gfx1030 in"), "scratch_load_ubyte v0, off, off\n");
}

/* LLVM prints the same text, and assembles that without the bit. */
Test(decode, the_upper_half_of_a_constant_is_kept_where_no_text_shows_it) {
    cr_assert_str_eq(sh_ok("echo d65d086a 01aa0aaa | cop decode --target gfx1101 --wave 64"),
                     ".long 0xd65d086a, 0x01aa0aaa // v_cndmask_b16 v106.l, 42, v5.l, vcc\n");
}

/* LLVM prints this text, and refuses it. */
Test(decode, a_negated_f64_literal_is_kept_as_words) {
    cr_assert_str_eq(
        sh_ok("echo d597000a 200000ff 00012345 | cop decode --target gfx1100"),
        ".long 0xd597000a, 0x200000ff, 0x00012345 // v_trunc_f64_e64 v[10:11], neg(0x12345)\n");
}
