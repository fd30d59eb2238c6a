#include "isa/sdwa.h"

#include "isa/layout.h"

enum { WHOLE_WORDS = 0x06061600, FIRST_IS_SCALAR = 23, SECOND_IS_SCALAR = 31 };

bool sdwa_fits(const struct target *target, const struct insn *insn) {
    const unsigned first = insn->operands[SLOT_SOURCE0].code;
    const unsigned second = insn->operands[SLOT_SOURCE1].code;
    /* LLVM counts a source of vcc_lo apart from the mask, or mistakes it for the carry out. */
    if ((first == REG_VCC && (insn->op->flags & CARRY_IN)) ||
        (first != second && (first == REG_VCC || second == REG_VCC) && uses_constant_bus(first) &&
         uses_constant_bus(second)))
        return false;
    return target_in(target, ANY_GFX10) && insn->op->format == FORMAT_VOP2 &&
           insn->op->slots[SLOT_SOURCE2].kind == CLASS_MASK && !is_literal(first) &&
           !is_literal(second) && first != SOURCE_LDS_DIRECT;
}

void sdwa_encode(const struct target *target, const struct insn *insn, uint32_t words[2]) {
    const unsigned first = insn->operands[SLOT_SOURCE0].code;
    const unsigned second = insn->operands[SLOT_SOURCE1].code;
    const struct layout *const layout = layout_of_format(target, FORMAT_VOP2);
    words[0] = (uint32_t)insn->op->code[GFX10] << layout->code.shift |
               insn->operands[SLOT_RESULT].code % 256U << layout->slots[SLOT_RESULT].shift |
               second % 256 << layout->slots[SLOT_SOURCE1].shift | SOURCE_SDWA;
    words[1] = WHOLE_WORDS | first % 256 | (uint32_t)!is_vgpr(first) << FIRST_IS_SCALAR |
               (uint32_t)!is_vgpr(second) << SECOND_IS_SCALAR;
}

static uint16_t source_code(const struct target *target, unsigned field, bool is_scalar) {
    return (uint16_t)(is_scalar ? renumber_operand(target, field % 256) : REG_V0 + field % 256);
}

void sdwa_decode(const struct target *target, uint32_t second_word, struct insn *insn) {
    struct operand *const operands = insn->operands;
    operands[SLOT_SOURCE0].code =
        source_code(target, second_word, second_word >> FIRST_IS_SCALAR & 1);
    operands[SLOT_SOURCE1].code =
        source_code(target, operands[SLOT_SOURCE1].code, second_word >> SECOND_IS_SCALAR);
    insn->promoted = true;
    insn->in_sdwa = sdwa_fits(target, insn);
}
