#include "isa/example.h"

#include "isa/constant.h"
#include "isa/dpp.h"
#include "isa/encode.h"
#include "isa/image.h"
#include "isa/sizing.h"

/* The lowest VGPR for each slot: the probe's own while the operands are narrow. */
static unsigned example_vgpr(const struct insn *insn, const struct item *item, unsigned count) {
    static const uint8_t for_memory[SLOT_COUNT] = {10, 0, 1, 4, 6};
    unsigned widest = count;
    for (unsigned i = 0; i < insn->form->operand_count; i++) {
        const struct item *const other = form_operand(insn->form, i);
        if (other->coding != CODING_VALUE && (other->accepts & (KIND_VGPR | KIND_AGPR)) &&
            other->sizing != SIZING_IMAGE_ADDRESS && other->slot != SLOT_RESULT)
            widest = MAX(widest, other->count);
    }
    if (item->slot == SLOT_RESULT)
        return count > 16 ? 128 : 10;
    if (opcode_unit(insn->op) == UNIT_LDS)
        return for_memory[item->slot];
    if (opcode_unit(insn->op) == UNIT_VMEM)
        return count > 4 || item->sizing == SIZING_IMAGE_ADDRESS ? 32
               : item->slot == SLOT_ADDRESS                      ? 8
                                                                 : 4;
    const unsigned source = item->slot - (unsigned)SLOT_SOURCE0;
    if (widest > 2)
        return item->slot == SLOT_SOURCE2 && count > 16 ? 128 : 32 + source * MAX(widest, 16) % 96;
    return 4 + source *
                   (widest == 2 && insn->operands[SLOT_RESULT].count != 1 ? 2 : MAX(count, widest));
}

static unsigned example_code(const struct insn *insn, const struct item *item, unsigned count) {
    if (item->coding == CODING_CONSTANT)
        return item->type == TYPE_F64 ? LITERAL64 : LITERAL;
    /* The v_s_ instructions have a meaning only with a scalar source, though they encode any. */
    const bool is_scalar =
        opcode_has(insn->op, TRANSCENDENTAL) && opcode_has(insn->op, IGNORES_EXEC);
    if ((item->accepts & (KIND_VGPR | KIND_AGPR)) && !is_scalar)
        return (item->accepts & KIND_VGPR ? REG_V0 : REG_A0) + example_vgpr(insn, item, count);
    if (item->type == TYPE_MASK)
        return REG_VCC;
    if (opcode_has(insn->op, WAITS))
        return REG_NULL;
    if (!(item->accepts & KIND_NUMBERED))
        return item->accepts & KIND_INLINE ? CONSTANT_MINUS_ONE : REG_NULL;
    if (opcode_unit(insn->op) == UNIT_VALU && item->slot > SLOT_SOURCE0)
        return CONSTANT_ZERO; /* a second scalar register may not fit the constant bus */
    if (item->slot == SLOT_RESULT || insn_format(insn) == FORMAT_SOPK)
        return 8;
    return count > 2 || item->slot >= SLOT_BASE ? 16U + 8 * item->slot : 6U + 2 * item->slot;
}

static void set_required_modifiers(struct insn *insn) {
    enum { MSG_RTN_GET_DOORBELL = 128 };
    const uint32_t rules = form_layout(insn->form)->rules;
    const struct item *const result = form_register(insn->form, SLOT_RESULT);
    const bool returns = result && (result->flags & ITEM_SWITCHED);
    const struct {
        enum field field;
        uint32_t value;
    } values[] = {
        {FIELD_GDS, (rules & RULE_NEEDS_GDS) != 0},
        {FIELD_GLC, returns},
        {FIELD_TH, returns},
        {FIELD_DMASK, rules & RULE_SWAP ? 3 : 1},
        {FIELD_DIM, rules & RULE_MULTISAMPLED ? DIM_2D_MSAA : 1},
        {FIELD_DPP_CTRL, rules & RULE_BROADCAST ? DPP_ROW_SHARE : 0},
        {FIELD_IMMEDIATE, insn_format(insn) == FORMAT_SOP1 ? MSG_RTN_GET_DOORBELL : 0},
    };
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (insn_takes(insn, values[i].field))
            insn_set_field(insn, values[i].field, values[i].value);
}

static void make_half(struct isa isa, const struct opcode *op, const struct form *form,
                      struct insn *insn) {
    insn_begin(insn, op, form);
    set_required_modifiers(insn);
    for (unsigned i = 0; i < form->operand_count; i++) {
        const struct item *const item = form_operand(form, i);
        if (item->coding == CODING_VALUE)
            continue;
        const unsigned count = operand_size(isa, insn, item);
        const unsigned code = count ? example_code(insn, item, count) : 0;
        insn->operands[item->slot] = (struct operand){(uint16_t)code, (uint8_t)count};
        insn_put_operand(isa.target, insn->words, item, insn->operands[item->slot]);
        if (is_literal(code))
            insn->words[insn->length + (code == LITERAL64)] =
                type_constant_bits(item->type) == 16 ? 0x4200 : 0x40400000;
    }
}

/* Adds v_dual_mov_b32 v13, v3, whose banks suit any example. */
static void add_other_half(struct isa isa, struct insn *insn) {
    const struct opcode *const move = opcode_find(isa.target, OP_V_DUAL_MOV_B32);
    for (unsigned i = 0; i < opcode_form_count(move); i++) {
        const struct form *const form = opcode_form(move, i);
        if (form_layout(form)->format != insn_format(insn) ||
            (form->flags & FORM_SECOND_HALF) == (insn->form->flags & FORM_SECOND_HALF))
            continue;
        struct insn other;
        insn_begin(&other, move, form);
        insn_put_operand(isa.target, other.words, form_operand(form, 0),
                         (struct operand){REG_V0 + 13, 1});
        insn_put_operand(isa.target, other.words, form_operand(form, 1),
                         (struct operand){REG_V0 + 3, 1});
        for (size_t word = 0; word < insn->form->words; word++)
            insn->words[word] |= other.words[word];
    }
}

bool insn_example(struct isa isa, const struct opcode *op, unsigned form, struct insn *insn) {
    struct insn made;
    if (!form_suits_wave(opcode_form(op, form), isa.wave))
        return false;
    make_half(isa, op, opcode_form(op, form), &made);
    if (insn_format(&made) == FORMAT_VOPD || insn_format(&made) == FORMAT_VOPD3)
        add_other_half(isa, &made);
    const struct item *const item = form_register(made.form, SLOT_ADDRESS);
    if (item && (item->flags & ITEM_SCATTERED)) {
        struct image_address address;
        image_read_address(isa, &made, item, &address);
        for (unsigned i = 1; i < address.count; i++)
            address.parts[i].code = (uint16_t)(REG_V0 + 32 + 4 * i);
        image_write_address(isa, &address, &made);
    }
    return insn_decode(isa, made.words, COUNT_OF(made.words), insn);
}

const char *insn_example_text(struct isa isa, const struct opcode *op, char text[INSN_TEXT_SIZE]) {
    struct insn insn;
    if (!opcode_suits_wave(op, isa.wave))
        isa.wave = 32;
    text[0] = '\0';
    for (unsigned form = 0; form < opcode_form_count(op) && !text[0]; form++)
        if (insn_example(isa, op, form, &insn))
            *insn_print(text, isa, &insn) = '\0';
    return text;
}
