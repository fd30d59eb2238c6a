/* cop encode and cop decode on files of many blocks, which threads work on out of turn. */
#include "support/llvm.h"

#define ENCODE "cop encode --target gfx1100 "
#define DECODE "cop decode --target gfx1100 "

static const char *llvm(void) {
    return llvm_mc((struct isa){target_named("gfx1100"), 32});
}

/* Writes 80,000 instructions of one to three words as plain.s. */
static void write_plain_lines(void) {
    sh_ok("seq 20000 | awk '{print \"ds_load_b64 v[\" $1%%200 \":\" $1%%200+1 \"], v\" $1%%7 \" "
          "offset:\" $1; print \"s_waitcnt lgkmcnt(\" $1%%9 \")\"; print \"v_add_nc_u32 v1, \" "
          "$1%%150 \", v\" $1%%256; print \"v_mul_lo_u32 v2, \" $1 \", s\" $1%%100}' >plain.s");
}

Test(long_files, decode_gives_llvms_text_for_every_notation) {
    static const char *const notations[] = {
        "cat bytes",
        "cat listing",
        "sed 's/$/\\r/' bytes",
        "tr '\\n' '\\r' <bytes",
        "tr -d '[]' <bytes | tr ',a-f' ' A-F'",
        "sed 's/0x0\\(.\\)/0x\\1/g' bytes",
        "sed '0~999s/^/\\n# a title\\n/; 0~4001s/^/\\xef\\xbb\\xbf/' bytes",
        "cat words",
        "tr ' ' '\\n' <words",
        "paste -d ' ' - - <words",
    };
    write_plain_lines();
    sh_ok("%s --show-encoding plain.s >listing; sed -n 's/.*encoding: //p' listing >bytes\n"
          "%s --disassemble bytes | tr -d '\\t' >expected\n"
          "sed -E 's/.0x(..),0x(..),0x(..),0x(..)/\\4\\3\\2\\1 /g; s/ ]//' bytes >words",
          llvm(), llvm());
    for (size_t i = 0; i < COUNT_OF(notations); i++)
        sh_ok("%s | tee in | " DECODE "| cmp - expected && " DECODE "in | cmp - expected",
              notations[i]);
}

Test(long_files, encode_carries_names_labels_and_comments_between_blocks) {
    static const char *const edits[] = {
        "",
        "1s/^/n = 1\\n/; 0~7001s/^/s_nop n\\nn = n + 1\\n/",
        "1s/^/S7 = 1\\n/; 0~7001s/^/s_mov_b32 s0, S7\\n/",
        "1s/^/GLC = 16\\n/; 0~7001s/^/s_load_b32 s0, s[0:1], GLC\\n/",
        "1s/^/OFF = 16\\n/; 0~7001s/^/s_mov_b32 s0, OFF\\n/",
        "5s/^/top:/; 15000s/^/s_branch top\\n/",
        "5s/^/s_branch far\\n/; 15000s/^/far:/; 28000s/^/s_branch far\\n/",
        "9000s/$/ \\/*/; 41000s/$/ *\\//",
        "0~5000s/^/1: s_cbranch_scc0 1b\\n/",
    };
    write_plain_lines();
    for (size_t i = 0; i < COUNT_OF(edits); i++)
        sh_ok("sed '%s' plain.s >in.s; %s -filetype=obj in.s -o in.o && llvm-objcopy-22 -O binary "
              "-j .text in.o text && " ENCODE "in.s | tr ' ' '\\n' | cmp - <(od -An -v -tx4 -w4 "
              "text | tr -d ' ')",
              edits[i], llvm());
}

Test(long_files, messages_keep_their_lines_and_order) {
    static const char *const commands[] = {ENCODE "bad.s", DECODE "bad"};
    write_plain_lines();
    sh_ok(ENCODE "plain.s | sed '0~19001s/^/?/' >bad; sed '0~19001s/^/?/' plain.s >bad.s");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const struct outcome outcome = sh("%s 2>errors | wc -l", commands[i]);
        cr_expect_eq(outcome.status, 2);
        cr_expect_str_eq(outcome.out, "79996\n");
        cr_expect_str_eq(sh_ok("grep error: errors | cut -d: -f2 | xargs"),
                         "19001 38002 57003 76004\n");
    }
    assert_fails(sh("sed '70001s/$/; s_nop 0/' plain.s | " ENCODE ">/dev/null"), 0, ":70001:");
    assert_fails(sh("sed '70001s/^/s_branch no\\n/' plain.s | " ENCODE ">/dev/null"), 2, ":70001:");
}

Test(long_files, a_line_past_the_limit_ends_the_file_there) {
    sh_ok("{ head -n 90000 <(yes bf800000); printf '%%1048577s\\n' 1; echo bf800001; } >in");
    const struct outcome outcome = sh(DECODE "in | uniq -c");
    assert_fails(outcome, 2, "in:90001:1: error: the line is longer");
    cr_expect_str_eq(outcome.out, "  90000 s_nop 0\n");
}

Test(long_files, a_failed_write_is_told_whichever_thread_meets_it) {
    sh_ok("head -n 300000 <(yes bf800000) >in");
    for (int kibibytes = 100; kibibytes < 600; kibibytes += 100)
        assert_fails(sh("ulimit -f %d; " DECODE "in >out", kibibytes), 2, "File too large");
}

Test(long_files, a_failed_write_ends_it_while_the_input_is_idle) {
    sh_ok("head -n 6000 <(yes bf800000) >in; mkfifo pipe");
    assert_fails(sh("exec 3<>pipe; cat in >&3; timeout 20 " DECODE "pipe >/dev/full"), 2,
                 "No space left");
}

Test(long_files, a_typed_line_gets_its_answer_before_the_next) {
    cr_expect_str_eq(sh_ok("coproc " DECODE "; for i in 1 2; do echo bf80000$i >&${COPROC[1]}; "
                           "read -t 20 -u ${COPROC[0]} line && echo $line; done"),
                     "s_nop 1\ns_nop 2\n");
}
