/* Reading and writing the code that a compiler made for a shipped library. */
#include "jobs.h"
#include "timing.h"

#define ENCODE "cop|encode|--target|" TARGET "|lines.s"
#define DECODE "cop|decode|--target|" TARGET "|bytes"

void time_codec(void) {
    shell("\"$BENCH\"/corpus.sh lines");
    const double encoding =
        time_process(ONE_CORE LLVM_MC "-filetype=obj|lines.s|-o|result", NULL, 3).seconds;
    print_row("cop encode, a million lines, one core", time_process(ONE_CORE ENCODE, "out", 9),
              "llvm-mc", encoding);
    print_row("the same, on all cores", time_process(ENCODE, "out", 9), "llvm-mc", encoding);
    shell("cmp words out");

    const double decoding =
        time_process(ONE_CORE LLVM_MC "--disassemble|bytes", "theirs", 3).seconds;
    print_row("cop decode, a million lines, one core", time_process(ONE_CORE DECODE, "out", 9),
              "llvm-mc", decoding);
    print_row("the same, on all cores", time_process(DECODE, "out", 9), "llvm-mc", decoding);
    shell("sed '/^\\t\\.text/d; s/^\\t//; s/ *$//' theirs | cmp - out");
}

void time_inspect(void) {
    const struct timing peer = time_process("sh|-c|llvm-objdump-22 --offloading library && "
                                            "llvm-readelf-22 --notes --symbols library.*amdhsa*",
                                            NULL, 1);
    print_row("cop inspect, a whole library",
              time_process("cop|inspect|--any-gpu|library", NULL, 5), "llvm-readelf", peer.seconds);
}
