/* Macros, repetitions and conditions. */
#include "support/llvm.h"

/* Each is assembled after the ones before it. */
static const char *const texts[] = {
    ".rept 3\n s_nop \\+\n.endr\n.rept 0\n nonsense\n.endr",
    "i = 0\n.rept 2\n .rep 2\n  v_mov_b32 v[i], i\n  i = i + 1\n .endr\n.endr",
    ".irp r, v1, v2 v3\n v_mov_b32 \\r, \\+\n.endr\n.irp r,\n s_nop 9\n.endr",
    ".irp n, 1,,2\n .long 7\\n\n.endr",
    ".irpc c, 1357\n .irpc d, \"24\"\n  s_nop \\c\\()\\d\n .endr\n.endr",
    ".macro add d, a, b=v9\n v_add_u32 \\d, \\a, \\b ; \\a\n.endm\n"
    "add v1, v2\nadd v1 v2 v3\nadd b=v4, d=v5, a=1 + 2\nadd v1, (3 * (1 + 1)),\nadd v1 4 -1",
    ".macro all op:req, rest:vararg\n \\op \\rest\n.endm\n"
    "all ds_read_b64 v[0:1], v2 offset:8 ; comment\nall s_barrier",
    ".macro text t\n \\t\n.endmacro\ntext \"v_mov_b32 v0, 1\"",
    ".macro load mod=glc\n global_load_dword v0, v[0:1], off \\mod\n.endm\n"
    "load \"\"\nload mod=\"\"\nload mod=\nload",
    ".macro digits a:req, b=6\n .long 1\\a\\b\n.endm\ndigits \"\"\ndigits \"\",\"\"\ndigits 2,",
    ".macro count n\n .if \\n\n  s_nop \\n\n  count (\\n - 1)\n .endif\n.endm\ncount 5",
    ".macro skip\n s_branch over\\@\n s_nop \\+\nover\\@:\n.endm\nskip\nhere: skip",
    ".macro early n\n .if \\n > 1\n  .exitm\n .endif\n s_nop \\n\n.endm\nearly 2\nearly 1",
    ".macro outer name\n .macro \\name x\n  s_sleep \\x\n .endm\n.endm\nouter inner\ninner 3",
    ".purgem inner\n.macro inner\n s_nop 6\n.endm\ninner",
    ".macro s_sleep n\n s_nop \\n\n.endm\ns_sleep 2",
    ".if 0\n .if nonsense\n .else\n  s_nop 1\n .endif\n.elseif 0\n s_nop 2\n.elseif 3\n s_nop 3\n"
    ".elseif 1\n s_nop 4\n.else\n s_nop 5\n.endif",
    ".irp test, eq, ne, lt, le, gt, ge\n .irp n, -1, 0, 1\n  .if\\test \\n\n   s_nop 1\n  .else\n"
    "   s_nop 0\n  .endif\n .endr\n.endr",
    ".irp name, i, here, missing\n .ifdef \\name\n  s_nop 1\n .endif\n .ifndef \\name\n  s_nop 2\n"
    " .endif\n.endr",
    ".macro same a, b\n .ifc \\a, \\b\n  s_nop 1\n .endif\n .ifnes \"\\a\", \"\\b\"\n  s_nop 2\n"
    " .endif\n .ifb \\b\n  s_nop 3\n .endif\n.endm\nsame x, x\nsame x, y\nsame x",
    ".rept 2\n1: s_nop 0 /* .endr\n.endr */\n s_cbranch_scc0 1b\n.endr",
    ".long .amdgcn.gfx_generation_number, .amdgcn.gfx_generation_minor\n"
    ".long .amdgcn.gfx_generation_stepping",
};

Test(macros, give_the_words_of_llvm) {
    struct buffer all = {0};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        buffer_printf(&all, "%s\n", texts[i]);
    write_text("m.s", buffer_text(&all));
    buffer_free(&all);
    const char *const theirs =
        sh_ok("%s -filetype=obj m.s -o m.o && llvm-objcopy-22 -O binary -j .text m.o m.bin && "
              "od -An -v -tx4 -w4 m.bin | tr -d ' '",
              llvm_mc((struct isa){target_named("gfx90a"), 64}));
    cr_assert_gt(strlen(theirs), 500);
    cr_assert_str_eq(sh_ok("cop encode --target gfx90a m.s | tr ' ' '\\n'"), theirs);
    cr_assert_str_eq(sh_ok("sed 's/$/\\r/' m.s | cop encode --target gfx90a | tr ' ' '\\n'"),
                     theirs);
}

static struct outcome encode(const char *text) {
    write_text("m.s", text);
    return sh("cop encode --target gfx90a m.s");
}

Test(macros, an_error_names_the_written_place_and_the_call) {
    const char *const text = ".macro m first, n\n .rept 9\n  v_add_u32 \\first, v0, v\\n\n .endr\n"
                             ".endm\nm v100, 300\ns_nop 1\n";
    const struct outcome outcome = encode(text);
    assert_fails(outcome, 2, "m.s:3:25: error: ");
    assert_contains(outcome.err, "(line 6 expands this to 'v_add_u32 v100, v0, v300')\n"
                                 "  v_add_u32 \\first, v0, v\\n\n");
    cr_assert_null(strstr(strstr(outcome.err, "error:") + 1, "error:"));
    cr_assert_str_eq(outcome.out, "bf800001\n");
    assert_fails(sh("cop patch --target gfx90a --body m.s -o p.co"), 2, "m.s:3:25: error: ");
}

Test(macros, faults_are_refused) {
    static const char *const cases[][2] = {
        {"s_nop 0\n.rept 2\ns_nop 0\n", "m.s:2:1: error: this repetition never ends"},
        {".macro m\n", "m.s:1:1: error: this macro never ends"},
        {".macro m\n.rept 2\n.endm\nm\n", "m.s:2:1: error: this repetition never ends"},
        {"\n.if 1\n", "m.s:2:1: error: this condition never ends"},
        {".endr\n", ".endr has no .rept"},
        {".else\n", ".else has no .if"},
        {".if 1\n.else\n.else\n.endif\n", "m.s:3:1: error: .else comes after"},
        {".rept -1\n.endr\n", "out of range"},
        {".macro m a\n.endm\nm 1, 2\n", "m.s:3:6: error: too many arguments"},
        {".macro m a:req\n.endm\nm\n", "needs a value for 'a'"},
        {".macro m a\n.endm\nm b=1\n", "has no parameter 'b'"},
        {".macro m\n.endm\n.macro m\n.endm\n", "already defined, on line 1"},
        {".macro m a\ns_nop \\b\n.endm\nm 1\n", "m.s:2:7: error: this backslash names no"},
        {".irp l, gone\ns_branch \\l\n.endr\n", "m.s:2:10: error: the label 'gone' is never"},
        {".if 1\n.error \"too few\"\n.endif\n", "m.s:2:1: error: too few"},
        {".error \"\"\n", "m.s:1:1: error: the text reached this line"},
        {".irp c, \033\ns_nop \\c\n.endr\n", "expands this to 's_nop ?'"},
        {".macro m\nm\n.endm\nm\n", "deeper than the limit of 100"},
        {".rept 1 << 40\n.endr\n", "use 0 to 4194304"},
        {".rept 4000\n.rept 4000\n;\n.endr\n.endr\n", "the limit of 4194304 lines"},
        {".macro m a\nm \\a\\a\\a\\a\n.endm\nm x\n", "longer than the limit of 1 MiB"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(encode(cases[i][0]), 2, cases[i][1]);
}

Test(macros, a_body_stops_expanding_at_the_end_of_its_sled) {
    write_text("m.s", ".rept 4000000\ns_nop 0\n.endr\n");
    assert_fails(sh("cop patch --target gfx90a --body m.s -o p.co"), 2, "the body is too long");
}

Test(macros, a_repeated_line_warns_once) {
    write_text("m.s", ".rept 3\n .warning \"look\"\n.endr\n");
    const char *const expected = "m.s:2:2: warning: look\n .warning \"look\"\n ^\n";
    cr_assert_str_eq(sh("cop encode --target gfx90a m.s").err, expected);
    cr_assert_str_eq(sh("cop patch --target gfx90a --body m.s -o p.co").err, expected);
}

/* Threads encode the parts of a long file ahead, without knowing what is open there. */
Test(macros, blocks_span_the_parts_of_a_long_file) {
    sh_ok("{ echo .if 0; seq 60000 | sed 's/.*/s_nop 1/'; echo .endif; echo .rept 2; "
          "seq 60000 | sed 's/.*/s_nop 2/'; echo .endr; } > m.s");
    cr_assert_str_eq(sh_ok("cop encode --target gfx90a m.s | uniq -c"), " 120000 bf800002\n");
}
