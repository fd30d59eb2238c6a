#include "isa/ds_printer.h"

#include "isa/layout.h"

/* Generalises from one instruction: a bit of a field is free if the decoder takes it both ways. */
static bool draw_up(struct ds_plan *plan, struct isa isa, const uint32_t words[2]) {
    const struct layout *const layout = layout_of_format(isa.target, FORMAT_DS);
    const uint32_t bare[2] = {words[0] & 0xffff0000, 0};
    struct insn insn;
    if (!insn_decode(isa, bare, 2, &insn) || insn.gds ||
        (layout->acc.width && words[0] >> layout->acc.shift & 1))
        return false;
    plan->op = insn.op;
    plan->other_bits = bare[0];
    plan->free_bits = insn.op->immediate == IMMEDIATE_NONE ? 0 : 0xffff;
    plan->name_length =
        (uint8_t)(put_string(plan->name, opcode_name(insn.op, isa.target)) - plan->name);
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++) {
        const unsigned shift = layout->slots[slot].shift;
        struct insn odd;
        if (!insn.operands[slot].count)
            continue;
        const bool may_be_odd =
            insn_decode(isa, (uint32_t[]){bare[0], 1U << (shift - 32)}, 2, &odd);
        plan->free_bits |= (uint64_t)(0xfe | may_be_odd) << shift;
        plan->operands[plan->operand_count].shift = (uint8_t)shift;
        plan->operands[plan->operand_count++].registers = (uint8_t)insn.operands[slot].count;
    }
    return true;
}

char *ds_printer_print(struct ds_printer *printer, struct isa isa, const uint32_t words[2],
                       char *out) {
    struct ds_plan *const plan = &printer->plans[field_get(words[0], 17, 9)];
    const uint64_t bits = words[0] | (uint64_t)words[1] << 32;
    if (words[0] >> 26 != 0x36 || (!plan->op && !draw_up(plan, isa, words)) ||
        (bits & ~plan->free_bits) != plan->other_bits)
        return NULL;
    memcpy(out, plan->name, sizeof plan->name);
    out += plan->name_length;
    for (size_t i = 0; i < plan->operand_count; i++) {
        const unsigned first = (uint8_t)(bits >> plan->operands[i].shift);
        if (first + plan->operands[i].registers > 256)
            return NULL;
        out = put_register_range(put_string(out, " v"), first, plan->operands[i].registers);
        *out++ = ',';
    }
    return put_immediate(out - (plan->operand_count > 0), isa, plan->op, (uint16_t)bits);
}
