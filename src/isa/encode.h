/* Between operands and the fields that hold them. */
#ifndef ISA_ENCODE_H
#define ISA_ENCODE_H

#include "isa/insn.h"

/* Gives an instruction a form and no operands. Its words stay. */
static inline void insn_clear(struct insn *insn, const struct opcode *op, const struct form *form) {
    insn->op = op;
    insn->form = form;
    insn->literal = 0;
    memset(insn->operands, 0, sizeof insn->operands);
    insn->length = form->words;
    insn->bus_reads = 0;
    insn->may_be_askew = insn->has_two_literals = insn->has_stray_bits = false;
}

/* Starts an instruction with no operand, and each modifier as it is when left out. */
void insn_begin(struct insn *insn, const struct opcode *op, const struct form *form);

/* An operand that may be 'off' is never exec_hi, since some targets use its code for that. */
static inline bool is_reserved_for_off(const struct item *item, struct operand operand) {
    return item->off && operand.count && operand.code == REG_EXEC + 1;
}

/* Whether op_sel, which may be NULL, has an entry for the bit that chooses this operand's half. */
static inline bool op_sel_lists(const struct item *op_sel, const struct item *item) {
    return op_sel && (op_sel->mask >> (item->high - op_sel->bits.pieces[0].shift) & 1);
}

/* Puts a code, in the target's numbering, into the first piece of the item's bits. */
static inline void put_low_bits(uint32_t *words, const struct item *item, unsigned code) {
    const unsigned shift = item->bits.pieces[0].shift;
    words[shift / 32] |= ((code - item->first_code) >> item->scale & item->low_mask) << shift % 32;
}

/* Puts an operand, with its neg, abs, sext and half, into the words. It is cut to fit. */
void insn_put_operand(const struct target *target, uint32_t *words, const struct item *item,
                      struct operand operand);

/* The words that a literal takes; 0 for any other operand. */
static inline unsigned literal_words(unsigned code) {
    return code == LITERAL64 ? 2 : code == LITERAL;
}

#endif
