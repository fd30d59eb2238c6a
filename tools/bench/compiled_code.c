/* Reading and writing the code that a compiler made for a shipped library. */
#include "jobs.h"
#include "timing.h"

#define ENCODE "cop|encode|--target|" TARGET "|lines.s"
#define DECODE "cop|decode|--target|" TARGET "|bytes"

static void time_direction(const char *job, const char *peer_words, const char *one_core_words,
                           const char *words) {
    struct contender all[] = {
        {peer_words, "theirs", 1}, {one_core_words, "out", 3}, {words, "out", 3}};
    time_in_turn(all, COUNT_OF(all), 3);
    print_row(job, all[1].timing, "llvm-mc", all[0].timing.seconds);
    print_row("the same, on all cores", all[2].timing, "llvm-mc", all[0].timing.seconds);
}

void time_codec(void) {
    shell("\"$BENCH\"/corpus.sh lines");
    time_direction("cop encode, a million lines, one core",
                   ONE_CORE LLVM_MC "-filetype=obj|lines.s|-o|result", ONE_CORE ENCODE, ENCODE);
    shell("cmp words out");
    time_direction("cop decode, a million lines, one core", ONE_CORE LLVM_MC "--disassemble|bytes",
                   ONE_CORE DECODE, DECODE);
    shell("sed '/^\\t\\.text/d; s/^\\t//; s/ *$//' theirs | cmp - out");
}

void time_inspect(void) {
    const struct timing peer = time_process("sh|-c|llvm-objdump-22 --offloading library && "
                                            "llvm-readelf-22 --notes --symbols library.*amdhsa*",
                                            NULL, 1);
    print_row("cop inspect, a whole library",
              time_process("cop|inspect|--any-gpu|library", NULL, 5), "llvm-readelf", peer.seconds);
}
