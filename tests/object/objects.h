/* Making and reading objects with LLVM's tools, for the tests in this folder. */
#ifndef TESTS_OBJECT_OBJECTS_H
#define TESTS_OBJECT_OBJECTS_H

#include "support/shell.h"

#include <stdlib.h>

#define HIP_CC "clang-22 -x hip -nogpuinc -nogpulib -O2 -I '" SOURCE_DIR "/include'"
#define KERNELS "'" SOURCE_DIR "/tests/object/kernels.hip'"
#define INSPECT "cop inspect --any-gpu"

static inline void need_llvm(void) {
    need_tool("clang-22");
    need_tool("ld.lld-22");
    need_tool("llvm-readelf-22");
    need_tool("clang-offload-bundler-22");
    need_tool("jq");
}

static inline void compile(const char *target, unsigned version, const char *name) {
    need_llvm();
    sh_ok(HIP_CC " --offload-device-only --no-gpu-bundle-output --offload-arch=%s "
                 "-mcode-object-version=%u " KERNELS " -o %s",
          target, version, name);
}

/* Writes k.co: one kernel in assembly, after a sed script has changed its source. */
static inline void assemble(const char *target, const char *script) {
    need_llvm();
    write_text("edit.sed", script);
    sh_ok("sed -f edit.sed '" SOURCE_DIR
          "/tests/object/kernel.s' | sed s/TARGET/%s/ | llvm-mc-22 -triple "
          "amdgcn-amd-amdhsa -mcpu=%s -filetype=obj -o k.o && ld.lld-22 -shared k.o -o k.co",
          target, target);
}

/* A kernel's number as llvm-readelf reads it, or -1. A kernel's keys are indented by four. */
static inline long metadata_of(const char *file, const char *kernel, const char *key) {
    const char *const value = sh_ok(
        "llvm-readelf-22 --notes %s | awk '/^  - /{n++; sub(/-/, \" \")} /^    [.]/{v[n,$1]=$2; "
        "if ($1==\".name:\" && $2==\"%s\") k=n} END{printf \"%%s\", v[k,\"%s:\"]}'",
        file, kernel, key);
    return *value ? strtol(value, NULL, 10) : -1;
}

/* A descriptor's field as llvm-objdump reads it. */
static inline long descriptor_of(const char *file, const char *kernel, const char *field) {
    return strtol(sh_ok("llvm-objdump-22 -D --disassemble-symbols=%s.kd %s | grep -w .amdhsa_%s | "
                        "awk '{print $2}'",
                        kernel, file, field),
                  NULL, 10);
}

#endif
