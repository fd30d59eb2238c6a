/* From an instruction to LLVM's text. */
#include "isa/constant.h"
#include "isa/parse.h"
#include "isa/rules.h"
#include "isa/tables.h"

struct printer {
    struct isa isa;
    const struct insn *insn;
    bool is_exact; /* whether the text so far gives these words again */
};

static char *put_list(char *out, const struct item *item, uint32_t value) {
    for (unsigned i = 0; i < item->entries; i++) {
        const bool is_result = (item->flags & ITEM_WITH_RESULT) && i + 1 == item->entries;
        *out++ = i ? ',' : '[';
        *out++ = (char)('0' + (value >> (is_result ? 3 : i) & 1));
    }
    return put_string(out, "]");
}

static char *put_symbolic(char *out, struct printer *printer, const struct item *item,
                          uint32_t value) {
    const uint32_t scope = item->field == FIELD_TH ? insn_field(printer->insn, FIELD_SCOPE) : 0;
    char *const end =
        symbolic_print(out, printer->isa.target, item->symbolic, value | scope << TH_SCOPE_SHIFT);
    if (end)
        return end;
    printer->is_exact = false;
    return put_decimal(
        item->field == FIELD_EXPORT_TARGET ? put_string(out, "invalid_target_") : out, value);
}

static char *put_value(char *out, struct printer *printer, const struct item *item,
                       uint32_t value) {
    if (item->style == STYLE_SIGNED || item->style == STYLE_SIGNED_HEX) {
        const int64_t number = sign_extend(value, bits_width(&item->bits));
        *out = '-';
        out += number < 0;
        value = (uint32_t)(number < 0 ? -number : number);
    }
    switch ((enum style)item->style) {
    case STYLE_HEX:
    case STYLE_SIGNED_HEX:
    case STYLE_HEX16:
    case STYLE_UNSIGNED16: return put_hex(out, value);
    case STYLE_SHORT: return value <= 10 ? put_decimal(out, value) : put_hex(out, value);
    case STYLE_ANY16: return value <= 64 ? put_decimal(out, value) : put_hex(out, value);
    case STYLE_LIST: return put_list(out, item, value);
    case STYLE_SYMBOLIC: return put_symbolic(out, printer, item, value);
    default: return put_decimal(out, value);
    }
}

__attribute__((noinline)) static char *put_modifier(char *out, struct printer *printer,
                                                    const struct item *item, uint32_t value) {
    static const char *const omods[] = {"", " mul:2", " mul:4", " div:2"};
    const uint32_t shown = item->style == STYLE_LIST ? item->mask : UINT32_MAX;
    if (!((value ^ item->initial) & shown) && !(item->flags & (ITEM_ALWAYS | ITEM_REQUIRED)))
        return out;
    if ((item->flags & ITEM_HIDDEN) || (item->style == STYLE_FLAG && !value))
        return out;
    if (item->style == STYLE_OMOD)
        return put_string(out, omods[value]);
    *out++ = ' ';
    if (item->field != FIELD_DPP_CTRL) {
        memcpy(out, item_name(item), sizeof item_names->text);
        out += item_names[item->name].length;
        if (item->style == STYLE_FLAG)
            return out;
        *out++ = ':';
    }
    return put_value(out, printer, item, value);
}

static char *put_bare_operand(char *out, struct printer *printer, const struct item *item,
                              struct operand operand) {
    const struct target *const target = printer->isa.target;
    if (!operand.count)
        return put_string(out, "off");
    if (item->constants == CONSTANTS_DOUBLED && is_inline_constant(operand.code))
        printer->is_exact &= operand.code < CONSTANT_FLOATS;
    if (!is_literal(operand.code))
        return put_operand(out, target, operand);
    const struct constant constant = {operand.code, printer->insn->literal};
    return put_literal(out, target, item, constant, &printer->is_exact);
}

static char *put_modified_operand(char *out, struct printer *printer, const struct item *item,
                                  struct operand operand) {
    const bool is_abs = operand.flags & OPERAND_ABS;
    /* A minus before a number would be taken for part of it. */
    const bool is_number = is_literal(operand.code) || is_inline_constant(operand.code);
    const bool has_call =
        (operand.flags & OPERAND_SEXT) || ((operand.flags & OPERAND_NEG) && is_number && !is_abs);
    /* LLVM prints an f64's literal in hex, but takes neg and abs only around a float. */
    printer->is_exact &= operand.type != TYPE_F64 || !is_literal(operand.code);
    if (operand.flags & (OPERAND_NEG | OPERAND_SEXT))
        out = put_string(out, operand.flags & OPERAND_SEXT ? "sext(" : has_call ? "neg(" : "-");
    out = put_bare_operand(put_string(out, is_abs ? "|" : ""), printer, item, operand);
    return put_string(out, is_abs ? "|" : has_call ? ")" : "");
}

static char *put_scattered(char *out, struct printer *printer, const struct item *item) {
    struct image_address address;
    image_read_address(printer->isa, printer->insn, item, &address);
    for (unsigned i = 0; i < address.count; i++) {
        out = put_string(out, i ? ", " : address.count > 1 ? "[" : "");
        out = put_operand(out, printer->isa.target, address.parts[i]);
    }
    return put_string(out, address.count > 1 ? "]" : "");
}

/* Returns NULL if nothing stands for the operand. */
__attribute__((noinline)) static char *put_any_operand(char *out, struct printer *printer,
                                                       const struct item *item) {
    if (item->coding == CODING_VALUE) {
        const uint32_t value = bits_get(printer->insn->words, &item->bits);
        return item->style == STYLE_DECIMAL16 && !value ? NULL
                                                        : put_value(out, printer, item, value);
    }
    const struct operand operand = printer->insn->operands[item->slot];
    if ((item->flags & ITEM_HIDDEN) || ((item->flags & ITEM_OPTIONAL) && !operand.count))
        return NULL;
    if (item->flags & ITEM_SCATTERED)
        return put_scattered(out, printer, item);
    if (operand.flags & (OPERAND_NEG | OPERAND_ABS | OPERAND_SEXT))
        return put_modified_operand(out, printer, item, operand);
    return put_bare_operand(out, printer, item, operand);
}

/* NULL unless the generator has written the operand out. */
static inline const struct operand_text *tabled_text(const struct insn *insn,
                                                     const struct item *item) {
    if (!item->is_simple)
        return NULL;
    const struct operand *const operand = &insn->operands[item->slot];
    if (operand->count - 1U >= TABLED_COUNTS || operand->code >= REG_A0)
        return NULL;
    const struct operand_text *const text =
        &operand_texts[operand->count - (size_t)1][operand->code];
    return operand->flags <= (OPERAND_READ | OPERAND_WRITTEN) && text->length ? text : NULL;
}

static inline char *put_operands(char *out, struct printer *printer) {
    const struct insn *const insn = printer->insn;
    const uint16_t *index = &item_lists[insn->form->operands];
    const uint16_t *const end = index + insn->form->operand_count;
    size_t comma = 0;
    for (; index < end; index++) {
        const struct item *const item = &form_items[*index];
        char *const start = out + comma + 1;
        out[0] = ',';
        out[comma] = ' ';
        const struct operand_text *const text = tabled_text(insn, item);
        if (text) {
            out = put_operand_text(start, text);
            comma = 1;
        } else {
            char *const after = put_any_operand(start, printer, item);
            out = after ? after : out;
            comma = !(item->flags & ITEM_NO_COMMA);
        }
    }
    return out;
}

/* Most modifiers have the value that goes without saying. */
static inline char *put_modifiers(char *out, struct printer *printer) {
    const struct insn *const insn = printer->insn;
    const uint16_t *index = &item_lists[insn->form->modifiers];
    for (const uint16_t *const end = index + insn->form->modifier_count; index < end; index++) {
        const struct item *const item = &form_items[*index];
        const uint32_t value = bits_get(insn->words, &item->bits);
        if (value != item->initial || (item->flags & (ITEM_ALWAYS | ITEM_REQUIRED)))
            out = put_modifier(out, printer, item, value);
    }
    return out;
}

static inline char *put_half(char *out, struct isa isa, const struct insn *insn, bool *is_exact) {
    struct printer printer = {isa, insn, true};
    const struct layout *const layout = form_layout(insn->form);
    const char *const name = opcode_name(insn->op);
    memcpy(out, name, NAME_ROOM);
    out += name[-1];
    memcpy(out, &suffix_texts[layout->printed_suffix], sizeof *suffix_texts);
    out += suffix_texts[layout->printed_suffix].length;
    out = put_operands(out, &printer);
    out = put_modifiers(out, &printer);
    *is_exact &= printer.is_exact;
    return out;
}

__attribute__((noinline)) static char *put_second_half(char *out, struct isa isa,
                                                       const struct insn *insn, bool *is_exact) {
    struct insn second;
    return insn_second_half(isa, insn, &second)
               ? put_half(put_string(out, " :: "), isa, &second, is_exact)
               : out;
}

static inline char *put_insn(char *out, struct isa isa, const struct insn *insn, bool *is_exact) {
    out = put_half(out, isa, insn, is_exact);
    return insn->form->flags & FORM_DUAL ? put_second_half(out, isa, insn, is_exact) : out;
}

char *insn_print(char *out, struct isa isa, const struct insn *insn) {
    bool is_exact = true;
    return put_insn(out, isa, insn, &is_exact);
}

/* For a form whose text another form may take. LLVM prints v_nop_e64 as v_nop, but takes the
 * suffix. */
__attribute__((noinline)) static char *prove_by_parsing(char *start, char *end, struct isa isa,
                                                        const struct insn *insn) {
    if (!insn->form->operand_count && !insn->form->modifier_count)
        return put_string(end, suffix_name(form_layout(insn->form)->written_suffix));
    struct insn again;
    cop_message unused;
    *end = '\0';
    const bool is_same = insn_from_text(isa, start, &again, &unused) &&
                         again.length == insn->length &&
                         memcmp(again.words, insn->words, insn->length * sizeof *insn->words) == 0;
    return is_same ? end : NULL;
}

/* Returns NULL unless the text gives the instruction's words again. */
static inline char *put_exactly(char *out, struct isa isa, const struct insn *insn) {
    if (insn->has_stray_bits || (may_break_a_rule(insn) && !insn_is_legal(isa, insn)))
        return NULL;
    bool is_exact = true;
    char *const end = put_insn(out, isa, insn, &is_exact);
    if (!is_exact)
        return NULL;
    const bool needs_proof = (insn->form->flags & FORM_AMBIGUOUS) || insn->has_two_literals;
    return needs_proof ? prove_by_parsing(out, end, isa, insn) : end;
}

bool insn_round_trips(struct isa isa, const struct insn *insn) {
    char text[INSN_TEXT_SIZE];
    return put_exactly(text, isa, insn) != NULL;
}

static char *put_words(char *out, const uint32_t *words, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        out = put_hex8(put_string(out, i ? ", 0x" : ".long 0x"), words[i]);
    return out;
}

char *words_print_raw(char *out, const struct target *target, const uint32_t *words, size_t count,
                      unsigned *taken) {
    *taken = (unsigned)MIN(insn_length(target, words, count), count);
    return put_words(out, words, *taken);
}

char *words_print(char *out, struct isa isa, const uint32_t *words, size_t count, unsigned *taken) {
    struct insn insn;
    *taken = insn_decode(isa, words, count, &insn);
    if (!*taken)
        return words_print_raw(out, isa.target, words, count, taken);
    char *const end = put_exactly(out, isa, &insn);
    return end ? end : insn_print(put_string(put_words(out, words, *taken), " // "), isa, &insn);
}
