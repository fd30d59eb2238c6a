/* Sweeps that are stopped, and continued. */
#include "record/results_file.h"
#include "support/shell.h"

#include <fcntl.h>
#include <unistd.h>

#define MOVES "cop sweep --backend model --target gfx1100 --insn 'v_mov_b32 v10, @P@' "
#define ENDLESS MOVES "--set P=0..999999999 "

Test(sweep_resume, every_cut_keeps_exactly_the_whole_lines) {
    char own_tag[TAG_SIZE] = "";
    const struct record_series series = {own_tag, 0, 3};
    struct results_file file;
    cop_message error;
    size_t size;
    const char *const whole = sh_ok(MOVES "--set P=1..3 --random-rows 1");
    const char *const tag = strstr(whole, ",\"sweep\"");
    memcpy(own_tag, tag, strstr(tag, ":0,") + 1 - tag);
    for (size_t cut = 0, lines = 0, line_end = 0; cut <= strlen(whole); cut++) {
        write_bytes("s", whole, cut);
        cr_assert(results_open(&file, "s", PRESENT_RESUME, series, &error), "at %zu", cut);
        cr_assert(results_close(&file, &error));
        read_file("s", &size);
        cr_assert(size == line_end && file.records == lines, "at %zu", cut);
        lines += whole[cut] == '\n';
        line_end = whole[cut] == '\n' ? cut + 1 : line_end;
    }
}

Test(sweep_resume, gives_the_bytes_and_status_of_an_unbroken_run) {
    const char *const sweep = MOVES "--set P=oops,1..300 --shard 1/2";
    cr_assert_eq(sh("%s -o whole", sweep).status, 1);
    static const char *const starts[] = {"rm -f s",
                                         "head -c 5 whole >s",
                                         "head -n 7 whole >s",
                                         "head -c -1 whole >s",
                                         "cp whole s",
                                         "head -c 3000 whole >s; truncate -s 8192 s"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        assert_fails(sh("%s; %s -o s --resume", starts[i], sweep), 1, "1 of 151");
        sh_ok("cmp s whole");
    }
}

Test(sweep_resume, another_sweeps_file_is_left_untouched) {
    static const char *const others[] = {"P=1..9",
                                         "P=0..8 --lds 8",
                                         "P=0..8 --insn s_nop",
                                         "P=0..8 --random-rows 2 --seed 1",
                                         "P=0..8 --random-rows 3",
                                         "P=0..8 --shard 2/2",
                                         "P=0..8 --shard 1/2",
                                         "P=0..8 --outs 2",
                                         "P=0..8 --target gfx1101",
                                         "P=0..8 --lds-fill zero"};
    sh_ok(MOVES "--random-rows 2 --set P=0..8 | head -c -9 | tee s > copy");
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_fails(sh(MOVES "--random-rows 2 -o s --resume --set %s", others[i]), 2,
                     "another sweep");
    assert_fails(sh(MOVES "--random-rows 2 --set P=0..8 -o s"), 2, "--resume");
    sh_ok("cmp s copy");
    assert_fails(sh("printf 'my notes' > s; " MOVES "--set P=1 -o s --resume"), 2, "another sweep");
    sh_ok(MOVES "--set P=1 -o s --force && cop check s --backend model");
}

Test(sweep_resume, a_file_that_is_being_written_is_refused) {
    write_text("s", "");
    const int descriptor = open("s", O_WRONLY | O_CLOEXEC);
    cr_assert(descriptor >= 0 && lockf(descriptor, F_TLOCK, 0) == 0);
    assert_fails(sh(MOVES "--set P=1 -o s --resume"), 2, "another sweep is writing");
    close(descriptor);
}

Test(sweep_stop, ctrl_c_leaves_whole_records) {
    assert_fails(
        sh("set -m; " ENDLESS
           "-o s & until [ -s s ] || ! kill -0 $!; do sleep 0.01; done; kill -INT $!; wait $!"),
        130, "add --resume");
    cr_assert_str_eq(sh_ok("tail -c 3 s"), "]}\n");
}

Test(sweep_stop, a_full_disk_leaves_whole_records) {
    assert_fails(sh("ulimit -f 20; " MOVES "--set P=1..500 -o s"), 2, "--resume");
    cr_assert_str_eq(sh_ok("tail -c 3 s"), "]}\n");
    sh_ok(MOVES "--set P=1..500 -o s --resume && " MOVES "--set P=1..500 | cmp - s");
    assert_fails(sh(ENDLESS "> /dev/full"), 2, "No space left");
}

Test(sweep_stop, a_closed_pipe_ends_it_quietly) {
    const struct outcome outcome = sh(ENDLESS "| head -1 | wc -l");
    cr_assert_eq(outcome.status, 0);
    cr_assert_str_eq(outcome.err, "");
    cr_assert_str_eq(outcome.out, "1\n");
}
