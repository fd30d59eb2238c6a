/* What a sweep says at its end, and how it guards its folder. */
#include "support/standin.h"

#define EARLY_READ                                                                                 \
    "cop sweep --target gfx1100 --backend model --insn 'ds_load_b32 v@R@, v1' "                    \
    "--insn 'v_mov_b32 v10, v@R@; ds_nop' --set R=30..59 "
#define MOVES "cop sweep --target gfx1100 --insn 'v_mov_b32 v10, @A@' "

Test(sweep_summary, warnings_are_counted_and_the_first_of_each_kind_shown) {
    const struct outcome outcome = sh(EARLY_READ "--jobs 2 -o out");
    assert_fails(outcome, 0, "cop: 60 warnings in 30 records\n");
    assert_contains(outcome.err, "out:1: warning: line 2: ';' starts a comment");
    assert_contains(outcome.err, "(and 29 more like it)");
    assert_contains(outcome.err, "v30");
    assert_lacks(outcome.err, "v31");
    const struct outcome resumed = sh("head -7 out > part; " EARLY_READ "-o part --resume");
    assert_fails(resumed, 0, "60 warnings in 30 records");
    assert_lacks(resumed.err, "v37");
    cr_assert_str_empty(sh(MOVES "--set A=1 --backend model").err);
}

Test(sweep_summary, the_gpu_is_named) {
    standin_use("gfx1100");
    assert_fails(sh(MOVES "--set A=1..3 --backend hsa -o out"), 0,
                 "out has 3 records; 3 ran on Stand-in 0 (gfx1100), through hsa");
}

Test(sweep_summary, a_broken_runtime_is_told_from_bad_probes) {
    standin_use("gfx1100");
    standin_trap(0x12345678, "fault");
    assert_fails(sh(MOVES "--set A=0x12345678 --backend hip"), 1, "1 of 1 record has an error");
    standin_fail("hipModuleLoadData", "209");
    const struct outcome outcome = sh(MOVES "--set A=1..3 --backend hip");
    assert_fails(outcome, 3, "hip fails every probe on Stand-in 0");
    cr_assert_str_empty(outcome.out);
}

Test(sweep_summary, a_folder_that_is_being_written_is_not_emptied) {
    const struct outcome outcome =
        sh(MOVES
           "--set A=0..99999999 --emit d --jobs 1 & "
           "until [ -s d/index.jsonl ] || ! kill -0 $!; do sleep 0.01; done; kill -STOP $!; " MOVES
           "--set A=5 --emit d --force; status=$?; kill -KILL $!; ls d/00000000.co; exit $status");
    assert_fails(outcome, 2, "another sweep is writing d");
    cr_assert_str_eq(outcome.out, "d/00000000.co\n");
    sh_ok(MOVES "--set A=5 --emit d --force");
}
