/* Between operands and the fields that hold them. */
#ifndef ISA_ENCODE_H
#define ISA_ENCODE_H

#include "isa/insn.h"

/* From cop's numbering of a scalar operand to the target's, and back. */
static inline unsigned renumber_operand(const struct target *target, unsigned code) {
    if ((code == REG_M0 || code == REG_NULL) && target_in(target, FROM_GFX11))
        return code == REG_M0 ? REG_NULL : REG_M0;
    if ((code == SOURCE_LDS_DIRECT || code == LITERAL64) && !target_in(target, WITH_LITERAL64))
        return code == LITERAL64 ? SOURCE_LDS_DIRECT : LITERAL64;
    return code;
}

/* Starts an instruction with no operand, and each modifier as it is when left out. */
void insn_begin(struct insn *insn, const struct opcode *op, const struct form *form);

/* Puts an operand, with its neg, abs, sext and half, into the words. It is cut to fit. */
void insn_put_operand(const struct target *target, struct insn *insn, const struct item *item,
                      struct operand operand);

/* The words that a literal takes; 0 for any other operand. */
static inline unsigned literal_words(unsigned code) {
    return code == LITERAL64 ? 2 : code == LITERAL;
}

#endif
