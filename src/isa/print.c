#include "isa/format.h"
#include "isa/insn.h"
#include "isa/symbolic/symbolic.h"

/* A literal whose value has a shorter encoding needs LLVM's lit() to stay as it is. */
char *put_literal(char *out, struct operand operand, uint64_t literal) {
    if (inline_constant_for(literal, operand.count) == LITERAL &&
        (operand.code == LITERAL || literal > UINT32_MAX))
        return put_hex(out, literal);
    out = put_string(out, operand.code == LITERAL ? "lit(" : "lit64(");
    return put_string(put_hex(out, literal), ")");
}

static inline char *put_offset(char *out, const char *name, unsigned offset) {
    return offset ? put_decimal(put_string(out, name), offset) : out;
}

char *put_immediate(char *out, struct isa isa, const struct opcode *op, uint16_t value) {
    switch (op->immediate) {
    case IMMEDIATE_NONE: return out;
    case IMMEDIATE_OFFSET: return put_offset(out, " offset:", value);
    case IMMEDIATE_PAIR:
    case IMMEDIATE_STRIDE64:
        return put_offset(put_offset(out, " offset0:", value & 255), " offset1:", value >> 8);
    case IMMEDIATE_SWIZZLE:
        return value ? symbolic_print(put_string(out, " offset:"), isa.target, SYMBOLIC_SWIZZLE,
                                      value)
                     : out;
    case IMMEDIATE_OPTIONAL: return put_offset(out, " ", value);
    case IMMEDIATE_WAITCNT:
        return symbolic_print(put_string(out, " "), isa.target, SYMBOLIC_WAITCNT, value);
    case IMMEDIATE_DEPCTR:
        return symbolic_print(put_string(out, " "), isa.target, SYMBOLIC_DEPCTR, value);
    case IMMEDIATE_DELAY:
        return symbolic_print(put_string(out, " "), isa.target, SYMBOLIC_DELAY, value);
    case IMMEDIATE_LABEL: return put_decimal(put_string(out, " "), value);
    case IMMEDIATE_HEX:
    case IMMEDIATE_UNSIGNED:
        return put_hex(put_string(out, op->format == FORMAT_SOPK ? ", " : " "), value);

    case IMMEDIATE_ANY: break;
    }
    *out++ = ' ';
    return value <= 64 ? put_decimal(out, value) : put_hex(out, value);
}

char *insn_print(char *out, struct isa isa, const struct insn *insn) {
    bool first = true;
    out = put_string(out, opcode_name(insn->op, isa.target));
    if (opcode_has_two_encodings(insn->op) && insn->operands[SLOT_SOURCE0].count)
        out = put_string(out, insn->promoted ? "_e64" : "_e32");
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++) {
        const struct operand operand = insn->operands[slot];
        if (!operand.count)
            continue;
        *out = ',';
        out += !first;
        *out++ = ' ';
        first = false;
        out = is_literal(operand.code) ? put_literal(out, operand, insn->literal)
                                       : put_operand(out, isa.target, operand);
    }
    if (insn->promoted && first) /* LLVM drops the suffix here, and so the encoding */
        out = put_string(out, "_e64");
    out = put_immediate(out, isa, insn->op, insn->immediate);
    return insn->gds ? put_string(out, " gds") : out;
}

char *words_print_raw(char *out, const struct target *target, const uint32_t *words, size_t count,
                      unsigned *taken) {
    *taken = (unsigned)MIN(insn_length(target, words, count), count);
    for (unsigned i = 0; i < *taken; i++)
        out = put_hex8(put_string(out, i ? ", 0x" : ".long 0x"), words[i]);
    return out;
}

char *words_print(char *out, struct isa isa, const uint32_t *words, size_t count, unsigned *taken) {
    struct insn insn;
    *taken = insn_decode(isa, words, count, &insn);
    return *taken && insn_has_text(&insn) ? insn_print(out, isa, &insn)
                                          : words_print_raw(out, isa.target, words, count, taken);
}
