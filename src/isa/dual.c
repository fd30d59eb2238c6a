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

static bool refuse_banks(struct checker *c, enum slot slot, struct operand x, struct operand y,
                         unsigned banks) {
    return rule_refuse(
        c, slot,
        "the halves read %s and %s from the same register bank\nuse VGPRs whose numbers "
        "differ modulo %u",
        operand_name(c->isa.target, x).text, operand_name(c->isa.target, y).text, banks);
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

/* On gfx125x, LLVM gives v_dual_dot2acc_f32_bf16 the long encoding where it can, and then compares
 * the banks of other operands than for the rest. */
static bool check_loose_banks(struct checker *c) {
    const bool is_first = form_layout(c->insn->form)->rules & RULE_LOOSE_BANKS;
    const struct operand x = c->insn->operands[is_first ? SLOT_SOURCE0 : SLOT_SOURCE1];
    const struct operand y = c->second->operands[SLOT_SOURCE0];
    if (is_first && x.code >= CONSTANT_FLOATS && is_inline_constant(x.code))
        return rule_refuse(c, SLOT_SOURCE0,
                           "LLVM refuses this pair with a float constant\nuse a VGPR");
    const struct operand result = c->insn->operands[SLOT_RESULT];
    const struct item *const second_source = form_register(c->second->form, SLOT_SOURCE1);
    if (is_first && second_source && !second_source->neg && is_vgpr(x.code) &&
        x.code != result.code && x.code % 4 == result.code % 4)
        return refuse_banks(c, SLOT_SOURCE0, x, result, 4);
    return !is_vgpr(x.code) || !is_vgpr(y.code) || x.code == y.code || x.code % 4 != y.code % 4 ||
           refuse_banks(c, SLOT_SOURCE0, x, y, 4);
}

bool check_dual(struct checker *c) {
    const struct target *const target = c->isa.target;
    c->blames_second = true;
    if (!check_results(c))
        return false;
    const bool is_long = insn_format(c->insn) == FORMAT_VOPD3;
    const bool needs_short =
        c->insn->length > 2 || c->second->operands[SLOT_SOURCE2].type == TYPE_MASK;
    if (!is_long && (form_layout(c->insn->form)->rules & RULE_LOOSE_BANKS) && !needs_short)
        return rule_refuse(c, SLOT_RESULT, "LLVM gives this pair the long encoding");
    if (is_long && ((form_layout(c->insn->form)->rules | form_layout(c->second->form)->rules) &
                    RULE_LOOSE_BANKS))
        return check_loose_banks(c);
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
            return refuse_banks(c, c->second->operands[port].count ? port : SLOT_RESULT, x, y,
                                banks);
    }
    return true;
}
