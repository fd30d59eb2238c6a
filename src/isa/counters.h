/* What a wait instruction waits for. */
#ifndef ISA_COUNTERS_H
#define ISA_COUNTERS_H

#include "isa/insn.h"

/* The kinds of access that finish later than they start. */
enum queue { QUEUE_DS, QUEUE_SCALAR, QUEUE_LOADS, QUEUE_COUNT };
enum { NO_WAIT = 255 };

/* How many accesses of each kind may still be under way after a wait instruction. */
struct wait {
    uint8_t left[QUEUE_COUNT];
};
struct wait wait_of(const struct target *target, const struct insn *insn);

/* Spells the wait that leaves `left` DS instructions under way. */
struct wait_text {
    char text[40];
};
struct wait_text ds_wait_text(const struct target *target, unsigned left);

#endif
