/* The words for a line that does not fit a form: what is wrong, and what to write instead. */
#include "isa/example.h"
#include "isa/parser/parser.h"
#include "isa/renaming.h"
#include "isa/rules.h"
#include "isa/sizing.h"
#include "isa/symbolic/symbolic.h"

#include <inttypes.h>
#include <stdio.h>

bool refuse_operand_count(struct parser *parser, const char *problem) {
    const struct opcode *const op = parser->insn->op;
    const struct item *const base = form_register(parser->insn->form, SLOT_BASE);
    const bool needs_off = base && (base->accepts & KIND_OFF) && !(base->flags & ITEM_OPTIONAL) &&
                           !(base->flags & ITEM_HIDDEN);
    char example[INSN_TEXT_SIZE];
    scan_peek(parser->scanner);
    return scan_refuse(parser->scanner, parser->scanner->at,
                       "too %s operands for %s\nwrite it like: %s%s", problem, opcode_name(op),
                       insn_example_text(parser->isa, op, example),
                       needs_off ? "; without a scalar address, write off in its place" : "");
}

static const struct form *form_with(const struct opcode *op, struct text modifier) {
    for (unsigned i = 0; i < opcode_form_count(op); i++) {
        const struct item *const item =
            modifier_named(opcode_form(op, i), modifier, &(unsigned){0});
        if (item && !(item->flags & ITEM_UNSUPPORTED))
            return opcode_form(op, i);
    }
    return NULL;
}

/* The instruction sets in which the instruction takes this modifier. */
static uint32_t sets_with_modifier(const struct opcode *op, struct text modifier) {
    const struct opcode_rows rows = opcode_rows_of(op);
    uint32_t sets = 0;
    for (const struct opcode *row = rows.first; row < rows.end; row++)
        sets |= form_with(row, modifier) ? opcode_sets[row->sets] : 0;
    return sets;
}

static uint32_t sets_with_suffix(const struct opcode *op, enum suffix suffix) {
    const struct opcode_rows rows = opcode_rows_of(op);
    uint32_t sets = 0;
    for (const struct opcode *row = rows.first; row < rows.end; row++)
        for (unsigned i = 0; i < opcode_form_count(row); i++)
            if (form_layout(opcode_form(row, i))->written_suffix == suffix)
                sets |= opcode_sets[row->sets];
    return sets;
}

bool refuse_suffix(struct scanner *scanner, struct isa isa, const struct opcode *op,
                   struct text mnemonic, enum suffix suffix) {
    if (!opcode_suits_wave(op, isa.wave))
        return scan_refuse(scanner, mnemonic.start, "%s needs wave32\nuse --wave 32",
                           opcode_name(op));
    if (!suffix)
        return scan_refuse(scanner, mnemonic.start,
                           "%s can only be the second half of an instruction\nswap the halves",
                           opcode_name(op));
    const uint32_t sets = sets_with_suffix(op, suffix);
    char others[FAMILIES_TEXT_SIZE];
    return scan_refuse(
        scanner, text_end(mnemonic), "on %s %s has no %s form%s%s\nleave out the suffix%s",
        isa.target->name, opcode_name(op), suffix_name(suffix), sets ? "; it has one on " : "",
        sets_format(sets, others),
        suffix == SUFFIX_E32 || suffix == SUFFIX_E64 ? "" : " and that form's modifiers");
}

static const char *modifier_shape(const struct item *item) {
    switch ((enum style)item->style) {
    case STYLE_FLAG: return "";
    case STYLE_LIST: return ":[...]";
    case STYLE_OMOD: return " (mul:N or div:2)";
    case STYLE_SYMBOLIC: return item->field == FIELD_DPP_CTRL ? " (such as row_shl:1)" : ":...";
    default: return ":N";
    }
}

/* Such as "offset:N, then gds". */
static const char *list_modifiers(const struct target *target, const struct form *form,
                                  char text[INSN_TEXT_SIZE]) {
    char *out = text;
    for (unsigned i = 0; i < form->modifier_count; i++) {
        const struct item *const item = form_modifier(form, i);
        if ((item->flags & ITEM_UNSUPPORTED) ||
            (item->field == FIELD_GDS && !target_in(target, WITH_GDS)))
            continue;
        out = put_string(out, out == text ? "" : form->modifier_count > 4 ? ", " : ", then ");
        out = put_string(put_string(out, item_name(item)), modifier_shape(item));
    }
    *put_string(out, out == text                ? "no modifier"
                     : form->modifier_count > 4 ? ", in that order"
                                                : "") = '\0';
    return text;
}

static const char *form_example_text(struct isa isa, const struct opcode *op,
                                     const struct form *form, char text[INSN_TEXT_SIZE]) {
    struct insn insn;
    text[0] = '\0';
    for (unsigned i = 0; i < opcode_form_count(op); i++)
        if (opcode_form(op, i) == form && insn_example(isa, op, i, &insn))
            *insn_print(text, isa, &insn) = '\0';
    return text;
}

/* Of the forms without DPP or SDWA, the one with the most modifiers. */
static const struct form *fullest_form(const struct opcode *op) {
    const struct form *fullest = opcode_form(op, 0);
    for (unsigned i = 1; i < opcode_form_count(op); i++)
        if (!form_layout(opcode_form(op, i))->extension &&
            opcode_form(op, i)->modifier_count > fullest->modifier_count)
            fullest = opcode_form(op, i);
    return fullest;
}

/* What a list of the modifiers of the plain forms leaves out. */
static const char *other_modifiers(const struct opcode *op) {
    bool has_dpp = false;
    bool has_sdwa = false;
    for (unsigned i = 0; i < opcode_form_count(op); i++) {
        const enum extension extension = form_layout(opcode_form(op, i))->extension;
        has_dpp |= extension == EXTENSION_DPP16 || extension == EXTENSION_DPP8;
        has_sdwa |= extension == EXTENSION_SDWA;
    }
    if (has_dpp)
        return has_sdwa ? ", apart from those of DPP and SDWA" : ", apart from those of DPP";
    return has_sdwa ? ", apart from those of SDWA" : "";
}

/* For a word that no form takes on this target. */
static bool refuse_unknown_modifier(struct parser *parser, struct text word) {
    const struct opcode *const op = parser->insn->op;
    const struct target *const target = parser->isa.target;
    const uint32_t sets = sets_with_modifier(op, word);
    char list[INSN_TEXT_SIZE];
    char others[FAMILIES_TEXT_SIZE];
    if (is_dpp_control_name(word) || text_is(word, "dpp8"))
        return scan_refuse(parser->scanner, word.start, "on %s %s has no such DPP form\n%s",
                           target->name, opcode_name(op),
                           text_is(word, "dpp8") && target_in(target, ANY_GFX9)
                               ? "dpp8 came with gfx10; use quad_perm or ds_swizzle_b32"
                               : "move the data with v_mov_b32 and DPP first");
    /* A reading as DPP or SDWA gives the error only if the line asks for that form. */
    const struct form *const form = parser->insn->form;
    const bool is_extended = form_layout(form)->extension;
    const char *const suffix = is_extended ? suffix_name(form_layout(form)->written_suffix) : "";
    const char *const rest = is_extended ? "" : other_modifiers(op);
    list_modifiers(target, is_extended ? form : fullest_form(op), list);
    if (sets)
        return scan_refuse(parser->scanner, word.start,
                           "on %s %s takes no '" QUOTE "'; it does on %s\nhere %s%s takes %s%s",
                           target->name, opcode_name(op), QUOTED(word), sets_format(sets, others),
                           is_extended ? opcode_name(op) : "it", suffix, list, rest);
    return scan_refuse(parser->scanner, word.start,
                       "'" QUOTE "' does not belong here\non %s %s%s takes %s%s", QUOTED(word),
                       target->name, opcode_name(op), suffix, list, rest);
}

static bool refuse_modifier(struct parser *parser, struct text word) {
    const struct insn *const insn = parser->insn;
    const struct target *const target = parser->isa.target;
    const char *const name = opcode_name(insn->op);
    const struct form *const other = form_with(insn->op, word);
    char list[INSN_TEXT_SIZE];
    if (modifier_named(insn->form, word, &(unsigned){0}))
        return scan_refuse(parser->scanner, word.start,
                           "'" QUOTE
                           "' does not belong here: it comes twice, or too late\n%s takes %s",
                           QUOTED(word), name, list_modifiers(target, insn->form, list));
    if (!other)
        return refuse_unknown_modifier(parser, word);
    /* Another form would not help a DPP control that is wrong, or that this target lacks. */
    struct scanner ahead = *parser->scanner;
    ahead.at = word.start;
    if (is_dpp_control_name(word) &&
        !symbolic_parse(&ahead, target, SYMBOLIC_DPP_CONTROL, &(uint32_t){0}))
        return false;
    if (form_layout(other)->written_suffix != form_layout(insn->form)->written_suffix)
        return scan_refuse(parser->scanner, word.start,
                           "the %s form of %s has no '" QUOTE "'\nuse %s%s, which takes %s",
                           suffix_name(form_layout(insn->form)->written_suffix), name, QUOTED(word),
                           name, suffix_name(form_layout(other)->written_suffix),
                           list_modifiers(target, other, list));
    return scan_refuse(parser->scanner, word.start,
                       "'" QUOTE "' does not go with what comes before it\nwrite it like: %s",
                       QUOTED(word), form_example_text(parser->isa, insn->op, other, list));
}

bool refuse_leftover(struct parser *parser) {
    struct scanner *const scanner = parser->scanner;
    if (scanner->is_quiet)
        return false;
    struct scanner ahead = *scanner;
    const struct text word = scan_name(&ahead);
    const bool is_operand =
        scan_take(&ahead, '[') || register_spelling(word) || text_is(word, "off") ||
        (!word.length && (is_digit(*word.start) || *word.start == '-' || *word.start == '|'));
    if (opcode_named(parser->isa.target, word))
        return scan_refuse(scanner, word.start,
                           "a second instruction starts here\ngive each its own line or --insn");
    if (is_operand && !form_with(parser->insn->op, word))
        return refuse_operand_count(parser, "many");
    return word.length ? refuse_modifier(parser, word)
                       : scan_expected(scanner, "the end of the instruction");
}

static const char *wanted_kind(const struct item *item) {
    const unsigned accepts = item->accepts;
    if (item->coding == CODING_VCC)
        return "VCC in this form";
    if (accepts & (KIND_VGPR | KIND_AGPR)) {
        if (accepts & KIND_NUMBERED)
            return accepts & KIND_LITERAL ? "a VGPR, an SGPR or a number"
                                          : "a VGPR, an SGPR or an inline constant";
        if (accepts & KIND_INLINE)
            return "a vector register or an inline constant";
        return !(accepts & KIND_VGPR) ? "an AGPR"
               : accepts & KIND_AGPR  ? "a VGPR or an AGPR"
                                      : "a VGPR";
    }
    if (accepts & KIND_NUMBERED)
        return accepts & KIND_LITERAL  ? "an SGPR or a number"
               : accepts & KIND_INLINE ? "an SGPR or an inline constant"
                                       : "an SGPR";
    return accepts & KIND_LITERAL ? "a number"
           : accepts & KIND_M0    ? "m0 or an inline constant"
           : accepts & KIND_NULL  ? "null"
                                  : "off";
}

static const char *remedy_for_result(const struct item *item, struct operand operand) {
    if (item->accepts & KIND_VGPR)
        return is_agpr(operand.code) ? "go through a VGPR, then use v_accvgpr_write_b32"
               : operand.count && operand.code < SCALAR_REGISTERS
                   ? "go through a VGPR, then use v_readfirstlane_b32"
                   : "VGPRs are v0 to v255";
    return item->accepts & KIND_AGPR ? "AGPRs are a0 to a255"
           : is_vgpr(operand.code)   ? "go through an SGPR, then use v_mov_b32"
                                     : "go through an SGPR, then use s_mov_b32";
}

static const char *remedy_for(const struct parser *parser, const struct item *item,
                              struct operand operand) {
    const bool is_short = insn_format(parser->insn) >= FORMAT_VOP1 &&
                          insn_format(parser->insn) <= FORMAT_VOPC &&
                          opcode_form_count(parser->insn->op) > 1 && !insn_extension(parser->insn);
    if (is_short && (item->coding == CODING_VCC || item->slot == SLOT_SOURCE1))
        return item->coding == CODING_VCC ? "leave out _e32"
                                          : "leave out _e32, or swap the sources";
    if (item->accepts == KIND_NULL || item->accepts == KIND_OFF || item->coding == CODING_VCC)
        return "write that";
    if (item->uses & OPERAND_WRITTEN)
        return remedy_for_result(item, operand);
    if (is_inline_constant(operand.code) && item->slot == SLOT_OFFSET &&
        (item->accepts & KIND_NULL) && target_in(parser->isa.target, FROM_GFX10))
        return "copy it to an SGPR first, with s_mov_b32; for 0, write null";
    if (operand.code == REG_NULL && (item->accepts & KIND_OFF))
        return "write off where there is none";
    if (item->accepts & KIND_VGPR)
        return is_agpr(operand.code) ? "copy it to a VGPR first, with v_accvgpr_read_b32"
                                     : "copy it to a VGPR first, with v_mov_b32";
    if (item->accepts & KIND_AGPR)
        return "copy it to an AGPR first, with v_accvgpr_write_b32";
    return operand.code >= REG_V0 ? "copy one lane to an SGPR first, with v_readfirstlane_b32"
                                  : "copy it to an SGPR first, with s_mov_b32";
}

static bool refuse_lds_direct(struct parser *parser, const struct item *item, const char *place) {
    if (item->uses & OPERAND_WRITTEN)
        return scan_refuse(parser->scanner, place,
                           "lds_direct can only be the first source of a vector instruction\nit "
                           "cannot be written");
    return scan_refuse(
        parser->scanner, place,
        "lds_direct can only be the 32-bit first source of a vector instruction without "
        "'rev' in its name, DPP or SDWA\ncopy it to a VGPR first, with v_mov_b32");
}

bool refuse_kind(struct parser *parser, const struct item *item,
                 const struct written_operand *written, struct operand operand) {
    struct scanner *const scanner = parser->scanner;
    const struct target *const target = parser->isa.target;
    const char *const place = written->place;
    if (scanner->is_quiet)
        return false;
    const struct operand_name name = operand_name(target, operand);
    if (operand.code == SOURCE_LDS_DIRECT)
        return refuse_lds_direct(parser, item, place);
    if (operand.code == LITERAL64 && (item->accepts & KIND_LITERAL))
        return scan_refuse(
            scanner, place,
            "a 64-bit literal fits only the first source of an _e32 form\nmove it to "
            "registers first");
    if (is_literal(operand.code) && (item->accepts & KIND_INLINE))
        return scan_refuse(
            scanner, place, "on %s %s\nmove it to a register first; -16 to 64 need no literal",
            target->name,
            opcode_form(parser->insn->op, 0)->words == 1 && !insn_extension(parser->insn)
                ? "a literal fits only the first source of an _e32 form"
                : "this instruction takes no literal here");
    if (is_agpr(operand.code) && (item->accepts & KIND_VGPR) &&
        opcode_unit(parser->insn->op) != UNIT_VALU && !target_in(target, WITH_UNIFIED_AGPRS))
        return scan_refuse(
            scanner, place,
            "%s takes no AGPR in a memory instruction\nuse a VGPR; only gfx90a, gfx942 "
            "and gfx950 take AGPRs here",
            target->name);
    if (is_agpr(operand.code) && !target_in(target, WITH_AGPRS))
        return scan_refuse(scanner, place,
                           "%s has no AGPRs\nuse a VGPR; only gfx908, gfx90a, gfx942 and gfx950 "
                           "have AGPRs",
                           target->name);
    if (operand.count && operand.code < SCALAR_REGISTERS && !operand_kind(target, operand))
        return scan_refuse(scanner, place, "%s has no register %s\nuse s0 to s%u", target->name,
                           name.text, target->family->sgprs - 1U);
    return scan_refuse(scanner, place, "the %s must be %s, not %s\n%s", item_name(item),
                       wanted_kind(item), written->kind == WRITTEN_NUMBER ? "a number" : name.text,
                       remedy_for(parser, item, operand));
}

/* For an address that is a register where it must be off, or the other way round. */
static bool refuse_presence(struct parser *parser, const struct item *item, const char *place,
                            bool is_wanted) {
    const char *const name = opcode_name(parser->insn->op);
    if (item->sizing == SIZING_SCRATCH_ADDRESS)
        return scan_refuse(parser->scanner, place,
                           "on %s %s takes either a VGPR or a scalar address\ngive one, and write "
                           "off for the other",
                           parser->isa.target->name, name);
    if (is_wanted)
        return scan_refuse(parser->scanner, place,
                           "with idxen or offen the address of %s cannot be off\ngive a VGPR for "
                           "each of them, or leave them out",
                           name);
    return scan_refuse(parser->scanner, place,
                       "without idxen or offen the address of %s must be off\nadd offen if this is "
                       "an offset in bytes, or idxen if it is an index",
                       name);
}

bool refuse_width(struct parser *parser, const struct item *item, const char *place,
                  struct operand operand, unsigned registers) {
    static const char *const numbers[] = {"no", "one", "two", "three", "four"};
    struct scanner *const scanner = parser->scanner;
    const struct insn *const insn = parser->insn;
    const struct checker checker = {parser->isa, insn};
    if (scanner->is_quiet)
        return false;
    const struct operand_name name = operand_name(parser->isa.target, operand);
    const struct operand start = operand.count ? operand : (struct operand){REG_V0};
    const struct operand_name fit =
        registers ? nearest_fit(&checker, start, registers) : (struct operand_name){"off"};
    if (item->type == TYPE_MASK)
        return scan_refuse(scanner, place,
                           "a lane mask has %u bits in wave%u, which %s has not\nuse %s%s",
                           parser->isa.wave, parser->isa.wave, name.text,
                           operand.code / 2 != REG_VCC / 2 ? fit.text
                           : registers == 1                ? "vcc_lo"
                                                           : "vcc",
                           !target_in(parser->isa.target, WITH_WAVE32 & WITH_WAVE64) ? ""
                           : registers == 1 ? ", or --wave 64"
                                            : ", or --wave 32");
    if ((item->sizing == SIZING_BUFFER_ADDRESS || item->sizing == SIZING_SCRATCH_ADDRESS) &&
        !(registers && operand.count))
        return refuse_presence(parser, item, place, registers);
    if (insn_format(insn) == FORMAT_DS && item->slot == SLOT_ADDRESS)
        return scan_refuse(scanner, place, "an LDS address is one 32-bit register, not %s\nuse %s",
                           name.text, fit.text);
    if (item->slot == SLOT_SOURCE0 && insn->operands[SLOT_RESULT].count == 2 && registers == 1 &&
        strstr(opcode_name(insn->op), "rev_"))
        return scan_refuse(
            scanner, place,
            "the first source of %s is the count, one register\nwrite the count first",
            opcode_name(insn->op));
    char count[16];
    snprintf(count, sizeof count, "%u", registers);
    return scan_refuse(
        scanner, place, "the %s of %s needs %s register%s%s, such as %s, not %s\nuse %s",
        item_name(item), opcode_name(insn->op),
        registers < COUNT_OF(numbers) ? numbers[registers] : count, registers == 1 ? "" : "s",
        sizing_cause(item), fit.text, name.text, fit.text);
}

bool refuse_number(struct parser *parser, const struct item *item,
                   const struct written_operand *written, enum number_fault fault) {
    struct scanner *const scanner = parser->scanner;
    const unsigned bits = type_constant_bits(item->type);
    switch (fault) {
    case NUMBER_TOO_WIDE:
        return scan_refuse(scanner, written->place,
                           "0x%" PRIx64 " does not fit the %u bits of a literal\n%s",
                           (uint64_t)written->number.integer, MIN(bits, 32),
                           bits == 64   ? "set each half with s_mov_b32"
                           : bits == 32 ? "use 32 bits"
                                        : "use 16 bits");
    case NUMBER_IS_FLOAT:
        return scan_refuse(scanner, written->place,
                           "a 64-bit integer operand takes no such float\nwrite its bits in hex");
    case NUMBER_NO_LIT64:
        return scan_refuse(scanner, written->place, "%s takes no lit64() here\nwrite lit()",
                           parser->isa.target->name);
    case NUMBER_HAS_SIGNS:
        return scan_refuse(
            scanner, written->place,
            "in this form neg and abs cannot apply to such a number\nwrite the value that results");
    default:
        return scan_refuse(scanner, written->place,
                           "the number is too %s for an %s\nwrite the bits in hex",
                           fault == NUMBER_TOO_LARGE ? "large" : "small",
                           bits == 16 || item->type == TYPE_PK_F16 ? "f16" : "f32");
    }
}
