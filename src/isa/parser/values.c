/* Reading modifiers, and the operands that are plain values. */
#include "isa/expression.h"
#include "isa/parser/parser.h"
#include "isa/symbolic/symbolic.h"

#include <inttypes.h>

static bool refuse_ds_offset(struct parser *parser, const char *place, int64_t offset) {
    const struct behaviour *const behaviour = opcode_behaviour(parser->insn->op);
    const unsigned unit = behaviour->bytes * (behaviour->stride64 ? 64U : 1);
    if (insn_has_two_addresses(parser->insn))
        return scan_refuse(parser->scanner, place,
                           "the offset %" PRId64 " is outside the range 0-255, in units of %u "
                           "bytes\nif you counted bytes, divide by %u; add what is beyond the "
                           "range to the address",
                           offset, unit, unit);
    if (offset < 0)
        return scan_refuse(parser->scanner, place,
                           "the offset %" PRId64 " is outside the range 0-65535 bytes\nan offset "
                           "cannot be negative: subtract from the address instead",
                           offset);
    return scan_refuse(parser->scanner, place,
                       "the offset %" PRId64 " is outside the range 0-65535 bytes\nadd %" PRId64
                       " to the address and use offset:%" PRId64,
                       offset, offset & ~INT64_C(0xffff), offset & 0xffff);
}

static bool fit_value(struct parser *parser, const struct item *item, const char *place,
                      int64_t number, uint32_t *value) {
    const unsigned width = bits_width(&item->bits);
    const bool is_signed = item->style == STYLE_SIGNED || item->style == STYLE_SIGNED_HEX;
    const int64_t high = (INT64_C(1) << (width - is_signed)) - 1;
    const int64_t low = is_signed ? -high - 1 : 0;
    const bool is_offset = item->field == FIELD_OFFSET;
    parser->stage = STAGE_VALUE;
    *value = (uint32_t)number;
    if (number >= low && number <= high)
        return true;
    if ((item->flags & ITEM_WRAPS) && (!is_offset || (number >= 0 && number <= UINT16_MAX))) {
        parser_warn(parser, place,
                    "%s:%" PRId64 " does not fit, and becomes %" PRId64
                    ", as in LLVM\nuse 0 to %" PRId64,
                    item_name(item), number, number & high, high);
        return true;
    }
    if (insn_format(parser->insn) == FORMAT_DS)
        return refuse_ds_offset(parser, place, number);
    return scan_refuse(
        parser->scanner, place,
        "%s is %" PRId64 ", which is out of range here\nuse %" PRId64 " to %" PRId64 "%s",
        item_name(item), number, low, high, is_offset ? ", and add the rest to the address" : "");
}

static bool parse_list(struct parser *parser, const struct item *item, const char *place,
                       uint32_t *value) {
    enum { MAX_ENTRIES = 4 };
    struct scanner *const scanner = parser->scanner;
    uint32_t written = 0;
    unsigned count = 0;
    if (!scan_take(scanner, '['))
        return scan_expected(scanner, "a list with a bit for each source, such as [0,1]");
    do {
        int64_t bit = 0;
        if (count == MAX_ENTRIES)
            return scan_expected(scanner, "']' after at most four bits");
        if (!scan_bounded(scanner, "the bit", 0, 1, &bit))
            return false;
        written |= (uint32_t)bit << count++;
    } while (scan_take(scanner, ','));
    const unsigned sources = (item->entries - 1U) % MAX_ENTRIES;
    if (item->flags & ITEM_WITH_RESULT)
        written = (written & (uint32_t)low_bits(sources)) | (written >> sources & 1) << 3;
    if ((item->flags & ITEM_STRICT) &&
        (written & ~(uint32_t)item->mask & (uint32_t)low_bits(item->field == FIELD_OP_SEL ? 4 : 3)))
        return scan_refuse(scanner, place, "%s has no bit %d in %s\nmake that one 0",
                           opcode_name(parser->insn->op),
                           __builtin_ctz(written & ~(uint32_t)item->mask), item_name(item));
    *value = (written & item->mask) |
             (bits_get(parser->insn->words, &item->bits) & ~(uint32_t)item->mask);
    return scan_require(scanner, ']');
}

static bool parse_omod(struct scanner *scanner, struct text name, uint32_t *value) {
    const bool divides = text_is(name, "div");
    int64_t factor = 0;
    if (!scan_expression(scanner, &factor))
        return false;
    *value = factor == 1 ? 0 : divides ? 3 : (uint32_t)factor / 2;
    return factor == 1 || factor == 2 || (factor == 4 && !divides) ||
           scan_refuse(scanner, name.start,
                       "a result cannot be scaled by that\nuse mul:2, mul:4 or div:2");
}

/* LLVM takes bound_ctrl:0 for 1, as an older assembler spelled it. */
static bool parse_bound_ctrl(struct parser *parser, uint32_t *value) {
    int64_t number = 0;
    if (!scan_bounded(parser->scanner, "bound_ctrl", 0, 1, &number))
        return false;
    *value = target_in(parser->isa.target, FROM_GFX11) ? (uint32_t)number : 1;
    return true;
}

static bool parse_modifier_value(struct parser *parser, const struct item *item, struct text name,
                                 uint32_t *value) {
    struct scanner *const scanner = parser->scanner;
    if (item->style == STYLE_FLAG) {
        *value = name.length == item_names[item->name].length; /* and not "noglc" */
        if (*value && !bits_width(&item->bits))
            parser_warn(parser, name.start,
                        "%s has no bit for %s, which is dropped, as in LLVM\nremove it",
                        opcode_name(parser->insn->op), item_name(item));
        if (*value && (item->flags & ITEM_UNSUPPORTED))
            parser_warn(parser, name.start,
                        "on %s %s has no %s; LLVM sets the bit, but calls it an error\nremove it",
                        parser->isa.target->name, opcode_name(parser->insn->op), item_name(item));
        return true;
    }
    if (item->field == FIELD_DPP_CTRL)
        scanner->at = name.start;
    else if (!scan_take(scanner, ':'))
        return scan_expected(scanner, "':', as in offset:16");
    int64_t number = 0;
    switch ((enum style)item->style) {
    case STYLE_LIST: return parse_list(parser, item, name.start, value);
    case STYLE_OMOD: return parse_omod(scanner, name, value);
    case STYLE_BOUND_CTRL: return parse_bound_ctrl(parser, value);
    case STYLE_SYMBOLIC: return symbolic_parse(scanner, parser->isa.target, item->symbolic, value);
    default:
        return scan_expression(scanner, &number) &&
               fit_value(parser, item, name.start, number, value);
    }
}

static bool modifier_is(const struct form *form, const struct item *item, struct text name) {
    if (item->field == FIELD_DPP_CTRL)
        return is_dpp_control_name(name);
    if (item->style == STYLE_OMOD)
        return text_is(name, "mul") || text_is(name, "div");
    if (item->style == STYLE_FLAG && name.length == item_names[item->name].length + 2U)
        return text_starts_with(name, "no") &&
               text_is((struct text){name.start + 2, name.length - 2}, item_name(item));
    const enum format format = form_layout(form)->format;
    const bool is_flat =
        format == FORMAT_FLAT || format == FORMAT_GLOBAL || format == FORMAT_SCRATCH;
    return text_is(name, item_name(item)) ||
           (item->field == FIELD_OFFSET && is_flat && text_is(name, "inst_offset"));
}

const struct item *modifier_named(const struct form *form, struct text name, unsigned *index) {
    for (; name.length && *index < form->modifier_count; ++*index)
        if (modifier_is(form, form_modifier(form, *index), name))
            return form_modifier(form, *index);
    return NULL;
}

static bool check_hint(struct parser *parser, uint32_t hint, const char *place) {
    const bool is_system = insn_field(parser->insn, FIELD_SCOPE) == TH_SYSTEM_SCOPE;
    if (opcode_unit(parser->insn->op) == UNIT_SMEM && (hint & TH_MASK) > 3)
        return scan_refuse(parser->scanner, place,
                           "a scalar load has no such hint\nuse TH_LOAD_RT, _NT, _HT or _LU");
    if (!(hint & (is_system ? TH_FORBIDS_SYSTEM_SCOPE : TH_NEEDS_SYSTEM_SCOPE)))
        return true;
    return scan_refuse(parser->scanner, place, "this hint %s scope:SCOPE_SYS\n%s",
                       is_system ? "does not go with" : "needs",
                       is_system ? "at that scope it is called BYPASS"
                                 : "add that, or use another hint");
}

static bool check_required(struct parser *parser, uint32_t seen) {
    const struct form *const form = parser->insn->form;
    for (unsigned i = 0; i < form->modifier_count; i++) {
        const struct item *const item = form_modifier(form, i);
        if (!(item->flags & ITEM_REQUIRED) || (seen >> i & 1) || !scan_at_end(parser->scanner))
            continue;
        if (item->field == FIELD_DPP_CTRL || item->field == FIELD_DPP8)
            return scan_expected(parser->scanner,
                                 "a DPP control such as row_shl:1 or quad_perm:[0,1,2,3]");
        return scan_refuse(parser->scanner, parser->scanner->at,
                           "this form of %s needs %s\nadd '%s%s", opcode_name(parser->insn->op),
                           item_name(item), item_name(item),
                           item->field == FIELD_DIM ? ":2D', or its like" : "'");
    }
    return true;
}

bool parse_modifiers(struct parser *parser) {
    struct scanner *const scanner = parser->scanner;
    struct insn *const insn = parser->insn;
    uint32_t seen = 0;
    uint32_t hint = 0;
    const char *hint_place = NULL;
    unsigned next = 0;
    parser->modifiers_place = (scan_peek(scanner), scanner->at);
    while (!scan_at_end(scanner)) {
        const struct text name = scan_name(scanner);
        unsigned index = next;
        uint32_t value = 0;
        const struct item *const item = modifier_named(insn->form, name, &index);
        if (!item || (seen >> index & 1) ||
            (item->field == FIELD_FORMAT && parser->has_early_format)) {
            scanner->at = name.start;
            break;
        }
        if (!parse_modifier_value(parser, item, name, &value))
            return false;
        parser->stage = STAGE_SYNTAX;
        bits_set(insn->words, &item->bits, value);
        if (item->field == FIELD_TH)
            hint = value, hint_place = name.start;
        seen |= 1U << index;
        for (next = index + 1;
             next && (form_modifier(insn->form, next - 1)->flags & ITEM_ANY_ORDER);)
            next--;
        scan_take(scanner, ',');
    }
    if (seen && form_differs(insn->form, insn->words, insn->form->checked))
        return scan_refuse(scanner, parser->modifiers_place, "these modifiers need another form");
    return (!hint_place || check_hint(parser, hint, hint_place)) && check_required(parser, seen);
}

/* Before a typed buffer's scalar offset, older code gives format:N, or on gfx9 dfmt and nfmt. */
bool parse_early_format(struct parser *parser) {
    static const struct {
        char name[7];
        uint8_t shift, width;
    } parts[] = {{"dfmt", 0, 4}, {"nfmt", 4, 3}, {"dfmt", 0, 4}, {"format", 0, 7}};
    struct scanner *const scanner = parser->scanner;
    const bool is_split = target_in(parser->isa.target, ANY_GFX9);
    bool has_shift[5] = {false};
    for (size_t i = is_split ? 0 : 3; i < (is_split ? 3U : 4U); i++) {
        const char *const start = (scan_peek(scanner), scanner->at);
        int64_t value = 0;
        if (has_shift[parts[i].shift] || !scan_word(scanner, parts[i].name))
            continue;
        const struct text name = text_between(start, scanner->at);
        if (scan_peek(scanner) != ':' && name_has_value(scanner, name)) { /* it is the offset */
            scanner->at = start;
            break;
        }
        if (!scan_require(scanner, ':') ||
            !scan_bounded(scanner, parts[i].name, 0, (int64_t)low_bits(parts[i].width), &value))
            return false;
        const uint32_t format = insn_field(parser->insn, FIELD_FORMAT);
        insn_set_field(parser->insn, FIELD_FORMAT,
                       field_set(format, parts[i].shift, parts[i].width, (uint32_t)value));
        parser->has_early_format = has_shift[parts[i].shift] = true;
        scan_take(scanner, ',');
    }
    return true;
}

/* A name that has no value, or a local label such as 1b. */
static bool scan_label(struct scanner *scanner, struct text *label) {
    const char *end = (scan_peek(scanner), scanner->at);
    while (is_digit(*end))
        end++;
    if (end > scanner->at && (*end == 'b' || *end == 'f') && !is_name_part(end[1])) {
        *label = text_between(scanner->at, end + 1);
        scanner->at = end + 1;
        return true;
    }
    struct scanner ahead = *scanner;
    const struct text name = scan_name(&ahead);
    if (!name.length || scan_peek(&ahead) == '(' || name_has_value(scanner, name))
        return false;
    *label = name;
    *scanner = ahead;
    return true;
}

static bool check_label(struct scanner *scanner, struct text *label, uint32_t *value) {
    if (register_spelling(*label) == REGISTER_NAME)
        return scan_refuse(scanner, label->start,
                           QUOTE
                           " is a register, and cannot be a label\ngive the label another name",
                           QUOTED(*label));
    if (text_is(*label, ".")) { /* the branch itself */
        label->length = 0;
        *value = UINT16_MAX;
    }
    return true;
}

static bool parse_short(struct scanner *scanner, enum style style, uint32_t *value) {
    const char *const place = scanner->at;
    const int64_t low = style == STYLE_DECIMAL16 || style == STYLE_UNSIGNED16 ? 0 : INT16_MIN;
    int64_t number = 0;
    if (!(style == STYLE_LABEL || style == STYLE_DECIMAL16 ? scan_expression(scanner, &number)
                                                           : scan_short_constant(scanner, &number)))
        return false;
    *value = (uint32_t)number;
    return style == STYLE_ANY16 ||
           check_bounds(scanner, place, "the value", low, UINT16_MAX, number);
}

bool parse_value_operand(struct parser *parser, const struct item *item) {
    struct scanner *const scanner = parser->scanner;
    const char *const place = (scan_peek(scanner), scanner->at);
    uint32_t value = 0;
    int64_t number = 0;
    bool ok;
    if (item->style == STYLE_SYMBOLIC)
        ok = symbolic_parse(scanner, parser->isa.target, item->symbolic, &value);
    else if (item->style == STYLE_LABEL && scan_label(scanner, &parser->parsed->label))
        ok = check_label(scanner, &parser->parsed->label, &value);
    else if (item->field == FIELD_IMMEDIATE)
        ok = parse_short(scanner, item->style, &value);
    else
        ok =
            scan_short_constant(scanner, &number) && fit_value(parser, item, place, number, &value);
    if (ok)
        parser->stage = STAGE_SYNTAX;
    bits_set(parser->insn->words, &item->bits, value);
    return ok;
}
