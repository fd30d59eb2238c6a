/* Executes one arithmetic instruction at a time, on registers that the caller fills. */
#ifndef MODEL_CALCULATOR_H
#define MODEL_CALCULATOR_H

#include "isa/insn.h"
#include "object/descriptor.h"

/* A register in each lane. A scalar one has only lane 0. */
struct contents {
    uint32_t values[MAX_LANES];
    uint32_t unknown[MAX_LANES]; /* the bits that are not known */
};

struct calculator;

/* The descriptor gives the wave size and the float modes. Returns NULL without memory. */
struct calculator *calculator_new(const struct target_id *target,
                                  const struct descriptor *descriptor);
void calculator_free(struct calculator *calculator);

/* False unless the model computes the instruction from registers alone. */
bool calculator_choose(struct calculator *calculator, const struct insn *insn);

/* Executes the chosen instruction. The caller sets every register that it touches, and EXEC.
 * After a float instruction, the thread's own float modes come back only at calculator_free. */
void calculator_run(struct calculator *calculator);

/* `code` is that of one register, or SOURCE_SCC. */
void calculator_set(struct calculator *calculator, unsigned code, const struct contents *contents);
void calculator_get(const struct calculator *calculator, unsigned code, struct contents *contents);

#endif
