/* Timing functions and processes. A failure ends the benchmark. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include "base/util.h"

/* Debian's comgr and ROCm libraries are older than gfx1100. */
#define TARGET "gfx1030"
#define LLVM_MC "llvm-mc-22|-triple=amdgcn-amd-amdhsa|-mcpu=" TARGET "|"
#define LLVM_MC_IN_SHELL "llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=" TARGET " "
#define ONE_CORE "taskset|-c|0|"

struct timing {
    double seconds;   /* the median, of one call or process */
    double mebibytes; /* a process's peak */
};

_Noreturn void give_up(const char *what);

static inline void require(bool condition, const char *what) {
    if (!condition)
        give_up(what);
}

/* Times `rounds` batches of `calls` calls each. */
struct timing time_function(void (*call)(void *), void *context, int rounds, int calls);

/* Runs a program `rounds` times, with standard output into a file, or with NULL nowhere. Words
 * are parted by '|'. It removes that file and the file "result" before each round. */
struct timing time_process(const char *words, const char *output, int rounds);

struct contender {
    const char *words; /* this and the next two are as for time_process */
    const char *output;
    int rounds;
    struct timing timing;
};

/* Times up to four processes by turns, so that a change in the machine's speed meets them all. */
void time_in_turn(struct contender *contenders, size_t count, int turns);

/* Runs a line of the shell, which must succeed, to make an input or to check an output. */
void shell(const char *line);

void print_heading(void);
void print_row(const char *job, struct timing cop, const char *peer, double peer_seconds);

#endif
