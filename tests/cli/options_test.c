/* What every command does with its options and its named files. */
#include "base/utf8.h"
#include "support/standin.h"

#define PATCH "cop patch --target gfx1100 --insn 'v_mov_b32 v10, v4' "
#define BANKS "cop banks --target gfx942 --op ds_read_b32 "
#define SWEEP "cop sweep --target gfx1100 --insn 'v_mov_b32 v10, @A@' --set A=1,2 "

static void warns(const char *command, const char *warning) {
    assert_fails(sh("%s", command), 0, format_text("warning: %s", warning));
}

static void is_quiet(const char *command) {
    const struct outcome outcome = sh("%s", command);
    cr_assert(outcome.status == 0 && !*outcome.err, "%s: %s", command, outcome.err);
}

Test(options, a_repeated_one_is_told_and_the_last_counts) {
    const struct outcome outcome = sh(BANKS "--address lane*4 --address lane*128");
    assert_fails(outcome, 0, "--address is given more than once, and 'lane*4' is dropped");
    cr_assert_str_eq(outcome.out, sh_ok(BANKS "--address lane*128"));
    warns(BANKS "--op ds_read_b64 --stride 8", "--op is given more than once");
    warns(PATCH "--wave64 --wave 32 -o p.co", "--wave is given more than once, and '64'");
    warns(PATCH "-o a.co -o b.co", "--output is given more than once, and 'a.co'");
    warns(SWEEP "--lds 512 --lds 1024 --backend model", "--lds is given more than once");
    is_quiet(PATCH "--wave64 --wave 64 --insn ds_nop --strict --strict -o p.co");
}

Test(options, one_without_effect_is_told) {
    warns(PATCH "--backend hsa -o p.co", "--backend has no effect here");
    warns(PATCH "--timeout 3 -o p.co", "--timeout has no effect");
    warns(PATCH "--run --backend model --device 1", "--device has no effect on the model");
    warns(BANKS "--stride 4 --pitch 64", "--pitch has no effect");
    warns(BANKS "--stride 4 --backend hip", "--backend has no effect");
    warns(BANKS "--stride 4 --group 64", "--group has no effect");
    warns(BANKS "--stride 4 --svg - --format json", "--format has no effect");
    warns(SWEEP "--emit objects --backend model", "--backend has no effect");
    warns(SWEEP "--force --backend model", "--force has no effect");
    warns("cop inspect p.co --extract --any-gpu -o q.co", "--any-gpu has no effect");
    warns("cop patch --in p.co --lds-fill none -o q.co", "--lds-fill has no effect");
    is_quiet(SWEEP "--backend model --jobs 2 --dry-run");
    is_quiet("cop encode --target gfx900 --insn ds_nop --strict");
    standin_use("gfx1100");
    warns(SWEEP "--backend hsa --jobs 2", "--jobs has no effect on a GPU");
}

static void keeps(const char *file, const char *command) {
    sh_ok("cp %s before", file);
    assert_fails(sh("%s", command), 2, "this would overwrite");
    sh_ok("cmp %s before", file);
}

Test(named_files, no_input_is_overwritten) {
    sh_ok("echo ds_nop > b.s; echo 4 > r; ln -s r link; " PATCH "-o p.co");
    keeps("b.s", "cop patch --target gfx1100 --body b.s -o b.s");
    keeps("b.s", "cop patch --target gfx1100 --body - -o ./b.s < b.s");
    keeps("b.s", "cop patch --in p.co --body b.s -o b.s");
    keeps("r", PATCH "--run --rows r -o link");
    keeps("r", PATCH "--lds-fill r -o r");
    keeps("r", BANKS "--rows r --svg r");
    keeps("p.co", "cop run p.co --svg p.co");
    keeps("p.co", "cop inspect p.co --extract -o p.co");
    assert_fails(sh(PATCH "--run --svg new -o ./new"), 2, "name the same file");
    assert_contains(sh_ok("cop patch --in p.co --lds 8192 -o p.co && cop inspect --any-gpu p.co"),
                    "8192");
}

Test(named_files, are_written_although_the_reader_leaves) {
    sh_ok("seq 20000 > rows; " PATCH "--run --backend model --rows rows -o p.co | head -1");
    cr_assert(file_exists("p.co"));
    sh_ok("seq 3000 | sed 's/.*/{\"id\":\"&\",\"body\":\"v_mov_b32 v10, 0\",\"out\":[[&]]}/' > "
          "cases");
    const struct outcome outcome =
        sh("cop check cases --backend model -o out --junit x.xml | head -1");
    cr_assert(outcome.status == 1 && !*outcome.err, "%s", outcome.err);
    cr_assert_str_eq(sh_ok("wc -l < out; grep -c '<failure' x.xml"), "3000\n3000\n");
}

Test(named_files, need_no_temporary_folder) {
    sh_ok(SWEEP "--backend model -o a; tac a > b");
    sh_ok(
        "TMPDIR=/none cop check a --backend model -o out --junit x.xml; TMPDIR=/none cop diff a b");
    assert_contains(read_file("x.xml", NULL), "tests=\"2\"");
}

Test(messages, a_file_name_cannot_steer_the_terminal) {
    static const char *const commands[] = {
        "echo nope > \"$f\"; cop encode --target gfx900 \"$f\"",
        (PATCH "--lds-dump -o \"$f\"; cop inspect --any-gpu \"$f\""),
        "echo '{\"body\":\"\",\"out\":[[1]]}' > \"$f\"; cop check \"$f\"", "cop diff \"$f\" \"$f\"",
        "rm \"$f\"; cop run \"$f\""};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *const said = sh("f=$'\\xc3\\xa4\\e[2J\\xc2\\x9b'; (%s) 2>&1", commands[i]).out;
        assert_contains(said, "\xc3\xa4?[2J?");
        assert_lacks(said, "\033");
    }
}

Test(messages, no_character_is_cut_in_half) {
    struct buffer euros = {0};
    for (int i = 0; i < 200; i++)
        buffer_puts(&euros, "\xe2\x82\xac");
    for (int shift = 0; shift < 3; shift++) {
        write_text("in.s", format_text("/*%s%*s*/ nope ; %s", buffer_text(&euros), shift, "",
                                       buffer_text(&euros)));
        const char *const said = sh("cop encode --target gfx900 in.s; cop encode --target '%*s%s'",
                                    shift, "", buffer_text(&euros))
                                     .err;
        assert_contains(said, "nope");
        cr_assert(is_utf8(text_of(said)), "%s", said);
    }
    buffer_free(&euros);
}
