/* Bodies that assemble and mostly run, so that the model sees more than refusals. */
#ifndef FUZZ_BODY_MAKER_H
#define FUZZ_BODY_MAKER_H

#include "support.h"

/* Appends up to `steps` steps: rows of the instruction table with chosen operands, changes of EXEC,
 * addresses, waits, barriers, forward branches and short loops. */
void make_body(struct choices *choices, struct isa isa, unsigned steps, struct buffer *body);

/* The same with only arithmetic and global memory, after lines that give the usual registers
 * values. */
void make_straight_body(struct choices *choices, struct isa isa, unsigned steps,
                        struct buffer *body);

#endif
