/* Letting a long run end after a whole record. */
#ifndef CLI_INTERRUPTS_H
#define CLI_INTERRUPTS_H

#include <stdatomic.h>

/* The signal that asked for that, or 0. Raise it again at the end, so that a shell's loop stops. */
extern atomic_int caught_signal;

/* The first signal sets that number, and a second ends the program at once. */
void catch_signals(void);

#endif
