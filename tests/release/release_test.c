/* What release 1.0.0 shipped and wrote still works. */
#include "support/shell.h"

#define RELEASE "'" SOURCE_DIR "/tests/release/1.0.0'"

Test(release, its_commands_print_the_same) {
    sh_ok("(here=$PWD; cd " RELEASE " && bash commands.sh $here) | diff " RELEASE "/output.txt -");
}

Test(release, its_objects_and_records_open) {
    assert_contains(sh_ok("cop check " RELEASE "/records.jsonl --backend model"),
                    "5 passed, 0 failed");
    assert_contains(sh_ok("cop inspect --any-gpu " RELEASE "/gfx1100.co"), "0 faults");
    assert_contains(sh_ok("cop inspect --any-gpu " RELEASE "/gfx942-fill.co"), "0 faults");
}

Test(release, its_examples_build_against_this_library) {
#define PROGRAMS "'" BUILD_DIR "/tests/release'/released_"
    assert_contains(sh_ok(PROGRAMS "encode_and_patch gfx1100 'ds_store_b32 v1,v4'"),
                    "d8340000 00000401  ds_store_b32 v1, v4\nan ELF code object of ");
    assert_contains(sh_ok(PROGRAMS "run_probe"), "lane 1, v10: 40\nlane 1, v11: 42\n");
    cr_assert_str_eq(sh_ok(PROGRAMS "check_emulator " RELEASE "/records.jsonl"),
                     "2 passed, 0 failed, 3 skipped\n");
}
