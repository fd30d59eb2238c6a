#include "isa/encode.h"

void insn_begin(struct insn *insn, const struct opcode *op, const struct form *form) {
    const struct layout *const layout = form_layout(form);
    insn_clear(insn, op, form);
    memset(insn->words, 0, sizeof insn->words);
    memcpy(insn->words, &word_masks[form->template], sizeof *word_masks);
    bits_set(insn->words, &layout->opcode, (uint32_t)op->code + layout->opcode_bias);
}

/* Puts in what the low bits of a number cannot say, and returns the code that is left for them. */
static unsigned put_rest(uint32_t *words, const struct item *item, struct operand operand,
                         unsigned code) {
    const unsigned file_bit = item->bits.pieces[1].shift;
    if ((item->flags & ITEM_SWITCHED) && (item->accepts & KIND_OFF))
        bit_set(words, item->when);
    if (item->coding == CODING_SDWA_MASK)
        return code == REG_VCC ? 0 : code | 128;
    if (item->coding == CODING_SDWA && code < REG_V0) {
        bit_set(words, file_bit);
        return code + REG_V0;
    }
    if (is_agpr(code) && item->first_code != REG_A0) {
        if (file_bit)
            bit_set(words, file_bit);
        return code - (REG_A0 - REG_V0);
    }
    const bool is_upper = (item->flags & ITEM_HALF_IN_NUMBER) && (operand.flags & OPERAND_HIGH);
    return is_upper && is_vgpr(code) ? code + 128 : code;
}

void insn_put_operand(const struct target *target, uint32_t *words, const struct item *item,
                      struct operand operand) {
    unsigned code = renumber_operand(target, operand.code);
    if (!item->is_simple)
        code = operand.count ? put_rest(words, item, operand, code) : item->first_code + item->off;
    put_low_bits(words, item, code);
    if (!(operand.flags & (OPERAND_NEG | OPERAND_ABS | OPERAND_SEXT | OPERAND_HIGH)))
        return;
    if (operand.flags & OPERAND_NEG)
        bit_set(words, item->neg);
    if (operand.flags & OPERAND_ABS)
        bit_set(words, item->abs);
    if (operand.flags & OPERAND_SEXT)
        bit_set(words, item->sext);
    if ((operand.flags & OPERAND_HIGH) && item->high)
        bit_set(words, item->high);
}
