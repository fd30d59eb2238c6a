/* Text that people paste from inline assembly and from other tools. */
#include "support/shell.h"

static struct outcome encode_strictly(const char *line) {
    write_text("in.s", line);
    return sh("cop encode --target gfx906 --strict in.s");
}

Test(pasted, a_comment_that_swallows_instructions_is_pointed_out) {
    static const char *const lines[] = {
        "DS_WRITE_B16 v1, v4;\\nS_WAITCNT lgkmcnt(0);\\nDS_READ_U16 v10, v1;\\n",
        "ds_nop ;\\n\\tds_nop",
        "ds_nop ;\\r\\n\" \"1: ds_nop",
        "ds_nop ; wait here\\n again: ds_nop",
        "ds_nop // first\\nds_nop",
        "; set up\\nds_nop",
        "top: ;\\nds_nop",
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        const struct outcome outcome = encode_strictly(lines[i]);
        assert_fails(outcome, 2, "the rest of the line are dropped");
        assert_contains(outcome.err, "its own line or --insn");
    }
    assert_fails(encode_strictly(lines[0]), 2, "in.s:1:23: error");
    assert_fails(sh("cop patch --target gfx906 --insn '%s' -o p.co", lines[0]), 0, "S_WAITCNT");
    cr_assert_str_empty(encode_strictly("ds_nop ;\\n\\t\"").err);
    cr_assert_str_empty(encode_strictly("ds_nop ; see C:\\notes").err);
}

Test(pasted, an_asm_statement_is_named) {
    assert_fails(encode_strictly("asm volatile(\"ds_nop\" ::: \"memory\");"), 2,
                 "keep what is between the quotes");
    assert_fails(encode_strictly("  __asm__(\"ds_nop\");"), 2, "in.s:1:3: error: this is an asm");
    cr_assert_eq(encode_strictly("asm: ds_nop").status, 0);
}

/* The texts are llvm-mc's, for the same bytes. */
Test(pasted, decimal_bytes_are_decoded_with_a_warning) {
    static const char *const forms[] = {"0,0,52,216,1,4,0,0", "0;0;52;216;1;4;0;0 ;1 word",
                                        "[0, 0, 52, 216, 1, 4, 0, 0]",
                                        "0x00 0 0x34 216\r\n1 4 0 0"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        write_text("in", forms[i]);
        const struct outcome outcome = sh("cop decode --target gfx1030 in");
        assert_fails(outcome, 0, "in:1:1: warning: these numbers lack 0x, and are read as bytes");
        cr_assert_str_eq(outcome.out, "ds_write_b32 v1, v4\n", "%s", forms[i]);
    }
    cr_assert_str_eq(sh_ok("printf '0,0,52,216\\n10,11,0,0' | cop decode --target gfx1030"),
                     "ds_write_b32 v10, v11\n");
    assert_fails(sh("echo 0,0,52,216,1 | cop decode --target gfx1030"), 2, "whole words");
}

Test(pasted, bytes_that_could_be_either_stay_hex) {
    const struct outcome outcome = sh("echo 1,5,2,36 | cop decode --target gfx1030");
    assert_fails(outcome, 0, "are read as hex");
    cr_assert_str_eq(outcome.out, "v_and_b32_e32 v1, v1, v2\n");
    cr_assert_str_empty(sh("echo 01 05 02 36 | cop decode --target gfx1030").err);
}
