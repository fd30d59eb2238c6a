/* Messages that must name the true cause. */
#include "object/objects.h"
#include "support/standin.h"

#define RUN "cop patch --target gfx1100 --backend model --run "

Test(advice, a_body_without_results_is_pointed_out) {
    assert_fails(sh(RUN "--insn ''"), 0, "the body is empty");
    assert_fails(sh("echo '; later' | cop patch --target gfx1100 --body - -o p.co"), 0,
                 "the body is empty");
    assert_fails(sh(RUN "--insn 'v_mov_b32 v3, v4' -o p.co"), 0,
                 "writes none of the result registers (v10 to v25)");
    assert_fails(sh("cop run p.co"), 0, "writes none of the result registers");
    cr_assert_str_empty(sh(RUN "--insn 'v_mov_b32 v25, v4'").err);
    cr_assert_str_empty(sh(RUN "--insn 'ds_store_b32 v1, v4' --lds-fill zero --lds-dump").err);
}

Test(advice, a_compiled_kernel_is_not_taken_for_a_body) {
    need_llvm();
    write_text("k.cl",
               "kernel void k(global int *a, global int *b, global int *c, int n) { *c = n; }");
    sh_ok("clang-22 -target amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -O2 k.cl -o k.co");
    const struct outcome outcome = sh("cop run k.co --backend model");
    assert_fails(outcome, 3, "the kernel takes 4 arguments");
    assert_lacks(outcome.err, "v2");
    assert_fails(sh("cop run k.co --group 1024"), 2, "by .max_flat_workgroup_size in its metadata");
    assert_fails(sh(RUN "--insn 'v_mov_b32 v255, 0' --group 1024"), 2, "with its registers");
    standin_use("gfx942");
    assert_fails(sh("cop run k.co --backend hsa"), 3, "build the object for that GPU");
    assert_lacks(sh("cop run k.co --backend hsa").err, "--target");
}

Test(advice, an_access_past_an_objects_lds_is_told_once_with_a_remedy_that_exists) {
    sh_ok("cop patch --target gfx1100 --insn 'ds_load_b32 v10, v1' -o p.co");
    const char *const told = sh("seq 600 | cop run p.co --backend model --rows -").err;
    assert_contains(told, "use --lds 9588 or more in 'cop patch', or a smaller --group");
    assert_lacks(told, "lane 287");
    assert_lacks(sh("seq 600 | cop run p.co --backend model --rows - --group 256").err, "reaches");
}

Test(hw_oracle, a_report_has_the_line_ends_that_python_reads) {
    standin_use("gfx1100");
    write_text("b.s", "v_mov_b32 v10, v4\r\n\r\nv_mov_b32 v11, v5\r\n");
    assert_contains(sh_ok("cop patch --body b.s --run --backend hsa --format hw-oracle"),
                    "\"body\": \"v_mov_b32 v10, v4\\n\\nv_mov_b32 v11, v5\\n\",");
}
