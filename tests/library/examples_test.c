/* The programs in docs/examples. */
#include "support/shell.h"

#define EXAMPLES "'" BUILD_DIR "/docs/examples'/"

Test(library_examples, encode_and_patch_gives_llvms_words_and_the_commands_object) {
    const char *const size = sh_ok("cop patch --target gfx1100 --lds 8192 "
                                   "--insn 'ds_store_b32 v1, v4' -o - | wc -c | tr -d '\\n'");
    cr_assert_str_eq(
        sh_ok(EXAMPLES "encode_and_patch gfx1100 'ds_store_b32 v1,v4'"),
        format_text("d8340000 00000401  ds_store_b32 v1, v4\nan ELF code object of %s bytes\n",
                    size));
    assert_fails(sh(EXAMPLES "encode_and_patch gfx7 s_nop"), 1, "gfx7");
}

Test(library_examples, run_probe_adds_in_lds) {
    assert_contains(sh_ok(EXAMPLES "run_probe"),
                    "lane 0, v10: 7\nlane 0, v11: 8\nlane 1, v10: 40\nlane 1, v11: 42\n");
}

Test(library_examples, check_emulator_passes_fails_and_skips) {
#define SWIZZLE(offset)                                                                            \
    "{\"target\":\"gfx942\",\"rows\":[[5],[6]],\"body\":\"ds_swizzle_b32 v10, v4 offset:" offset   \
    "\",\"out\":"
    write_text("good.jsonl", SWIZZLE("0x041f") "[[6],[5]]}\n" /* swap neighbours */
               SWIZZLE("0x8055") "[[6],[null]]}\n"            /* all take lane 1 of the quad */
               SWIZZLE("0xc020") "[[1],[1]]}\n");             /* a mode that it lacks */
    write_text("bad.jsonl", "\n" SWIZZLE("0x041f") "[[6],[7]]}\n");
    cr_assert_str_eq(sh_ok(EXAMPLES "check_emulator good.jsonl"),
                     "2 passed, 0 failed, 1 skipped\n");
    const struct outcome bad = sh(EXAMPLES "check_emulator bad.jsonl");
    cr_assert_eq(bad.status, 1);
    assert_contains(bad.out, "line 2, lane 1: v10 is 00000005, not 00000007");
    assert_fails(sh(EXAMPLES "check_emulator missing.jsonl"), 2, "missing.jsonl");
}
