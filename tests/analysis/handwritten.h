/* Kernels that are written by hand, and assembled by LLVM. */
#ifndef TESTS_ANALYSIS_HANDWRITTEN_H
#define TESTS_ANALYSIS_HANDWRITTEN_H

#include "support/shell.h"

struct source {
    const char *target;
    const char *code;       /* with " / " between lines */
    const char *directives; /* of the descriptor, likewise */
    const char *after;      /* further code, behind the kernel */
};

/* Writes k.co. */
static inline void assemble(struct source source) {
    const char *const directives = source.directives ? source.directives : "";
    const bool is_unified = strstr("gfx90a gfx942 gfx950", source.target);
    need_tool("llvm-mc-22");
    need_tool("ld.lld-22");
    write_text("k.s",
               format_text(".text / .globl k / .p2align 8 / .type k,@function / k: %s / "
                           ".size k, .-k / %s / .rodata / .p2align 6 / .amdhsa_kernel k / "
                           "%s / %s / %s / %s / .end_amdhsa_kernel\n",
                           source.code, source.after ? source.after : "", directives,
                           strstr(directives, "vgpr") ? "" : ".amdhsa_next_free_vgpr 32",
                           strstr(directives, "free_sgpr") ? "" : ".amdhsa_next_free_sgpr 32",
                           is_unified ? ".amdhsa_accum_offset 16" : ""));
    sh_ok("sed 's| / |\\n|g' k.s | llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=%s %s -filetype=obj "
          "-o k.o && ld.lld-22 -shared k.o -o k.co",
          source.target, strstr(directives, "size32 0") ? "-mattr=+wavefrontsize64" : "");
}

#endif
