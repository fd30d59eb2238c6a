#include "isa/encode.h"

void insn_begin(struct insn *insn, const struct opcode *op, const struct form *form) {
    const struct layout *const layout = form_layout(form);
    *insn = (struct insn){.op = op, .form = form, .length = layout->words};
    memcpy(insn->words, &word_masks[form->template], sizeof *word_masks);
    bits_set(insn->words, &layout->opcode, (uint32_t)op->code + layout->opcode_bias);
}

static uint32_t field_value(const struct target *target, const struct item *item,
                            struct operand operand) {
    unsigned code = operand.code;
    if (code < REG_V0)
        code = renumber_operand(target, code);
    else if (item->flags & ITEM_AGPR)
        code -= REG_A0 - REG_V0;
    else if ((item->flags & ITEM_HALF_IN_NUMBER) && (operand.flags & OPERAND_HIGH))
        code += 128;
    switch ((enum coding)item->coding) {
    case CODING_VGPR: return code - REG_V0;
    case CODING_SOURCE: return is_agpr(code) ? code + 256 : code;
    case CODING_PAIR: return code / 2;
    case CODING_QUAD: return code / 4;
    case CODING_SDWA: return is_vgpr(code) ? code - REG_V0 : code + 256;
    case CODING_SDWA_MASK: return code == REG_VCC ? 0 : code | 128;
    case CODING_PAIRED: return (code - REG_V0) / 2;
    default: return 0;
    }
}

void insn_put_operand(const struct target *target, struct insn *insn, const struct item *item,
                      struct operand operand) {
    uint32_t *const words = insn->words;
    insn->operands[item->slot] = operand;
    if (!operand.count) {
        if (item->off)
            bits_set(words, &item->bits, item->off);
        return;
    }
    /* Several operands may share the bit that chooses the AGPRs, so none may clear it. */
    bits_set(words, &item->bits, field_value(target, item, operand) | bits_get(words, &item->bits));
    if ((item->flags & ITEM_SWITCHED) && (item->accepts & KIND_OFF))
        bit_set(words, item->when);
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
