/* What a compiled kernel finds beyond its two pointers. */
#include "support/shell.h"

static void compile(const char *source, unsigned version) {
    need_tool("clang-22");
    need_tool("ld.lld-22");
    write_text("k.cl", source);
    sh_ok("clang-22 -target amdgcn-amd-amdhsa -mcpu=gfx1100 -mcode-object-version=%u -nogpulib -O2 "
          "k.cl -o k.co",
          version);
}

#define RUN "cop run k.co --backend model --row 7 --group 1 --outs 2 --format hex"

Test(arguments, one_that_is_not_passed_is_undefined) {
    compile("kernel void k(global int *a, global int *b, int n) { b[0] = a[0]; b[1] = n; }", 5);
    const struct outcome outcome = sh(RUN);
    cr_assert_str_eq(outcome.out, "00000007 ????????\n");
    assert_fails(outcome, 0, "beyond the two arguments");
}

Test(arguments, one_that_is_not_passed_cannot_be_an_address) {
    compile("kernel void k(global int *a, global int *b, global int *c) { b[0] = *c; }", 5);
    assert_fails(sh(RUN), 3, "an argument that the kernel is not given");
}

/* The first is the grid's offset up to version 4, and then the number of workgroups. */
Test(arguments, hidden_ones_follow_the_objects_version) {
    for (unsigned version = 4; version <= 5; version++) {
        compile("kernel void k(global int *a, global int *b) { b[0] = a[0]; "
                "b[1] = *(constant int *)__builtin_amdgcn_implicitarg_ptr(); }",
                version);
        cr_assert_str_eq(sh(RUN).out, version == 4 ? "00000007 00000000\n" : "00000007 00000001\n");
    }
}

/* Before gfx90a and gfx11 they arrive in v1 and v2. 256 rows take the model's tape too. */
Test(arguments, a_launch_of_one_dimension_has_zero_for_the_other_ids) {
    need_tool("clang-22");
    need_tool("ld.lld-22");
    write_text(
        "k.cl",
        "kernel void k(global int *a, global int *b) { int x = __builtin_amdgcn_workitem_id_x(); "
        "b[16 * x] = x + __builtin_amdgcn_workitem_id_y() + __builtin_amdgcn_workitem_id_z(); }");
    sh_ok("clang-22 -target amdgcn-amd-amdhsa -mcpu=gfx906 -nogpulib -O2 k.cl -o k.co");
#define LAST_ROW " | cop run k.co --backend model --rows - --outs 1 --format hex | tail -1"
    cr_assert_str_eq(sh_ok("seq 3" LAST_ROW), "00000002\n");
    cr_assert_str_eq(sh_ok("seq 256" LAST_ROW), "000000ff\n");
}

/* From gfx12, clang reads it from ttmp8. Without VOPD, 256 rows would suit a tape but for that. */
Test(arguments, a_wave_knows_its_index) {
    need_tool("clang-22");
    need_tool("ld.lld-22");
    write_text("k.cl", "int wave_id(void) __asm(\"llvm.amdgcn.wave.id\"); "
                       "kernel void k(global int *a, global int *b) { b[16 * "
                       "__builtin_amdgcn_workitem_id_x()] = wave_id(); }");
    for (unsigned target = 1200; target <= 1250; target += 50) {
        sh_ok("clang-22 -target amdgcn-amd-amdhsa -mcpu=gfx%u -nogpulib -O2 -mllvm "
              "-amdgpu-enable-vopd=0 k.cl -o k.co",
              target);
        cr_expect_str_eq(sh_ok("seq 40" LAST_ROW), "00000001\n");
        cr_expect_str_eq(sh_ok("seq 256" LAST_ROW), "00000007\n");
    }
}
