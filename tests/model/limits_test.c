/* What following races costs must stay within the stated limits. */
#include "limits/sanitized.h"
#include "support/shell.h"

#include <sys/resource.h>

#define RACING_LOOP                                                                                \
    "--target gfx1100 --backend model --insn 'v_and_b32 v3, 0x1f0, v1' --insn 'top:' "             \
    "--insn 'ds_store_b128 v3, v[4:7]' --insn 's_branch top' "

/* A step stands for a microsecond, in which no host follows the races of 32 stores of 16 bytes. */
Test(model_limits, following_races_counts_towards_the_timeout) {
    assert_fails(sh("seq 1024 | cop patch --target gfx1100 --backend model --timeout 0.25 --run "
                    "--rows - --insn 'v_and_b32 v3, 0x1f0, v1' --insn 's_mov_b32 s8, 200' "
                    "--insn 'top:' --insn 'ds_store_b128 v3, v[4:7]' --insn 's_sub_u32 s8, s8, 1' "
                    "--insn 's_cbranch_scc0 top'"),
                 3, "timeout");
}

Test(model_limits, a_signal_stops_a_sweep_within_a_probe) {
    const struct outcome stopped =
        sh(": >s; timeout --foreground --preserve-status -k 20 -s TERM 0.5 cop sweep " RACING_LOOP
           "--insn 's_nop @N@' --set N=0..3 --random-rows 1024 --timeout 600 -o s");
    cr_expect_eq(stopped.status, 128 + 15, "%s", stopped.err);
    cr_expect_str_empty(read_file("s", NULL));
}

Test(model_limits, a_sweep_that_follows_races_in_all_of_lds_keeps_to_its_memory) {
    struct rusage usage;
    sh_ok("cop sweep --target gfx950 --backend model --lds 163840 --lds-fill zero --jobs 16 "
          "--random-rows 512 --insn 'ds_write_b32 v1, v4 offset:@N@' --set N=1..16 >s");
    cr_assert_eq(getrusage(RUSAGE_CHILDREN, &usage), 0);
    cr_expect(IS_SANITIZED || usage.ru_maxrss < 64L * 1024, "%ld KiB", usage.ru_maxrss);
}
