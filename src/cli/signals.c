#include "cli/signals.h"

#include "base/util.h"

#include <signal.h>

atomic_int caught_signal;

static void catch_signal(int number) {
    caught_signal = number;
}

void catch_signals(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_handler = catch_signal,
                                     .sa_flags = (int)SA_RESETHAND | SA_RESTART};
    struct sigaction old;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (numbers[i] != SIGHUP || (!sigaction(SIGHUP, NULL, &old) && old.sa_handler != SIG_IGN))
            sigaction(numbers[i], &action, NULL); /* but nohup is obeyed */
    signal(SIGPIPE, SIG_IGN);
}

static volatile sig_atomic_t was_closed;

static void note_closed_pipe(int number) {
    (void)number;
    was_closed = true;
}

void outlive_closed_pipe(void) {
    const struct sigaction action = {.sa_handler = note_closed_pipe, .sa_flags = SA_RESTART};
    sigaction(SIGPIPE, &action, NULL);
}

bool pipe_was_closed(void) {
    return was_closed;
}
