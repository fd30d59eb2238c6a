/* Keeping a signal from cutting a file short. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

#include <stdatomic.h>
#include <stdbool.h>

/* The signal that asked a long run to end, or 0. Raise it again at the end, so that a shell's loop
 * stops. */
extern atomic_int caught_signal;

/* The first signal sets that number, and a second ends the program at once. */
void catch_signals(void);

/* From now on, a reader that leaves standard output does not end the program. */
void outlive_closed_pipe(void);
bool pipe_was_closed(void);

#endif
