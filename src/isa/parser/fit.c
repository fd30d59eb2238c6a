/* Fits the operands, as they were written, to the form that is being tried. */
#include "isa/encode.h"
#include "isa/parser/parser.h"
#include "isa/sizing.h"

enum { SIGNS = OPERAND_NEG | OPERAND_ABS };

/* In the true16 form every 16-bit VGPR has .l or .h, and in the other none has. */
static bool check_spelling(struct parser *parser, const struct item *item,
                           const struct written_operand *written) {
    const bool has_half = written->reg.flags & OPERAND_HALF;
    if (!is_vgpr(written->reg.code) || has_half == ((item->uses & OPERAND_HALF) != 0))
        return true;
    const unsigned number = written->reg.code - REG_V0;
    if (!has_half)
        return scan_refuse(parser->scanner, written->place,
                           "the %s has 16 bits, and must name its half\nwrite v%u.l or v%u.h, as "
                           "for the other operands",
                           item_name(item), number, number);
    if (target_in(parser->isa.target, UNTIL_GFX10))
        return scan_refuse(parser->scanner, written->place,
                           "%s has no .l and .h\nwrite v%u; op_sel or SDWA chooses a half",
                           parser->isa.target->name, number);
    return scan_refuse(
        parser->scanner, written->place,
        "the %s is a whole register here\nwrite v%u; either all 16-bit VGPRs have .l "
        "or .h, or none has",
        item_name(item), number);
}

static bool check_modifiers(struct parser *parser, const struct item *item, const char *place,
                            struct operand operand) {
    const char *const lacking = (operand.flags & OPERAND_NEG) && !item->neg     ? "neg"
                                : (operand.flags & OPERAND_ABS) && !item->abs   ? "abs"
                                : (operand.flags & OPERAND_SEXT) && !item->sext ? "sext"
                                                                                : NULL;
    if (lacking)
        return scan_refuse(
            parser->scanner, place, "in this form the %s takes no %s\n%s", item_name(item), lacking,
            operand.flags & OPERAND_SEXT             ? "sext is for the integers of an _sdwa form"
            : insn_takes(parser->insn, FIELD_NEG_LO) ? "use neg_lo and neg_hi"
            : insn_format(parser->insn) == FORMAT_VOPD
                ? "VOPD has no room for it: use two instructions"
            : opcode_unit(parser->insn->op) != UNIT_VALU
                ? "only vector instructions take neg and abs"
            : !(item->flags & ITEM_TAKES_SIGNS) ? "neg and abs are for floats"
            : insn_format(parser->insn) <= FORMAT_VOPC
                ? "leave out _e32 where there is an _e64 form"
                : "apply it in an instruction before");
    if ((item->flags & ITEM_HALF_IN_NUMBER) && is_vgpr(operand.code) &&
        operand.code >= REG_V0 + 128)
        return scan_refuse(
            parser->scanner, place,
            "in this form a 16-bit operand is one of v0 to v127\nuse the _e64 form, or "
            "a lower register");
    return true;
}

static bool keep_literal(struct parser *parser, const struct written_operand *written,
                         struct constant constant) {
    struct insn *const insn = parser->insn;
    /* For a vector instruction LLVM compares literals as written: -1 << 31 is not 0x80000000. */
    const bool counts_as_written = opcode_unit(insn->op) == UNIT_VALU &&
                                   !written->number.is_float && !written->number.signs &&
                                   (uint32_t)written->number.integer == constant.literal;
    const uint64_t compared =
        counts_as_written ? (uint64_t)written->number.integer : constant.literal;
    const unsigned start = insn->form->words;
    const unsigned end = start + literal_words(constant.code);
    if (parser->has_literal &&
        (parser->written_literal != compared || end > MAX(insn->length, start + 1)))
        return scan_refuse(
            parser->scanner, written->place,
            "an instruction has room for one literal only\nmove one of the numbers to "
            "a register first; -16 to 64 need no literal");
    parser->has_literal = true;
    parser->written_literal = compared;
    insn->literal = constant.literal;
    insn->length = (uint8_t)MAX(insn->length, end);
    memcpy(insn->words + start, &constant.literal, sizeof constant.literal);
    return true;
}

/* Where no literal fits, LLVM still takes lit() of an inline constant, and writes no literal. */
static bool keep_missing_literal(struct parser *parser, const struct item *item,
                                 const struct written_operand *written) {
    struct number plain = written->number;
    struct constant constant;
    plain.forcing = UNFORCED;
    if (number_encode(parser->isa.target, item, &plain, &constant) == NUMBER_FITS &&
        !is_literal(constant.code) && !insn_extension(parser->insn) &&
        (item->accepts & KIND_VGPR) && (item->accepts & KIND_NUMBERED)) {
        parser_warn(
            parser, written->place,
            "there is no room for this literal, and it is left out, as in LLVM\nremove lit()");
        parser->lacks_literal = true;
    }
    return true;
}

static bool fit_number(struct parser *parser, const struct item *item,
                       struct written_operand *written, struct operand *operand) {
    struct constant constant;
    /* Where no bit holds neg and abs, LLVM applies them to the number. */
    if (!item->neg && (item->flags & ITEM_TAKES_SIGNS) && item->coding != CODING_CONSTANT) {
        written->number.signs = operand->flags & SIGNS;
        operand->flags &= (uint8_t)~SIGNS;
    }
    operand->code = CONSTANT_ZERO;
    if (!(item->accepts & (KIND_INLINE | KIND_LITERAL)))
        return true;
    const enum number_fault fault =
        number_encode(parser->isa.target, item, &written->number, &constant);
    if (fault != NUMBER_FITS)
        return refuse_number(parser, item, written, fault);
    if (item->type == TYPE_F64 && (operand->flags & SIGNS) && !written->number.is_float &&
        is_literal(constant.code))
        return refuse_number(parser, item, written, NUMBER_HAS_SIGNS);
    if (item->type == TYPE_F64 && constant.code == LITERAL && written->number.is_float &&
        (uint32_t)load64(&written->number.real))
        parser_warn(
            parser, written->place,
            "a literal holds only the upper 32 bits of an f64, and the rest is dropped, as in "
            "LLVM\nput the number in two registers first");
    operand->code = constant.code;
    const bool has_room =
        item->accepts & (constant.code == LITERAL ? KIND_LITERAL : KIND_LITERAL64);
    if (is_literal(constant.code) && !has_room && written->number.forcing &&
        target_in(parser->isa.target, ANY_GFX9))
        return keep_missing_literal(parser, item, written);
    return !is_literal(constant.code) || !has_room || keep_literal(parser, written, constant);
}

/* LLVM cuts the code of src_scc and its like to fit a narrow field, which names another register.
 */
static void cut_to_field(struct parser *parser, struct operand *operand, const char *place) {
    const struct target *const target = parser->isa.target;
    const struct operand_name written = operand_name(target, *operand);
    operand->code = (uint16_t)renumber_operand(target, operand->code % SCALAR_REGISTERS);
    parser_warn(parser, place, "%s does not fit here, and becomes %s, as in LLVM\nuse an SGPR",
                written.text, operand_name(target, *operand).text);
}

/* The checks for all but a plain register where one is wanted. Returns its kind, or 0. */
__attribute__((noinline)) static unsigned fit_unusual(struct parser *parser,
                                                      const struct item *item,
                                                      struct written_operand *written,
                                                      struct operand *operand) {
    parser->stage = STAGE_SPELLING;
    if ((operand->flags & OPERAND_HALF) && !check_spelling(parser, item, written))
        return 0;
    parser->stage = STAGE_OPERANDS;
    parser->lacks_literal = false;
    if (written->kind != WRITTEN_OFF && !operand->count)
        operand->count = simple_size(parser->isa, item);
    if (written->kind == WRITTEN_NUMBER && !fit_number(parser, item, written, operand))
        return 0;
    const unsigned kind = operand->count ? operand_kind(parser->isa.target, *operand) : KIND_OFF;
    if ((!(kind & item->accepts) && !(kind == KIND_LITERAL && parser->lacks_literal)) ||
        is_reserved_for_off(item, *operand))
        return refuse_kind(parser, item, written, *operand);
    if (((operand->flags & (SIGNS | OPERAND_SEXT)) || (item->flags & ITEM_HALF_IN_NUMBER)) &&
        !check_modifiers(parser, item, written->place, *operand))
        return 0;
    if (kind == KIND_NULL && item->off) /* they have the same code */
        *operand = (struct operand){0};
    if (item->flags & ITEM_REPEATS) /* LLVM does not look at what is written here */
        *operand = parser->insn->operands[item->slot - 1];
    if ((kind & (KIND_READ_ONLY | KIND_APERTURE | KIND_INLINE)) && bits_width(&item->bits) < 8)
        cut_to_field(parser, operand, written->place);
    if (kind == KIND_NULL && item->scale && renumber_operand(parser->isa.target, REG_NULL) % 2)
        parser_warn(parser, written->place,
                    "null does not fit here, and becomes a number that is no register, as in "
                    "LLVM\nuse SGPRs");
    return kind;
}

/* The kind, as in a kind_table, of a register that the item takes just as it is written; else 0. */
static inline unsigned plain_kind(struct isa isa, const struct item *item, struct operand reg) {
    if (!item->is_simple || reg.flags || reg.count != simple_size(isa, item) || reg.code >= REG_A0)
        return 0;
    /* The targets number M0 and null differently, so those are not plain. */
    const unsigned kind = tabled_kind(kind_table_of(isa.target), reg);
    return kind & item->accepts & (KIND_VGPR | KIND_NUMBERED | KIND_VCC | KIND_EXEC) ? kind : 0;
}

/* Sets `*has_more_to_check` unless the operand is plain. */
static inline bool fit_operand(struct parser *parser, const struct item *item,
                               struct written_operand *written, bool *has_more_to_check) {
    struct insn *const insn = parser->insn;
    const struct operand reg = written->reg;
    struct operand *const operand = &insn->operands[item->slot];
    unsigned kind = plain_kind(parser->isa, item, reg);
    *operand = (struct operand){reg.code, reg.count, item->type, (uint8_t)(reg.flags | item->uses)};
    parser->parsed->places[item->slot] = written->place;
    if (kind && item->uses <= (OPERAND_READ | OPERAND_WRITTEN) && !item->high) {
        put_low_bits(insn->words, item, reg.code);
    } else {
        kind = fit_unusual(parser, item, written, operand);
        if (!kind)
            return false;
        insn_put_operand(parser->isa.target, insn->words, item, *operand);
        kind |= askew_if_tuple(*operand);
        *has_more_to_check |=
            !item->is_simple || item->high || operand->count != simple_size(parser->isa, item);
    }
    insn->bus_reads = (uint8_t)(insn->bus_reads + ((kind & item->bus_kinds) != 0));
    insn->may_be_askew |= (kind & KIND_ASKEW) != 0;
    return true;
}

static bool fit_scattered(struct parser *parser, const struct item *item, const char *place) {
    const struct image_address *const written = &parser->address;
    struct image_address wanted;
    image_read_address(parser->isa, parser->insn, item, &wanted);
    if (written->count != wanted.count)
        return scan_refuse(
            parser->scanner, place,
            "with this dim and a16 the address has %u part%s, not %u\nlist them like "
            "[v4, v5]; the last is a range where they do not all fit",
            wanted.count, wanted.count == 1 ? "" : "s", written->count);
    for (unsigned i = 0; i < wanted.count; i++) {
        const struct operand part = written->parts[i];
        if (!is_vgpr(part.code) || part.flags || part.count != wanted.parts[i].count)
            return scan_refuse(parser->scanner, place,
                               "part %u of the address must be %u VGPR%s, not %s\nthe parts follow "
                               "from dim and a16",
                               i + 1, wanted.parts[i].count, wanted.parts[i].count == 1 ? "" : "s",
                               operand_name(parser->isa.target, part).text);
    }
    parser->insn->length = (uint8_t)image_write_address(parser->isa, written, parser->insn);
    return true;
}

/* LLVM lets two wrong sizes pass. From gfx90a, a float source of DPP may be one register or two. On
 * gfx10, a scratch access may have off for its VGPR and null for its scalar address, though that
 * null means off too. */
static bool forgives_size(struct parser *parser, const struct item *item, const char *place) {
    const struct operand operand = parser->insn->operands[item->slot];
    const bool is_pair = insn_extension(parser->insn) == EXTENSION_DPP16 &&
                         (item->flags & ITEM_TAKES_SIGNS) && operand.count <= 2 &&
                         target_in(parser->isa.target, WITH_UNIFIED_AGPRS);
    const bool has_null =
        item->sizing == SIZING_SCRATCH_ADDRESS && !operand.count &&
        parser->written[parser->insn->form->operand_count - 1].reg.code == REG_NULL;
    if (is_pair || has_null)
        parser_warn(parser, place,
                    "the %s has another size, and starts at v%u, as in LLVM\nwrite it so",
                    item_name(item), operand.code % 256U);
    return is_pair || has_null;
}

/* Sizes depend on other operands and on modifiers, so they are checked when all are in the words.
 */
static bool check_size(struct parser *parser, const struct item *item, const char *place) {
    const struct operand operand = parser->insn->operands[item->slot];
    if (item->flags & ITEM_SCATTERED)
        return fit_scattered(parser, item, place);
    const unsigned size = operand_size(parser->isa, parser->insn, item);
    const bool is_unwanted_result = !size && item->slot == SLOT_RESULT; /* a rule explains that */
    if (operand.count != size && forgives_size(parser, item, place))
        return true;
    return operand.count == size || is_unwanted_result ||
           (item->sizing == SIZING_IMAGE_ADDRESS &&
            image_address_may_have(parser->isa, parser->insn, item, operand.count)) ||
           refuse_width(parser, item, place, operand, size);
}

/* op_sel may choose a half too, and must then agree with .l and .h. */
static bool settle_half(struct parser *parser, const struct item *item, const char *place,
                        const uint32_t *before) {
    struct operand *const operand = &parser->insn->operands[item->slot];
    const bool is_selected = bit_get(before, item->high);
    const struct item *const op_sel = form_value(parser->insn->form, FIELD_OP_SEL);
    const bool is_listed = op_sel_lists(op_sel, item);
    if ((operand->flags & OPERAND_HALF) && is_vgpr(operand->code) && is_listed &&
        (bits_get(before, &op_sel->bits) & op_sel->mask) &&
        is_selected != ((operand->flags & OPERAND_HIGH) != 0))
        return scan_refuse(
            parser->scanner, place,
            "op_sel chooses the other half of %s\nleave op_sel out: .l and .h set it",
            operand_name(parser->isa.target, *operand).text);
    operand->flags |= is_selected ? OPERAND_HIGH : 0;
    return true;
}

bool fit_operands(struct parser *parser) {
    const struct form form = *parser->insn->form;
    uint32_t before[2];
    bool has_more_to_check = false;
    memcpy(before, parser->insn->words, sizeof before);
    parser->stage = STAGE_OPERANDS;
    for (unsigned i = 0; i < form.operand_count; i++) {
        const struct item *const item = form_operand(&form, i);
        struct written_operand *const written = &parser->written[i];
        if (item->coding == CODING_VALUE)
            continue;
        if (!fit_operand(parser, item, written, &has_more_to_check))
            return false;
    }
    for (unsigned i = 0; i < form.operand_count && has_more_to_check; i++) {
        const struct item *const item = form_operand(&form, i);
        const char *const place = parser->written[i].place;
        if (item->coding != CODING_VALUE &&
            (!check_size(parser, item, place) ||
             (item->high && !settle_half(parser, item, place, before))))
            return false;
    }
    return true;
}
