/* From words to an instruction. */
#include "isa/encode.h"
#include "isa/sizing.h"
#include "isa/tables.h"

static const struct encoding *encoding_of(const struct target *target, uint32_t word,
                                          bool is_second_half) {
    const uint8_t *const table = prefix_tables[prefix_tables_of_set[target->set][is_second_half]];
    return &encodings[table[word >> (32 - PREFIX_BITS)]];
}

enum format format_of(const struct target *target, uint32_t word) {
    return encoding_of(target, word, false)->format;
}

static unsigned operand_code(const struct target *target, const uint32_t *words,
                             const struct item *item) {
    enum { FIRST_HALF_RESULT = 56 };
    const unsigned value = bits_get(words, &item->bits);
    switch ((enum coding)item->coding) {
    case CODING_VGPR: return REG_V0 + value;
    case CODING_SOURCE:
        if (value & 256)
            return value >= 512 ? value - 256 : value;
        return renumber_operand(target, value % 256);
    case CODING_PAIR: return renumber_operand(target, 2 * value);
    case CODING_QUAD: return renumber_operand(target, 4 * value);
    case CODING_SDWA: return value < 256 ? REG_V0 + value : renumber_operand(target, value - 256);
    case CODING_SDWA_MASK: return value < 128 ? REG_VCC : value - 128;
    case CODING_PAIRED: return REG_V0 + 2 * value + !bit_get(words, FIRST_HALF_RESULT);
    case CODING_VCC: return REG_VCC;
    default: return item->type == TYPE_F64 ? LITERAL64 : LITERAL;
    }
}

static unsigned modifier_flags(const uint32_t *words, const struct item *item) {
    return (item->neg && bit_get(words, item->neg) ? OPERAND_NEG : 0) |
           (item->abs && bit_get(words, item->abs) ? OPERAND_ABS : 0) |
           (item->sext && bit_get(words, item->sext) ? OPERAND_SEXT : 0) |
           (item->high && bit_get(words, item->high) ? OPERAND_HIGH : 0U);
}

/* The few operands that do not follow from their own field alone. */
static bool read_unusual(struct isa isa, const struct item *item, struct insn *insn,
                         struct operand *operand) {
    if ((item->flags & ITEM_AGPR) && is_vgpr(operand->code))
        operand->code += REG_A0 - REG_V0;
    if ((item->flags & ITEM_HALF_IN_NUMBER) && operand->code >= REG_V0 + 128) {
        operand->code -= 128;
        operand->flags |= OPERAND_HIGH;
        return operand->flags & OPERAND_HALF;
    }
    if (item->flags & ITEM_REPEATS)
        insn->has_stray_bits |= operand->count != insn->operands[item->slot - 1].count;
    if (item->flags & ITEM_SCATTERED) {
        struct image_address address;
        struct insn again = {.words = {insn->words[0], insn->words[1]}};
        image_read_address(isa, insn, item, &address);
        if (target_in(isa.target, FROM_GFX12)) {
            again.words[1] &= insn_takes(insn, FIELD_UNORM) ? UINT32_MAX : 0xffffff;
            again.words[2] = insn->words[2] % 256;
        }
        insn->length = (uint8_t)image_write_address(isa, &address, &again);
        insn->has_stray_bits |=
            memcmp(again.words, insn->words, sizeof(uint32_t) * insn->length) != 0;
        return again.words[0] == insn->words[0] &&
               (address.count > 1 || target_in(isa.target, FROM_GFX12));
    }
    return true;
}

static bool read_operands(struct isa isa, struct insn *insn) {
    const struct form *const form = insn->form;
    unsigned literal = 0;
    for (unsigned i = 0; i < form->operand_count; i++) {
        const struct item *const item = form_operand(form, i);
        if (item->coding == CODING_VALUE)
            continue;
        struct operand operand = {(uint16_t)operand_code(isa.target, insn->words, item),
                                  (uint8_t)operand_size(isa, insn, item), item->type, item->uses};
        if (item->neg | item->sext | item->high)
            operand.flags |= (uint8_t)modifier_flags(insn->words, item);
        if ((item->flags & (ITEM_AGPR | ITEM_HALF_IN_NUMBER | ITEM_REPEATS | ITEM_SCATTERED)) &&
            !read_unusual(isa, item, insn, &operand))
            return false;
        if (!((operand.count ? operand_kind(isa.target, operand) : KIND_OFF) & item->accepts))
            return false;
        if (!operand.count) {
            insn->has_stray_bits |= bits_get(insn->words, &item->bits) != item->off;
            operand.code = 0;
        } else if (item->coding == CODING_SDWA_MASK && operand.code == REG_VCC) {
            insn->has_stray_bits |= bits_get(insn->words, &item->bits) != 0;
        }
        literal = MAX(literal, literal_words(operand.code));
        insn->operands[item->slot] = operand;
    }
    if (literal) {
        const uint32_t *const after = insn->words + insn->length;
        insn->literal = literal == 2 ? load64(after) : *after;
        insn->length += (uint8_t)literal;
    }
    return true;
}

static bool read_row(struct isa isa, const struct opcode *op, bool is_second_half,
                     struct insn *insn) {
    if (!opcode_exists(op, isa.target))
        return false;
    for (unsigned i = 0; i < opcode_form_count(op); i++) {
        const struct form *const form = opcode_form(op, i);
        const struct layout *const layout = form_layout(form);
        if (form_differs(form, insn->words, form->checked) || !form_suits_wave(form, isa.wave) ||
            layout->is_second_half != is_second_half ||
            bits_get(insn->words, &layout->opcode) != (uint32_t)op->code + layout->opcode_bias)
            continue;
        insn->op = op;
        insn->form = form;
        insn->literal = 0;
        insn->length = layout->words;
        insn->has_stray_bits = form_differs(form, insn->words, form->stray);
        memset(insn->operands, 0, sizeof insn->operands);
        if (read_operands(isa, insn))
            return true;
    }
    return false;
}

/* Fills in all but the words, which must be there. */
static bool read_words(struct isa isa, bool is_second_half, struct insn *insn) {
    const struct encoding *const encoding = encoding_of(isa.target, insn->words[0], is_second_half);
    const unsigned key = bits_get(insn->words, &encoding->key);
    const unsigned cell =
        key < encoding->cell_count ? encoding_cells[encoding->first_cell + key] : 0;
    if (cell < SEVERAL_ROWS)
        return cell && read_row(isa, &opcodes[cell - 1], is_second_half, insn);
    for (const uint16_t *row = &several_rows[cell - SEVERAL_ROWS]; *row; row++)
        if (read_row(isa, &opcodes[*row - 1], is_second_half, insn))
            return true;
    return false;
}

bool insn_second_half(struct isa isa, const struct insn *insn, struct insn *second) {
    if (!(form_layout(insn->form)->rules & RULE_DUAL))
        return false;
    memcpy(second->words, insn->words, sizeof insn->words);
    return read_words(isa, true, second);
}

unsigned insn_decode(struct isa isa, const uint32_t *words, size_t count, struct insn *insn) {
    if (count >= COUNT_OF(insn->words)) {
        memcpy(insn->words, words, sizeof insn->words);
    } else {
        memset(insn->words, 0, sizeof insn->words);
        memcpy(insn->words, words, count * sizeof *words);
    }
    if (!read_words(isa, false, insn))
        return 0;
    if (form_layout(insn->form)->rules & RULE_DUAL) {
        struct insn second;
        if (!insn_second_half(isa, insn, &second))
            return 0;
        insn->literal |= second.literal;
        insn->length = MAX(insn->length, second.length);
        insn->has_stray_bits |= second.has_stray_bits;
    }
    return insn->length <= count ? insn->length : 0;
}

static bool announces_extension(const struct target *target, unsigned source) {
    return source == SOURCE_DPP16 || (source == SOURCE_SDWA && target_in(target, UNTIL_GFX10)) ||
           ((source == SOURCE_DPP8 || source == SOURCE_DPP8_FETCH) &&
            target_in(target, FROM_GFX10));
}

unsigned insn_length(const struct target *target, const uint32_t *words, size_t count) {
    struct insn insn;
    uint32_t padded[COUNT_OF(insn.words)] = {0};
    memcpy(padded, words, MIN(count, INSN_MAX_WORDS) * sizeof *words);
    if (insn_decode((struct isa){target, target_default_wave(target)}, padded, COUNT_OF(padded),
                    &insn))
        return insn.length;
    const struct encoding *const encoding = encoding_of(target, words[0], false);
    const bool may_extend = bits_width(&encoding->sources[0]) == 9 &&
                            (encoding->words == 1 || target_in(target, FROM_GFX11));
    unsigned further =
        may_extend && announces_extension(target, bits_get(padded, &encoding->sources[0]));
    for (size_t i = 0; i < COUNT_OF(encoding->sources); i++) {
        const unsigned code = bits_get(padded, &encoding->sources[i]);
        if (code == LITERAL || (encoding->words == 1 && target_in(target, WITH_LITERAL64)))
            further = MAX(further, literal_words(code));
    }
    return encoding->words + further;
}
