/* Listing and linting the kernels of a shipped library, and linting ones of growing size. */
#include "jobs.h"
#include "timing.h"

#include <stdio.h>

void time_kernels(void) {
    shell("\"$BENCH\"/corpus.sh objects");
    const double peer = time_process("sh|-c|llvm-objdump-22 -d objects/*", NULL, 1).seconds;
    print_row("cop disassemble, a library's " TARGET " code",
              time_process("cop|disassemble|--target|" TARGET "|library", NULL, 5), "llvm-objdump",
              peer);
    print_row("cop lint, a library's " TARGET " code, one core",
              time_process(ONE_CORE "cop|lint|--target|" TARGET "|library", NULL, 3),
              "llvm-objdump", peer);
    print_row("the same, on all cores",
              time_process("cop|lint|--target|" TARGET "|library", NULL, 5), "llvm-objdump", peer);
}

void time_lint_growth(void) {
    for (unsigned instructions = 10000; instructions <= 1000000; instructions *= 10) {
        char line[256];
        snprintf(line, sizeof line,
                 LLVM_MC_IN_SHELL "--defsym INSTRUCTIONS=%u -filetype=obj \"$BENCH\"/long_kernel.s "
                                  "-o long.o && ld.lld-22 -shared long.o -o long.co",
                 instructions);
        shell(line);
        snprintf(line, sizeof line, "cop lint, one kernel of %u instructions", instructions);
        print_row(line, time_process("cop|lint|long.co", NULL, 5), "llvm-objdump",
                  time_process("llvm-objdump-22|-d|long.co", NULL, 1).seconds);
    }
}
