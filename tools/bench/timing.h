/* Timing functions and processes. A failure ends the benchmark. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include "base/util.h"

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

/* Runs a program `rounds` times, with standard output into a file. Words are parted by '|'. */
struct timing time_process(const char *words, const char *output, int rounds);

#endif
