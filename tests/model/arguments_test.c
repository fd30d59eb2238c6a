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
