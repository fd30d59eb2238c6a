#include "cli/options/interrupts.h"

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
