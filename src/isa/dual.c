/* VOPD's two halves read their VGPRs at the same time, so each must use other banks. */
#include "isa/rules.h"

/* The VGPR that an instruction reads through one of its three ports. */
static struct operand port_operand(const struct insn *insn, enum slot port) {
    const struct operand result = insn->operands[SLOT_RESULT];
    const bool accumulates = port == SLOT_SOURCE2 && (result.flags & OPERAND_READ);
    const struct operand operand = accumulates ? result : insn->operands[port];
    return is_vgpr(operand.code) ? operand : (struct operand){0};
}

/* A bit for each bank that the operand's registers lie in. */
static unsigned banks_of(struct operand operand, unsigned bank_count) {
    unsigned banks = 0;
    for (unsigned i = 0; i < operand.count; i++)
        banks |= 1U << (operand.code + i) % bank_count;
    return banks;
}

static bool check_results(struct checker *c) {
    const struct operand x = c->insn->operands[SLOT_RESULT];
    const struct operand y = c->second->operands[SLOT_RESULT];
    if (insn_format(c->insn) == FORMAT_VOPD3)
        return !operands_overlap(x, y) ||
               rule_refuse(c, SLOT_RESULT, "both halves write %s\ngive each its own result",
                           operand_name(c->isa.target, y).text);
    return x.code % 2 != y.code % 2 ||
           rule_refuse(c, SLOT_RESULT,
                       "the results %s and %s are in the same register bank\nmake one even and the "
                       "other odd",
                       operand_name(c->isa.target, x).text, operand_name(c->isa.target, y).text);
}

bool check_dual(struct checker *c) {
    const struct target *const target = c->isa.target;
    c->blames_second = true;
    if (!check_results(c))
        return false;
    /* From gfx12 the second of two moves reads through the third port. */
    if (target_in(target, FROM_GFX12) && insn_mnemonic(c->insn) == OP_V_DUAL_MOV_B32 &&
        insn_mnemonic(c->second) == OP_V_DUAL_MOV_B32)
        return true;
    for (enum slot port = SLOT_SOURCE0; port <= SLOT_SOURCE2; port++) {
        const struct operand x = port_operand(c->insn, port);
        const struct operand y = port_operand(c->second, port);
        const unsigned banks = port == SLOT_SOURCE2 && insn_format(c->insn) == FORMAT_VOPD ? 2 : 4;
        const bool is_shared = target_in(target, GFX125X) && x.code == y.code && x.count == y.count;
        if ((banks_of(x, banks) & banks_of(y, banks)) && !is_shared)
            return rule_refuse(c, c->second->operands[port].count ? port : SLOT_RESULT,
                               "the halves read %s and %s from the same register bank\nuse VGPRs "
                               "whose numbers differ modulo %u",
                               operand_name(target, x).text, operand_name(target, y).text, banks);
    }
    return true;
}
