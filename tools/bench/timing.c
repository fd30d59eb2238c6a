#include "timing.h"

#include "base/clock.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_ROUNDS = 512, MOST_WORDS = 32, MOST_CONTENDERS = 4 };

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
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output ? output : "/dev/null",
                                     O_WRONLY | O_CREAT, 0644);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    for (int round = 0; round < rounds; round++) {
        pid_t child;
        int status = -1;
        /* Freeing the last round's files is no part of this one. */
        if (output)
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

void time_in_turn(struct contender *contenders, size_t count, int turns) {
    double samples[MOST_CONTENDERS][MOST_ROUNDS];
    for (int turn = 0; turn < turns; turn++) {
        for (size_t i = 0; i < count; i++) {
            struct contender *const one = &contenders[i];
            one->timing = time_process(one->words, one->output, one->rounds);
            samples[i][turn] = one->timing.seconds;
        }
    }
    for (size_t i = 0; i < count; i++)
        contenders[i].timing.seconds = median(samples[i], turns);
}

void shell(const char *line) {
    /* NOLINTNEXTLINE(bugprone-command-processor): running a shell is the point. */
    require(system(line) == 0, line);
}

void print_heading(void) {
    printf("%-46s %11s  %-16s %11s %9s %12s\n", "job", "cop", "peer", "its time", "faster",
           "peak memory");
}

static void print_time(double seconds) {
    if (seconds < 1e-3)
        printf(" %8.2f us", seconds * 1e6);
    else if (seconds < 10)
        printf(" %8.2f ms", seconds * 1e3);
    else
        printf(" %8.2f s ", seconds);
}

void print_row(const char *job, struct timing cop, const char *peer, double peer_seconds) {
    const double ratio = peer_seconds / cop.seconds;
    printf("%-46s", job);
    print_time(cop.seconds);
    printf("  %-16s", peer);
    print_time(peer_seconds);
    printf(" %8.*fx", ratio < 10 ? 2 : 0, ratio);
    if (cop.mebibytes > 0)
        printf(" %8.1f MiB", cop.mebibytes);
    putchar('\n');
    fflush(stdout);
}
