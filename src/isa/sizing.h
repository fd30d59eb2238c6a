/* How many registers an operand has, which may depend on the rest of the instruction. */
#ifndef ISA_SIZING_H
#define ISA_SIZING_H

#include "isa/insn.h"

unsigned varying_size(struct isa isa, const struct insn *insn, const struct item *item);

/* Goes by the instruction's words. 0 means that the operand is 'off'. */
static inline unsigned operand_size(struct isa isa, const struct insn *insn,
                                    const struct item *item) {
    if (item->sizing == SIZING_FIXED && !item->off && !(item->flags & ITEM_SWITCHED))
        return item->count;
    return varying_size(isa, insn, item);
}

/* What decides the size, for an error: "with this dmask, d16 and tfe". Empty if nothing does. */
const char *sizing_cause(const struct item *item);

#endif
