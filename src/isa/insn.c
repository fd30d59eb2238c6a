/* What an instruction's fields and its row say together. */
#include "isa/constant.h"
#include "isa/image.h"

bool insn_has_two_addresses(const struct insn *insn) {
    return insn_takes(insn, FIELD_OFFSET1);
}

int32_t insn_byte_offset(const struct insn *insn, unsigned which) {
    const struct item *const item = form_value(insn->form, FIELD_OFFSET);
    if (!item) {
        const struct behaviour *const behaviour = opcode_behaviour(insn->op);
        const uint32_t elements = insn_field(insn, which ? FIELD_OFFSET1 : FIELD_OFFSET0);
        return (int32_t)(elements * behaviour->bytes * (behaviour->stride64 ? 64 : 1));
    }
    const uint32_t value = bits_get(insn->words, &item->bits);
    const bool is_signed = item->style == STYLE_SIGNED || item->style == STYLE_SIGNED_HEX;
    return is_signed ? (int32_t)sign_extend(value, bits_width(&item->bits)) : (int32_t)value;
}

bool insn_returns(const struct insn *insn) {
    if (!opcode_has(insn->op, LOADS) || !opcode_has(insn->op, STORES))
        return false;
    if (opcode_unit(insn->op) == UNIT_LDS)
        return insn->operands[SLOT_RESULT].count;
    return insn_field(insn, FIELD_GLC) || insn_field(insn, FIELD_TH) % 2;
}

uint64_t insn_constant(const struct insn *insn, enum slot slot) {
    const struct operand operand = insn->operands[slot];
    if (operand.type == TYPE_PK_F16 && is_inline_constant(operand.code) &&
        form_register(insn->form, slot)->constants == CONSTANTS_DOUBLED)
        return inline_constant_value(operand.code, TYPE_F16) * 0x10001;
    if (!is_literal(operand.code))
        return inline_constant_value(operand.code, operand.type);
    if (operand.code == LITERAL && operand.type == TYPE_F64)
        return insn->literal << 32;
    if (operand.code == LITERAL && operand.type == TYPE_I64)
        return (uint64_t)sign_extend(insn->literal, 32);
    return insn->literal & low_bits(type_constant_bits(operand.type));
}

struct use_list {
    struct isa isa;
    struct use *uses;
    unsigned count;
};

static void add_implicit(struct use_list *list, unsigned code, bool is_read, bool is_written) {
    const bool is_mask = code == REG_VCC || code == REG_EXEC;
    const struct operand operand = {
        (uint16_t)code, (uint8_t)(is_mask ? list->isa.wave / 32 : 1),
        is_mask ? TYPE_MASK : TYPE_B32,
        (uint8_t)((is_read ? OPERAND_READ : 0) | (is_written ? OPERAND_WRITTEN : 0))};
    if (operand.flags)
        list->uses[list->count++] = (struct use){operand, SLOT_COUNT};
}

static void add_operand(struct use_list *list, struct operand operand, enum slot slot) {
    if (operand.code == SOURCE_VCCZ || operand.code == SOURCE_EXECZ)
        operand = (struct operand){operand.code == SOURCE_VCCZ ? REG_VCC : REG_EXEC,
                                   (uint8_t)(list->isa.wave / 32), TYPE_MASK, OPERAND_READ};
    else if (operand.code == SOURCE_LDS_DIRECT)
        operand = (struct operand){REG_M0, 1, TYPE_B32, OPERAND_READ};
    else if (operand.code == SOURCE_SCC)
        operand.count = 1;
    else if (operand.code == REG_NULL ||
             (operand.code >= SCALAR_REGISTERS && operand.code < REG_V0))
        return;
    list->uses[list->count++] = (struct use){operand, (uint8_t)slot};
}

static void add_operands(struct use_list *list, const struct insn *insn) {
    enum { SDWA_DWORD = 6, SDWA_PRESERVE = 2 };
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++) {
        struct operand operand = insn->operands[slot];
        if (!operand.count)
            continue;
        if (slot == SLOT_RESULT && insn_extension(insn) == EXTENSION_SDWA &&
            insn_field(insn, FIELD_DST_SEL) != SDWA_DWORD &&
            insn_field(insn, FIELD_DST_UNUSED) == SDWA_PRESERVE)
            operand.flags |= OPERAND_READ;
        /* An atomic without a result of its own gives the old value back in its data. */
        if (slot == SLOT_DATA0 && !insn->operands[SLOT_RESULT].count && insn_returns(insn))
            operand.flags |= OPERAND_WRITTEN;
        add_operand(list, operand, slot);
    }
    const struct item *const item =
        insn_format(insn) == FORMAT_MIMG ? form_register(insn->form, SLOT_ADDRESS) : NULL;
    if (item && (item->flags & ITEM_SCATTERED)) {
        struct image_address address;
        image_read_address(list->isa, insn, item, &address);
        for (unsigned i = 1; i < address.count; i++)
            add_operand(list, address.parts[i], SLOT_ADDRESS);
    }
}

unsigned insn_uses(struct isa isa, const struct insn *insn, struct use uses[INSN_MAX_USES]) {
    struct use_list list = {isa, uses, 0};
    const uint32_t traits = opcode_behaviour(insn->op)->traits;
    const enum unit unit = opcode_unit(insn->op);
    const bool has_lanes = unit != UNIT_CONTROL && unit != UNIT_SALU && unit != UNIT_SMEM;
    const bool goes_through_m0 = (unit == UNIT_LDS && insn_field(insn, FIELD_GDS)) ||
                                 (unit == UNIT_VMEM && insn_field(insn, FIELD_LDS));
    struct insn second;
    add_operands(&list, insn);
    if (insn_second_half(isa, insn, &second))
        add_operands(&list, &second);
    add_implicit(&list, REG_EXEC, (traits & READS_EXEC) || (has_lanes && !(traits & IGNORES_EXEC)),
                 traits & WRITES_EXEC);
    add_implicit(&list, SOURCE_SCC, traits & READS_SCC, traits & WRITES_SCC);
    add_implicit(&list, REG_VCC, traits & READS_VCC, false);
    add_implicit(&list, REG_M0, (traits & READS_M0) || goes_through_m0, traits & WRITES_M0);
    return list.count;
}
