#include "isa/codec.h"
#include "isa/image.h"

#include <cop/operands.h>
#include <stdio.h>

struct list {
    struct isa isa;
    cop_operand *items;
    size_t count;
    uint32_t flags; /* that each further item gets */
    struct use uses[INSN_MAX_USES];
    unsigned use_count;
};

static void add(struct list *list, cop_operand item, const char *name) {
    item.flags |= list->flags;
    snprintf(item.name, sizeof item.name, "%.*s", (int)sizeof item.name - 1, name);
    if (list->count < COP_MOST_OPERANDS)
        list->items[list->count++] = item;
}

static uint32_t public_flags(unsigned flags) {
    static const uint32_t pairs[][2] = {{OPERAND_READ, COP_READ}, {OPERAND_WRITTEN, COP_WRITTEN},
                                        {OPERAND_NEG, COP_NEG},   {OPERAND_ABS, COP_ABS},
                                        {OPERAND_SEXT, COP_SEXT}, {OPERAND_HIGH, COP_HIGH}};
    uint32_t result = 0;
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        result |= flags & pairs[i][0] ? pairs[i][1] : 0;
    return result;
}

static void add_register(struct list *list, struct operand operand) {
    const struct target *const target = list->isa.target;
    const cop_operand_kind kind = is_agpr(operand.code)                  ? COP_AGPR
                                  : is_vgpr(operand.code)                ? COP_VGPR
                                  : operand.code < target->family->sgprs ? COP_SGPR
                                                                         : COP_SPECIAL;
    add(list,
        (cop_operand){kind, public_flags(operand.flags),
                      kind == COP_SPECIAL ? 0 : operand.code % 256U, operand.count},
        operand_name(target, (struct operand){operand.code, operand.count}).text);
}

static bool is_signed(const struct insn *insn, const struct item *item) {
    /* s_movk_i32 and its like extend the sign, though their text shows the bare 16 bits. */
    if (item->style == STYLE_HEX16)
        return insn_format(insn) == FORMAT_SOPK && !opcode_has(insn->op, WAITS);
    return item->style == STYLE_SIGNED || item->style == STYLE_SIGNED_HEX ||
           item->style == STYLE_LABEL;
}

static void add_field(struct list *list, const struct insn *insn, const struct item *item) {
    const uint32_t bits = bits_get(insn->words, &item->bits);
    const int64_t value = is_signed(insn, item) ? sign_extend(bits, bits_width(&item->bits)) : bits;
    add(list, (cop_operand){COP_FIELD, .value = value}, item_name(item));
}

static void add_operand(struct list *list, const struct insn *insn, const struct item *item) {
    struct operand operand = insn->operands[item->slot];
    /* A modifier can make it read or write a register that it otherwise would not. */
    for (const struct use *use = list->uses; use < list->uses + list->use_count; use++)
        if (use->slot == item->slot && use->operand.code == operand.code)
            operand.flags |= use->operand.flags & (OPERAND_READ | OPERAND_WRITTEN);
    if (!operand.count) {
        add(list, (cop_operand){COP_SPECIAL}, "off");
    } else if (is_literal(operand.code) || is_inline_constant(operand.code)) {
        add(list,
            (cop_operand){COP_CONSTANT, public_flags(operand.flags), 0, operand.count,
                          (int64_t)insn_constant(insn, item->slot)},
            is_literal(operand.code)
                ? "literal"
                : operand_name(list->isa.target,
                               (struct operand){operand.code, operand.count, operand.type})
                      .text);
    } else if (item->flags & ITEM_SCATTERED) {
        struct image_address address;
        image_read_address(list->isa, insn, item, &address);
        for (unsigned i = 0; i < address.count; i++)
            add_register(list, address.parts[i]);
    } else {
        add_register(list, operand);
    }
}

static void add_items(struct list *list, const struct insn *insn) {
    for (unsigned i = 0; i < insn->form->operand_count; i++) {
        const struct item *const item = form_operand(insn->form, i);
        const uint32_t flags = list->flags;
        if (item->coding != CODING_VALUE && (item->flags & ITEM_HIDDEN))
            list->flags |= COP_IMPLICIT;
        (item->coding == CODING_VALUE ? add_field : add_operand)(list, insn, item);
        list->flags = flags;
    }
    for (unsigned i = 0; i < insn->form->modifier_count; i++)
        add_field(list, insn, form_modifier(insn->form, i));
}

const char *cop_decode_mnemonic(const cop_codec *codec, const uint32_t *words, size_t count,
                                unsigned half) {
    const struct isa isa = codec_isa(codec);
    struct insn halves[2];
    const bool exists = count && half < COUNT_OF(halves) &&
                        insn_decode(isa, words, count, &halves[0]) &&
                        (!half || insn_second_half(isa, &halves[0], &halves[1]));
    return exists ? opcode_name(halves[half].op) : NULL;
}

size_t cop_decode_operands(const cop_codec *codec, const uint32_t *words, size_t count,
                           cop_operand operands[COP_MOST_OPERANDS]) {
    struct list list = {codec_isa(codec), operands};
    struct insn insn;
    struct insn second;
    if (!count || !insn_decode(list.isa, words, count, &insn))
        return 0;
    list.use_count = insn_uses(list.isa, &insn, list.uses);
    add_items(&list, &insn);
    list.flags = COP_SECOND_HALF;
    if (insn_second_half(list.isa, &insn, &second))
        add_items(&list, &second);
    list.flags = COP_IMPLICIT;
    for (const struct use *use = list.uses; use < list.uses + list.use_count; use++)
        if (use->slot == SLOT_COUNT)
            add_register(&list, use->operand);
    return list.count;
}
