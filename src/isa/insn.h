/* One instruction, and the steps between it, its words and its text. */
#ifndef ISA_INSN_H
#define ISA_INSN_H

#include "isa/opcode.h"
#include "isa/operand.h"

/* What words and text depend on. The wave size gives lane masks their width. */
struct isa {
    const struct target *target;
    unsigned wave;
};

enum {
    INSN_MAX_WORDS = 3,   /* of those that cop encodes */
    INSN_TEXT_SIZE = 256, /* holds any instruction's text */
};
#define S_NOP_WORD UINT32_C(0xbf800000)

struct insn {
    const struct opcode *op;
    uint64_t literal; /* also the offset of a scalar or global memory access */
    struct operand operands[SLOT_COUNT];
    uint16_t immediate; /* offset1 is the high byte */
    bool gds;
    bool promoted; /* a VOP1, VOP2 or VOPC row in its VOP3 form */
    bool
        in_sdwa; /* has the operands of that form, but the words of sdwa.h; as text it is a .long */
};

/* The registers in a slot; 0 if the instruction has no such operand here. */
static inline unsigned slot_registers(struct isa isa, const struct opcode *op, enum slot slot) {
    const struct slot_shape shape = op->slots[slot];
    if (shape.kind != CLASS_MASK || !shape.registers)
        return shape.registers;
    return (op->flags & SETS_EXEC) && target_in(isa.target, FROM_GFX10) ? 0 : isa.wave / 32;
}

static inline enum format insn_format(const struct insn *insn) {
    return insn->promoted ? FORMAT_VOP3 : insn->op->format;
}

static inline bool insn_has_text(const struct insn *insn) {
    return !(insn->op->flags & MODEL_ONLY) && !insn->in_sdwa;
}

/* The byte offset of a DS instruction's first or second address. */
static inline uint32_t insn_byte_offset(const struct insn *insn, unsigned which) {
    if (!opcode_has_two_addresses(insn->op))
        return insn->immediate;
    return field_get(insn->immediate, 8 * which, 8) * opcode_access_size(insn->op) *
           (insn->op->immediate == IMMEDIATE_STRIDE64 ? 64 : 1);
}

/* Applies LLVM's rules for operands. On a refusal `*culprit` is the slot at fault. */
bool insn_check(struct isa isa, const struct insn *insn, enum slot *culprit, cop_message *error);

/* Takes an instruction that insn_check accepts. Returns the number of words. */
unsigned insn_encode(struct isa isa, const struct insn *insn, uint32_t words[INSN_MAX_WORDS]);

/* Returns the number of words taken, or 0 if cop does not know the instruction or `count` cuts it
 * short. Unless its row is MODEL_ONLY, the result encodes to exactly those words. */
unsigned insn_decode(struct isa isa, const uint32_t *words, size_t count, struct insn *insn);

/* Writes LLVM's spelling, unterminated, and returns its end. It needs insn_has_text. */
char *insn_print(char *out, struct isa isa, const struct insn *insn);

/* Parts of that: a literal, and what follows the registers. */
char *put_literal(char *out, struct operand operand, uint64_t literal);
char *put_immediate(char *out, struct isa isa, const struct opcode *op, uint16_t value);

/* Prints the first instruction in `words` as a .long, and says how many it took. */
char *words_print_raw(char *out, const struct target *target, const uint32_t *words, size_t count,
                      unsigned *taken);

/* The same, but in LLVM's spelling where cop has one. */
char *words_print(char *out, struct isa isa, const uint32_t *words, size_t count, unsigned *taken);

#endif
