#include "isa/layout.h"
#include "isa/sdwa.h"

static uint64_t place(struct field field, unsigned value) {
    return (uint64_t)(value & ((1U << field.width) - 1)) << field.shift;
}

unsigned insn_encode(struct isa isa, const struct insn *insn, uint32_t words[INSN_MAX_WORDS]) {
    if (insn->in_sdwa) {
        sdwa_encode(isa.target, insn, words);
        return 2;
    }
    const struct opcode *const op = insn->op;
    const struct layout *const layout = layout_of_insn(isa.target, insn);
    const unsigned code = (unsigned)op->code[isa.target->family->generation] +
                          (insn->promoted ? promotion_base(isa.target, op->format) : 0);
    uint64_t bits = layout->fixed | place(layout->code, code) |
                    place(layout->immediate, insn->immediate) | place(layout->gds, insn->gds);
    unsigned literal_words = 0;
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++) {
        const struct operand operand = insn->operands[slot];
        if (!operand.count)
            continue;
        if (operand.code >= REG_V0) {
            bits |= place(layout->slots[slot], REG_V0 | operand.code % 256);
            bits |= place(layout->acc, is_agpr(operand.code));
        } else {
            bits |= place(layout->slots[slot], renumber_operand(isa.target, operand.code));
            if (is_literal(operand.code))
                literal_words = operand.code == LITERAL64 ? 2 : MAX(literal_words, 1);
        }
    }
    words[0] = (uint32_t)bits;
    words[1] = (uint32_t)(bits >> 32);
    if (literal_words)
        memcpy(&words[layout->words], &insn->literal, literal_words * sizeof words[0]);
    return layout->words + literal_words;
}
