/* The named fields in the operand of s_waitcnt, s_waitcnt_depctr and s_delay_alu. */
#ifndef ISA_COUNTERS_H
#define ISA_COUNTERS_H

#include "isa/insn.h"
#include "isa/scanner.h"

/* `kind` is IMMEDIATE_WAITCNT or IMMEDIATE_DEPCTR. */
bool scan_counters(struct scanner *scanner, const struct target *target, enum immediate kind,
                   uint16_t *value);
char *put_counters(char *out, const struct target *target, enum immediate kind, uint16_t value);

bool scan_delay(struct scanner *scanner, uint16_t *value);
char *put_delay(char *out, uint16_t value);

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
