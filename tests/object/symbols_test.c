#include "object/objects.h"

Test(inspect, an_unresolved_symbol_is_a_fault) {
    need_llvm();
    need_tool("llc-22");
    write_text("k.ll", "declare float @helper(float)\n"
                       "define amdgpu_kernel void @k(ptr addrspace(1) %out) {\n"
                       "  %v = call float @helper(float 1.0)\n"
                       "  store float %v, ptr addrspace(1) %out\n  ret void\n}\n");
    write_text("helper.ll", "define float @helper(float %x) {\n  ret float %x\n}\n");
    sh_ok("for f in k helper; do llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj "
          "$f.ll; "
          "done; ld.lld-22 -shared k.o -o alone.co && ld.lld-22 -shared k.o helper.o -o whole.co");
    const struct outcome outcome = sh(INSPECT " alone.co --format json");
    cr_assert_eq(outcome.status, 1);
    assert_contains(outcome.out,
                    "\"unresolved-symbol\",\"message\":\"'helper' is used but not defined");
    assert_contains(outcome.out, "device libraries");
    assert_lacks(sh(INSPECT " whole.co --format json").out, "unresolved");
}

/* rocSPARSE's objects have such symbols, and load. */
Test(inspect, an_undefined_symbol_that_nothing_uses_is_no_fault) {
    need_llvm();
    need_tool("llc-22");
    need_tool("llvm-readelf-22");
    write_text("k.ll", "module asm \".globl sdata\"\n"
                       "define amdgpu_kernel void @k() {\n  ret void\n}\n");
    sh_ok("llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj k.ll && "
          "ld.lld-22 -shared k.o -o k.co");
    assert_contains(sh_ok("llvm-readelf-22 --dyn-syms k.co"), "UND sdata");
    assert_contains(sh_ok(INSPECT " k.co"), "0 faults");
}
