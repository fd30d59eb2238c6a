#include "timing.h"

#include "base/clock.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_ROUNDS = 512, MOST_WORDS = 32 };

_Noreturn void give_up(const char *what) {
    fprintf(stderr, "the benchmark failed at: %s\n", what);
    exit(EXIT_FAILURE);
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *samples, int count) {
    qsort(samples, (size_t)count, sizeof *samples, compare);
    return samples[count / 2];
}

struct timing time_function(void (*call)(void *), void *context, int rounds, int calls) {
    double samples[MOST_ROUNDS];
    for (int round = 0; round < rounds; round++) {
        const double start = seconds_now();
        for (int i = 0; i < calls; i++)
            call(context);
        samples[round] = (seconds_now() - start) / calls;
    }
    return (struct timing){median(samples, rounds), 0};
}

struct timing time_process(const char *words, const char *output, int rounds) {
    char line[2048];
    char *arguments[MOST_WORDS] = {0};
    double samples[MOST_ROUNDS];
    posix_spawn_file_actions_t actions;
    struct rusage usage = {0};
    snprintf(line, sizeof line, "%s", words);
    char *rest = line;
    for (size_t i = 0; rest; i++)
        arguments[i] = strsep(&rest, "|");
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output, O_WRONLY | O_CREAT, 0644);
    for (int round = 0; round < rounds; round++) {
        pid_t child;
        int status = -1;
        /* Freeing the last round's files is no part of this one. */
        unlink(output);
        unlink("result");
        const double start = seconds_now();
        require(posix_spawnp(&child, line, &actions, NULL, arguments, environ) == 0 &&
                    wait4(child, &status, 0, &usage) == child && status == 0,
                words);
        samples[round] = seconds_now() - start;
    }
    posix_spawn_file_actions_destroy(&actions);
    return (struct timing){median(samples, rounds), (double)usage.ru_maxrss / 1024};
}
