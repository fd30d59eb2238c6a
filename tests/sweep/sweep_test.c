#include "support/standin.h"

#include <unistd.h>

#define SWEEP "cop sweep --backend model "
#define MOVES SWEEP "--target gfx1100 --insn 'v_mov_b32 v10, @P@' "
#define VARS " | grep -o '\"vars\":{[^}]*}' | cut -c9- | tr -d '\"}' | paste -sd' '"

Test(sweep, the_last_variable_runs_fastest) {
    cr_assert_str_eq(sh_ok(MOVES "--lds @L@ --set L=64,128 --set P=1..2" VARS),
                     "L:64,P:1 L:64,P:2 L:128,P:1 L:128,P:2\n");
    const char *const last = sh_ok(MOVES "--lds @L@ --set L=64,128 --set P=1..2 | tail -1");
    assert_contains(last, "\"lds\":128,");
    assert_contains(last, "\"body\":\"v_mov_b32 v10, 2\",\"out\":[[2],[2],");
}

Test(sweep, a_pattern_follows_each_target) {
    const char *const sweep =
        SWEEP "--target @T@ --insn '@OP@ v10, v1' --set 'OP=ds_*_u8' --set T=gfx942,gfx1100";
    cr_assert_str_eq(sh_ok("%s" VARS, sweep), "OP:ds_read_u8,T:gfx942 OP:ds_load_u8,T:gfx1100\n");
    cr_assert_str_eq(sh_ok("%s --dry-run", sweep), "2\n");
    cr_assert_str_eq(sh_ok("%s --shard 2/2" VARS, sweep), "OP:ds_load_u8,T:gfx1100\n");
}

Test(sweep, values_come_from_files) {
    write_text("list", "P\r\n5\r\n6");
    cr_assert_str_eq(
        sh_ok("{ " MOVES "--set P=@list; " MOVES "--set P=list; " MOVES "--set P=- <list; }" VARS),
        "P:5 P:6 P:5 P:6 P:5 P:6\n");
    assert_fails(sh(MOVES "--set P=lost.txt"), 2, "cannot read lost.txt");
}

Test(sweep, errors_become_records_that_replay) {
    write_text("list", "s_nop 0\nnonsense\nx: s_branch x\nds_add_u64 v1, v[4:5] offset:4\n");
    assert_fails(
        sh(SWEEP
           "--target gfx1100 --insn @I@ --wave @W@ --set W=32,48 --set I=@list --timeout 0.1 -o s"),
        1, "7 of 8 records have an error");
    cr_assert_str_eq(sh_ok("grep -o '\"kind\":\"[a-z]*' s | cut -c9- | uniq | paste -sd' '"),
                     "refused timeout fault refused\n");
    assert_contains(sh_ok("cop check s --backend model --timeout 0.1"), "8 passed, 0 failed");
}

Test(sweep, an_unknown_target_is_not_recorded_as_the_default) {
    const char *const out = sh(SWEEP "--insn ds_nop --target @T@ --set T=gfx1").out;
    assert_contains(out, "{\"name\":\"target\",\"value\":\"gfx1\"}");
    assert_lacks(out, "\"target\":");
}

Test(sweep, mistakes_are_refused_before_any_file_is_made) {
    static const char *const cases[][2] = {
        {"", "@P@ has no values"},
        {"--set P", "NAME=VALUES"},
        {"--set P=1 --set P=2", "set twice"},
        {"--set P=1 --set Q=2", "never used"},
        {"--set P=1 --lds 9999999", "more than gfx1100 has"},
        {"--set P=1 --shard 0/2", "from 1"},
        {"--set P=1 --shard 3/2", "from 1"},
        {"--set P=1 --jobs 0", "--jobs"},
        {"--set P=1 --device 0,0", "each GPU once"},
        {"--set P=1 --seed 1", "--random-rows"},
        {"--set P=- --rows -", "only once"},
        {"--set P=1 --resume --force", "one of them"},
        {"--set P=0..9999999 --lds @L@ --set L=0..9999999", "limit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(sh(MOVES "-o s %s", cases[i][0]), 2, cases[i][1]);
    cr_assert(!file_exists("s"));
}

Test(sweep, threads_and_shards_give_the_same_bytes) {
    sh_ok("s() { " MOVES
          "--set P=0..2000 \"$@\"; }; set -e; s --jobs 1 -o one; s --jobs 7 | cmp - one; "
          "for k in 1 2 3; do s --shard $k/3; done | cmp - one; [ $(wc -l < one) = 2001 ]");
    cr_assert_str_eq(sh_ok(MOVES "--set P=1 --shard 2/2"), "");
}

Test(sweep, a_seed_decides_the_rows) {
    const char *const sweep = MOVES "--set P=1 --random-rows 8 --seed";
    cr_assert_str_eq(sh_ok("%s 1", sweep), sh_ok("%s 1", sweep));
    cr_assert_str_neq(strstr(sh_ok("%s 1", sweep), "\"rows\""),
                      strstr(sh_ok("%s 2", sweep), "\"rows\""));
}

Test(sweep, emitted_objects_run) {
    assert_fails(sh(MOVES "--set P=7,oops,9 --emit d"), 1, "1 of 3");
    cr_assert_str_eq(sh_ok("ls d"), "00000000.co\n00000002.co\nindex.jsonl\n");
    assert_contains(sh_ok("tail -1 d/index.jsonl"), "{\"P\":9},\"file\":\"00000002.co\"");
    assert_contains(sh_ok("cop run d/00000002.co --backend model --format hex"), "00000009\n");
    assert_fails(sh(MOVES "--set P=1 --emit d"), 2, "exists already");
}

Test(sweep, gpus_share_the_work_in_batches) {
    standin_use("gfx1100,gfx1100,gfx90a");
    standin_trap(0x12345678, "fault");
    const char *const sweep = "cop sweep --backend hsa --insn 'v_mov_b32 v10, @P@' --set";
    sh_ok("%s P=1..1024 --device 0,1 -o s && cop check s --backend model", sweep);
    cr_assert_eq(standin_count("load"), 4);
    cr_assert_eq(standin_count("start"), 2);
    assert_fails(sh("%s P=100,0x12345678,200 -o faulty", sweep), 1, "1 of 3");
    assert_contains(sh_ok("sed -n 2p faulty"), "\"kind\":\"fault\"");
    assert_fails(sh("%s P=1 --device 1,2", sweep), 3, "gfx90a");
    assert_fails(sh(MOVES "--set P=1..1024 -o s --resume"), 2, "another sweep");
}

Test(sweep, a_terminal_gets_a_progress_bar) {
    need_tool("script");
    const char *const out = sh_ok("script -qec \"" MOVES "--set P=1..100 -o s\" /dev/null");
    assert_contains(out, "/s  0:");
    assert_contains(out, " left");
    cr_assert_str_eq(sh(MOVES "--set P=1..100 -o t").err, "");
}

Test(sweep, results_never_replace_what_is_emitted) {
    static const char *const names[] = {"./d/index.jsonl", "d/index-2-of-2.jsonl", "d/00000000.co"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_fails(sh("rm -rf d; " MOVES "--set P=1 --emit d/ -o %s --force", names[i]), 2,
                     "a name that --emit writes");
    sh_ok(MOVES "--set P=1 --emit d -o d/results.jsonl && " MOVES
                "--set P=1 --emit e -o index.jsonl");
}

Test(sweep, random_rows_fit_swept_inputs) {
    const char *const sweep = MOVES "--set P=v8 --random-rows 2 --inputs %s | grep -o '\"rows.*'";
    cr_assert_str_eq(sh_ok(sweep, "@I@ --set 'I=v[4:9],v[8:9]'"),
                     format_text("%s%s", sh_ok(sweep, "'v[4:9]'"), sh_ok(sweep, "'v[8:9]'")));
}

Test(sweep, an_index_has_the_edge_rows) {
    sh_ok(MOVES "--set P=v4 --edge-rows --emit d");
    assert_contains(read_file("d/index.jsonl", NULL), "[4294967295,0,0,0]");
}

Test(sweep, a_folder_holds_the_objects_of_one_sweep) {
    sh_ok(MOVES "--set P=1..4 --emit d && touch d/mine.co && cp -r d before");
    assert_fails(sh(MOVES "--set P=5,6 --emit d --shard 1/2"), 2, "another sweep");
    sh_ok("diff -r d before && for k in 1 2; do " MOVES
          "--set P=5,6 --emit d --shard $k/2 --force || exit; done");
    cr_assert_str_eq(sh_ok("ls d"),
                     "00000000.co\n00000001.co\nindex-1-of-2.jsonl\nindex-2-of-2.jsonl\nmine.co\n");
    assert_fails(sh("echo x > s; " MOVES "--set P=1 --emit e -o s"), 2, "exists already");
    cr_assert(!file_exists("e"));
}

Test(sweep, its_inputs_are_never_overwritten) {
    write_text("s", "s_nop 0\n");
    assert_fails(sh(SWEEP "--body s -o ./s --force"), 2, "would overwrite s");
    assert_fails(sh(MOVES "--set P=@s -o s --force"), 2, "would overwrite s");
    assert_fails(sh(MOVES "--set P=1 --lds-fill @F@ --set F=zero,s -o s --force"), 2,
                 "would overwrite s");
    cr_assert_str_eq(read_file("s", NULL), "s_nop 0\n");
}

Test(sweep, values_are_not_mistaken_for_files_or_headers) {
    write_text("keep", "v4\n1\n2\n");
    cr_assert_str_eq(sh_ok(MOVES "--set P=1 --denorm32 @D@ --set D=keep --dry-run"), "1\n");
    const struct outcome outcome = sh(MOVES "--set P=keep --dry-run");
    cr_assert_str_eq(outcome.out, "3\n");
    assert_contains(outcome.err, "from the file keep");
    write_text("modes", "flush\n1\n2\n");
    cr_assert_str_eq(sh_ok(MOVES "--set P=1 --denorm32 @D@ --set D=@modes --dry-run"), "3\n");
}

Test(sweep, a_skipped_title_and_header_are_told_by_their_lines) {
    write_text("p.csv", "\nOffsets to try\n\nbytes\n1\n2\n");
    const struct outcome outcome = sh(MOVES "--set P=@p.csv --dry-run");
    cr_assert_str_eq(outcome.out, "2\n");
    assert_contains(outcome.err, "p.csv:2 is taken for a title");
    assert_contains(outcome.err, "p.csv:4 is taken for a header");
}

Test(sweep, a_signal_stops_a_batch_between_probes_and_keeps_the_finished) {
    standin_use("gfx1100");
    standin_trap(0x12345678, "hang");
    /* Each hang costs a worker. The third has the second hang, so the first probes are done. */
    sh_ok(
        "(cop sweep --backend hsa --target gfx1100 --insn 'v_mov_b32 v10, @P@ ; @N@' --timeout 0.5 "
        "--set N=1..100 --set P=1,0x12345678 -o s & echo $! > pid; wait $!; echo $? > status) &> "
        "log &");
    while (standin_count("start") < 3 && !file_exists("status"))
        usleep(10000);
    cr_assert_str_eq(sh_ok("kill $(cat pid); until [ -s status ]; do sleep 0.01; done; cat status"),
                     "143\n");
    cr_assert_lt(standin_count("start"), 50);
    assert_contains(sh_ok("head -1 s"), "\"vars\":{\"N\":1,\"P\":1}");
}

Test(sweep, a_runtime_that_fails_each_launch_gives_status_3) {
    standin_use("gfx1100");
    standin_fail("hipStreamQuery", "719");
    assert_fails(sh("cop sweep --backend hip --insn 'v_mov_b32 v10, @P@' --set P=1,2"), 3,
                 "fails every probe");
}

Test(sweep, gpus_share_the_memory_budget) {
    const char *const sweep = "cop sweep --backend hsa --insn 'v_mov_b32 v10, @P@' --set P=1..96 "
                              "--lds 65536 --lds-dump -o /dev/null --device";
    standin_use("gfx1100");
    sh_ok("%s 0", sweep);
    const size_t loads_alone = standin_count("load");
    standin_use("gfx1100,gfx1100,gfx1100,gfx1100");
    sh_ok("%s 0..3", sweep);
    cr_assert_gt(standin_count("load"), loads_alone);
}
