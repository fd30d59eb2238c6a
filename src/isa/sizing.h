/* How many registers an operand has, which may depend on the rest of the instruction. */
#ifndef ISA_SIZING_H
#define ISA_SIZING_H

#include "isa/insn.h"

unsigned varying_size(struct isa isa, const struct insn *insn, const struct item *item);

/* The size of an operand that depends on the wave size at most. */
static inline uint8_t simple_size(struct isa isa, const struct item *item) {
    return item->counts[isa.wave / 64];
}

/* Goes by the instruction's words. 0 means that the operand is 'off'. */
static inline unsigned operand_size(struct isa isa, const struct insn *insn,
                                    const struct item *item) {
    return item->is_simple ? simple_size(isa, item) : varying_size(isa, insn, item);
}

/* What decides the size, for an error, such as " (by dim and a16)". Empty if nothing does. */
const char *sizing_cause(const struct item *item);

#endif
