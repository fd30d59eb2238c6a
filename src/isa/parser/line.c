/* Reads a line as each form of its instruction in turn, until one fits. */
#include "isa/encode.h"
#include "isa/mnemonic.h"
#include "isa/parser/parser.h"
#include "isa/rules.h"

static enum suffix take_suffix(struct text *name) {
    static const uint8_t longest_first[] = {SUFFIX_E32, SUFFIX_E64, SUFFIX_E64_DPP, SUFFIX_DPP,
                                            SUFFIX_SDWA};
    const uint32_t lower_case = 0x20202020;
    if (name->length <= sizeof lower_case)
        return SUFFIX_NONE;
    const uint32_t ending = load32(text_end(*name) - sizeof ending) | lower_case;
#pragma GCC unroll 5
    for (size_t i = 0; i < COUNT_OF(longest_first); i++) {
        const struct suffix_text *const suffix = &suffix_texts[longest_first[i]];
        if (ending == (load32(suffix->text + suffix->length - sizeof ending) | lower_case) &&
            name->length > suffix->length &&
            (suffix->length == sizeof ending ||
             text_is((struct text){text_end(*name) - suffix->length, suffix->length},
                     suffix->text))) {
            name->length -= suffix->length;
            return longest_first[i];
        }
    }
    return SUFFIX_NONE;
}

static const struct opcode *find_opcode(struct scanner *scanner, const struct target *target,
                                        struct text name) {
    const struct opcode *const op = opcode_named(target, name);
    if (!op && !scanner->is_quiet)
        mnemonic_explain(target, name, scanner->error);
    if (!op)
        scan_blame(scanner, name.start);
    return op;
}

/* Whether the line ends here, or a modifier or the second half of VOPD starts. */
static bool at_operands_end(const struct parser *parser) {
    if (scan_at_end(parser->scanner) || *parser->scanner->at == ':')
        return true;
    struct scanner ahead = *parser->scanner;
    return parser->insn->form->modifier_count &&
           modifier_named(parser->insn->form, scan_name(&ahead), &(unsigned){0});
}

/* Whether a defined name that is spelled like a modifier comes next as a value. LLVM sees a
 * modifier only before a colon, or in a flag in lower case. */
static bool at_name_like_modifier(const struct parser *parser) {
    struct scanner ahead = *parser->scanner;
    const struct text name = scan_name(&ahead);
    const struct item *const item = modifier_named(parser->insn->form, name, &(unsigned){0});
    return item && scan_peek(&ahead) != ':' && (item->style != STYLE_FLAG || has_capital(name)) &&
           name_has_value(&ahead, name);
}

/* Only a scalar load may have either a value or a flag in one place: after its base. */
bool name_hides_keyword(const struct target *target, struct text name) {
    if (!has_capital(name))
        return false;
    const struct opcode *const load = opcode_find(target, OP_S_LOAD_DWORD);
    for (unsigned i = 0; i < opcode_form_count(load); i++) {
        const struct item *const item = modifier_named(opcode_form(load, i), name, &(unsigned){0});
        if (item && item->style == STYLE_FLAG)
            return true;
    }
    return register_spelling(name) == REGISTER_IN_CAPITALS;
}

/* From gfx10, brackets around an image's address list its parts. */
static bool scan_scattered(struct parser *parser, struct written_operand *written) {
    struct scanner *const scanner = parser->scanner;
    struct image_address *const address = &parser->address;
    *written = (struct written_operand){(scan_peek(scanner), scanner->at), WRITTEN_REGISTER};
    const bool is_list = scan_take(scanner, '[');
    do {
        if (address->count == IMAGE_MAX_ADDRESSES)
            return scan_refuse(scanner, scanner->at,
                               "an address has at most %d parts\nremove the rest",
                               IMAGE_MAX_ADDRESSES);
        const enum register_outcome outcome =
            scan_register(scanner, parser->isa.target, &address->parts[address->count++]);
        if (outcome != REGISTER_FOUND)
            return outcome == NO_REGISTER && scan_expected(scanner, "a VGPR");
    } while (is_list && scan_take(scanner, ','));
    written->reg = address->parts[0];
    if (address->count == 1 && !target_in(parser->isa.target, FROM_GFX12))
        return scan_refuse(scanner, written->place, "a list of addresses has at least two");
    return !is_list || scan_require(scanner, ']');
}

static bool parse_register_operand(struct parser *parser, const struct item *item,
                                   struct written_operand *written) {
    struct scanner *const scanner = parser->scanner;
    if (item->coding == CODING_VCC && (parser->implies_vcc || (item->flags & ITEM_HIDDEN))) {
        *written = (struct written_operand){scanner->at, WRITTEN_REGISTER, {REG_VCC}};
        return true;
    }
    if ((item->flags & ITEM_OPTIONAL) && at_operands_end(parser)) {
        *written = (struct written_operand){scanner->at, WRITTEN_OFF};
        return true;
    }
    if (item->slot == SLOT_OFFSET && insn_format(parser->insn) == FORMAT_MTBUF &&
        !parse_early_format(parser))
        return false;
    if (item->flags & ITEM_SCATTERED)
        return scan_scattered(parser, written);
    const char *const start = scanner->at;
    if (scan_operand(scanner, parser->isa.target, item, written)) {
        /* A gfx10 list such as [v0, v1] is two addresses, though its registers are neighbours. */
        return item->sizing != SIZING_IMAGE_ADDRESS || *written->place != '[' ||
               written->reg.count == 1 || target_in(parser->isa.target, ANY_GFX9) ||
               scan_refuse(scanner, start, "this form takes no list of addresses");
    }
    const char *const failed_at = scanner->at;
    scanner->at = start;
    if (!scanner->is_quiet && at_operands_end(parser))
        return refuse_operand_count(parser, "few");
    scanner->at = failed_at;
    return false;
}

static bool parse_operands(struct parser *parser) {
    const struct form *const form = parser->insn->form;
    for (unsigned i = 0; i < form->operand_count; i++) {
        const struct item *const item = form_operand(form, i);
        const char *const start = parser->scanner->at;
        if (item->coding != CODING_VALUE) {
            if (!parse_register_operand(parser, item, &parser->written[i]))
                return false;
        } else if (!at_operands_end(parser) || at_name_like_modifier(parser)) {
            if (!parse_value_operand(parser, item))
                return false;
        } else if (!(item->flags & ITEM_OPTIONAL) && item->style != STYLE_DECIMAL16) {
            return refuse_operand_count(parser, "few");
        }
        if (parser->scanner->at != start)
            scan_take(parser->scanner, ',');
    }
    return true;
}

/* Reads a whole instruction, or one half of VOPD. */
static bool parse_form(struct parser *parser, const struct opcode *op, const struct form *form) {
    struct scanner *const scanner = parser->scanner;
    insn_begin(parser->insn, op, form);
    parser->stage = STAGE_SYNTAX;
    parser->address.count = 0;
    parser->has_early_format = false;
    if (!parse_operands(parser))
        return false;
    parser->modifiers_place = scanner->at;
    if ((form->modifier_count || scanner->at < scanner->end) && !parse_modifiers(parser))
        return false;
    const bool is_first_half = form->flags & FORM_DUAL;
    if (is_first_half && scan_at_end(scanner))
        return scan_refuse(scanner, scanner->at,
                           "%s is one half of an instruction\nadd '::' and the other, such as "
                           "v_dual_mov_b32 v11, v7",
                           opcode_name(op));
    if (is_first_half ? scan_peek(scanner) != ':' || scanner->at[1] != ':' : !scan_at_end(scanner))
        return refuse_leftover(parser);
    return fit_operands(parser);
}

static bool parse_second_half(struct parser *parser, struct insn *second, const char **places) {
    struct scanner *const scanner = parser->scanner;
    struct insn *const first = parser->insn;
    scanner->at += 2;
    const struct text name = scan_name(scanner);
    if (!name.length)
        return scan_expected(scanner, "the second half, such as v_dual_mov_b32");
    const struct opcode *const op = find_opcode(scanner, parser->isa.target, name);
    for (unsigned i = 0; op && i < opcode_form_count(op); i++) {
        const struct form *const form = opcode_form(op, i);
        if (!(form->flags & FORM_SECOND_HALF) || form_layout(form)->format != insn_format(first))
            continue;
        const char *own_places[SLOT_COUNT];
        memcpy(own_places, parser->parsed->places, sizeof own_places);
        parser->insn = second;
        const bool ok = parse_form(parser, op, form);
        parser->insn = first;
        memcpy(places, parser->parsed->places, sizeof own_places);
        memcpy(parser->parsed->places, own_places, sizeof own_places);
        for (size_t word = 0; word < COUNT_OF(first->words); word++)
            first->words[word] |= second->words[word];
        first->literal |= second->literal;
        first->length = MAX(first->length, second->length);
        parser->stage = MAX(parser->stage, STAGE_OPERANDS);
        return ok;
    }
    return op &&
           scan_refuse(scanner, name.start,
                       "%s cannot be the second half here\nuse a v_dual_ instruction that can, "
                       "or swap the halves",
                       opcode_name(op));
}

/* From gfx12 LLVM lets an atomic return a value, though no register is named for it. */
static void warn_of_unnamed_result(struct parser *parser) {
    if (insn_returns(parser->insn) && !parser->insn->operands[SLOT_RESULT].count)
        parser_warn(
            parser, parser->modifiers_place,
            "this atomic returns its value in v0, as in LLVM\nname a register for the result "
            "first, or remove the hint");
}

static bool parse_whole(struct parser *parser, const struct opcode *op, const struct form *form) {
    struct scanner *const scanner = parser->scanner;
    struct parsed_insn *const parsed = parser->parsed;
    struct checker checker = {parser->isa, &parsed->insn, NULL,
                              scanner->is_quiet ? NULL : scanner->error};
    struct insn second;
    const char *second_places[SLOT_COUNT];
    parser->has_literal = false;
    parsed->label.length = 0;
    parsed->has_warning = false;
    if (!parse_form(parser, op, form))
        return false;
    if (form->flags & FORM_DUAL) {
        if (!parse_second_half(parser, &second, second_places))
            return false;
        checker.second = &second;
    }
    if (form_layout(form)->rules & RULE_RETURNING)
        warn_of_unnamed_result(parser);
    if (!may_break_a_rule(&parsed->insn) || check_rules(&checker))
        return true;
    return scan_blame(scanner, checker.culprit == SLOT_COUNT ? parser->modifiers_place
                               : checker.blames_second       ? second_places[checker.culprit]
                                                             : parsed->places[checker.culprit]);
}

static bool may_imply_vcc(struct isa isa, const struct form *form) {
    if (form_layout(form)->extension && target_in(isa.target, ANY_GFX9))
        return false;
    const struct item *const mask = form_register(form, SLOT_MASK);
    const struct item *const condition = form_register(form, SLOT_SOURCE2);
    const bool has_mask = mask && mask->coding == CODING_VCC;
    const bool has_condition = condition && condition->coding == CODING_VCC;
    return has_mask && has_condition ? !target_in(isa.target, ANY_GFX9) : has_mask || has_condition;
}

/* The reading that came furthest, of those that failed. */
struct best_refusal {
    uint64_t rank;
    cop_message message;
};

static void keep_if_best(const struct parser *parser, const struct form *form,
                         struct best_refusal *best) {
    /* Among equals the later form is the more general, but SDWA is seldom what was meant. */
    const bool is_likely = form_layout(form)->extension != EXTENSION_SDWA && !parser->implies_vcc;
    const bool is_syntax = parser->stage <= STAGE_SPELLING;
    const uint64_t rank = (uint64_t)parser->stage << 40 |
                          (uint64_t)(is_syntax ? parser->scanner->error->column : 0) << 2 |
                          (is_likely ? 2U : 0) | 1U;
    if (rank > best->rank || (rank == best->rank && !is_syntax))
        *best = (struct best_refusal){rank, *parser->scanner->error};
}

static bool try_forms(struct parser *parser, const struct opcode *op, enum suffix suffix,
                      struct best_refusal *best) {
    const char *const start = parser->scanner->at;
    for (unsigned i = 0; i < opcode_form_count(op); i++) {
        const struct form *const form = opcode_form(op, i);
        const struct layout *const layout = form_layout(form);
        if ((suffix && suffix != layout->written_suffix) || (form->flags & FORM_SECOND_HALF) ||
            !form_suits_wave(form, parser->isa.wave))
            continue;
        parser->implies_vcc = false;
        do {
            parser->scanner->at = start;
            if (parse_whole(parser, op, form))
                return true;
            if (best)
                keep_if_best(parser, form, best);
            parser->implies_vcc = !parser->implies_vcc && may_imply_vcc(parser->isa, form);
        } while (parser->implies_vcc);
    }
    parser->scanner->at = start;
    return false;
}

/* What was cut or dropped may have made it another instruction, with operands that the line does
 * not have. */
static void reread_words(struct isa isa, struct parsed_insn *parsed) {
    struct insn made;
    if (!insn_decode(isa, parsed->insn.words, parsed->insn.length, &made))
        return;
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++)
        if (!parsed->insn.operands[slot].count)
            parsed->places[slot] = NULL;
    parsed->insn = made;
}

bool parse_insn(struct scanner *scanner, struct isa isa, struct text mnemonic,
                struct parsed_insn *parsed) {
    const enum suffix suffix = take_suffix(&mnemonic);
    const struct opcode *const op = find_opcode(scanner, isa.target, mnemonic);
    if (!op)
        return false;
    struct parser parser; /* not cleared, for it is large and each reading sets what it needs */
    parsed->has_warning = false;
    parser.scanner = scanner;
    parser.isa = isa;
    parser.parsed = parsed;
    parser.insn = &parsed->insn;
    const cop_status status = scanner->error->status;
    scanner->is_quiet = true;
    const bool ok = try_forms(&parser, op, suffix, NULL);
    scanner->is_quiet = false;
    scanner->error->status = status;
    if (ok && parsed->has_warning)
        reread_words(isa, parsed);
    if (ok)
        return true;
    struct best_refusal best = {0};
    try_forms(&parser, op, suffix, &best);
    if (best.rank)
        *scanner->error = best.message;
    else
        refuse_suffix(scanner, isa, op, mnemonic, suffix);
    return false;
}

bool insn_from_text(struct isa isa, const char *text, struct insn *insn, cop_message *error) {
    struct scanner scanner = scanner_of(text_of(text), error);
    struct parsed_insn parsed;
    const struct text mnemonic = scan_name(&scanner);
    if (!parse_insn(&scanner, isa, mnemonic, &parsed))
        return false;
    *insn = parsed.insn;
    return !parsed.label.length ||
           scan_refuse(&scanner, parsed.label.start, "there are no labels here\ngive a number");
}
