#include "model/alu/prepare.h"

#include "isa/constant.h"
#include "model/integer/integer.h"

static bool is_packed(const struct prepared_insn *prepared, enum element element) {
    return (prepared->meaning->flags & PACKED) || element_is_pair(element);
}

static bool field_bit(const struct insn *insn, enum field field, size_t bit) {
    return insn_field(insn, field) >> bit & 1;
}

/* A 16-bit float gets its own form of a float constant, and a 16-bit integer the f32's bits. */
static uint64_t narrow_constant(const struct prepared_insn *prepared, enum element element,
                                unsigned code) {
    const struct target *const target = prepared->operation.target;
    const uint32_t word = (uint32_t)inline_constant_value(code, TYPE_B32);
    uint32_t value = word;
    if (code >= CONSTANT_FLOATS && (element == ELEMENT_F16 || element == ELEMENT_F16_PAIR))
        value = (uint32_t)inline_constant_value(code, TYPE_F16);
    /* On gfx125x, op_sel has to fetch a bf16 from the f32's upper half (CDNA5 manual, 7.7.2). */
    if (code >= CONSTANT_FLOATS &&
        (element == ELEMENT_BF16_PAIR || (element == ELEMENT_BF16 && !target_in(target, GFX125X))))
        value = word >> 16;
    /* From gfx11, the packed forms that cannot select a half get the constant in both. */
    const bool repeats =
        is_packed(prepared, element) && target_in(target, FROM_GFX11) &&
        (element == ELEMENT_BF16_PAIR || !insn_takes(&prepared->insn, FIELD_OP_SEL_HI));
    return repeats ? (value & 0xffff) * 0x10001 : value;
}

static uint64_t constant_of(const struct prepared_insn *prepared, enum element element,
                            struct operand operand) {
    const uint64_t literal = prepared->insn.literal;
    const bool is_wide = element_bits(element) == 64 && operand.type != TYPE_PK_F32;
    if (is_inline_constant(operand.code))
        return is_wide ? inline_constant_value(operand.code, TYPE_B64)
                       : narrow_constant(prepared, element, operand.code);
    if (!is_wide || operand.code == LITERAL64)
        return literal;
    return element == ELEMENT_F64   ? literal << 32
           : element == ELEMENT_I64 ? (uint64_t)sign_extend(literal, 32)
                                    : literal;
}

/* Selectors 0 to 3 are a byte, 4 and 5 a half, and 6 the whole word. */
static void select_part(unsigned selector, uint8_t *shift, uint8_t *width) {
    *width = selector < 4 ? 8 : selector < 6 ? 16 : 32;
    *shift = (uint8_t)(selector < 4 ? 8 * selector : selector == 5 ? 16 : 0);
}

/* For a source of VOP3P that is a single number, neg_hi stands for abs. */
static void prepare_signs(const struct insn *insn, size_t index, struct source *source) {
    source->negates[0] |= field_bit(insn, FIELD_NEG_LO, index);
    source->takes_magnitude |= field_bit(insn, FIELD_NEG_HI, index);
}

/* In the mixed forms, op_sel_hi says that a source is a half. */
static enum element prepare_mixed(const struct insn *insn, enum element element, size_t index,
                                  struct source *source) {
    prepare_signs(insn, index, source);
    if (!field_bit(insn, FIELD_OP_SEL_HI, index))
        return ELEMENT_F32;
    source->shift[0] = field_bit(insn, FIELD_OP_SEL, index) ? 16 : 0;
    return element == ELEMENT_MIXED_F16 ? ELEMENT_F16 : ELEMENT_BF16;
}

static void prepare_halves(const struct prepared_insn *prepared, enum element element, size_t index,
                           struct source *source) {
    const struct insn *const insn = &prepared->insn;
    const uint8_t half = element_is_pair(element) ? 16 : (uint8_t)element_bits(element);
    const bool is_scalar = source->operand.code < REG_V0;
    source->shift[1] = half;
    if (insn_takes(insn, FIELD_OP_SEL_HI)) {
        source->shift[0] = field_bit(insn, FIELD_OP_SEL, index) ? half : 0;
        source->shift[1] = field_bit(insn, FIELD_OP_SEL_HI, index) ? half : 0;
    }
    /* gfx125x reads one word of a scalar, for both f32 (CDNA5 manual, 7.7.1). */
    if (half == 32 && is_scalar && target_in(prepared->operation.target, GFX125X))
        source->shift[0] = source->shift[1] = 0;
    if (element_is_float(element) || element == ELEMENT_F16_PAIR || element == ELEMENT_BF16_PAIR) {
        source->negates[0] |= field_bit(insn, FIELD_NEG_LO, index);
        source->negates[1] |= field_bit(insn, FIELD_NEG_HI, index);
    }
}

static void add_source(struct prepared_insn *prepared, struct operand operand) {
    const struct insn *const insn = &prepared->insn;
    const size_t index = prepared->source_count++;
    struct source *const source = &prepared->sources[index];
    enum element element = prepared->meaning->sources[index];
    const bool negates = operand.flags & OPERAND_NEG;
    *source = (struct source){.operand = operand,
                              .width = 32,
                              .extends_sign = operand.flags & OPERAND_SEXT,
                              .takes_magnitude = operand.flags & OPERAND_ABS,
                              .negates = {negates, negates}};
    if (element == ELEMENT_MIXED_F16 || element == ELEMENT_MIXED_BF16)
        element = prepare_mixed(insn, element, index, source);
    else if (is_packed(prepared, element))
        prepare_halves(prepared, element, index, source);
    else if (insn_extension(insn) == EXTENSION_SDWA && index < 2)
        select_part(insn_field(insn, index ? FIELD_SRC1_SEL : FIELD_SRC0_SEL), source->shift,
                    &source->width);
    else if (element_is_float(element) && insn_takes(insn, FIELD_NEG_HI))
        prepare_signs(insn, index, source);
    else if ((operand.flags & OPERAND_HIGH) && element_bits(element) <= 16 &&
             !(prepared->meaning->flags & OWN_OP_SEL))
        source->shift[0] = 16;
    prepared->operation.op_sel |= (uint8_t)((operand.flags & OPERAND_HIGH ? 1U : 0U) << index);
    prepared->operation.sources[index] = element;
    if (is_inline_constant(operand.code) || is_literal(operand.code)) {
        source->constant = constant_of(prepared, element, operand);
        source->operand.count = 0;
    }
    source->is_plain = element_bits(element) >= 32 && source->width == 32 && !source->shift[0] &&
                       !is_packed(prepared, element) && !source->negates[0] &&
                       !source->takes_magnitude;
}

static void add_sources(struct isa isa, struct prepared_insn *prepared) {
    const struct insn *const insn = &prepared->insn;
    const struct meaning *const meaning = prepared->meaning;
    if (meaning->flags & READS_FLAG)
        prepared->flags_in = prepared->operation.is_scalar ? (struct operand){SOURCE_SCC, 1}
                                                           : lane_mask_at(isa, REG_VCC);
    for (enum slot slot = SLOT_SOURCE0; slot <= SLOT_SOURCE2; slot++) {
        const struct operand operand = insn->operands[slot];
        if (operand.count && operand.type == TYPE_MASK && (meaning->flags & READS_FLAG))
            prepared->flags_in = operand;
        else if (operand.count && meaning->sources[prepared->source_count])
            add_source(prepared, operand);
    }
    if (meaning->flags & TAKES_IMMEDIATE) {
        add_source(prepared, (struct operand){CONSTANT_ZERO, 1});
        prepared->sources[prepared->source_count - 1].constant = insn_field(insn, FIELD_IMMEDIATE);
    }
    if ((meaning->flags & ACCUMULATES) && prepared->source_count < MOST_SOURCES) {
        const struct operand old = prepared->result;
        add_source(prepared,
                   (struct operand){old.code, old.count, old.type, old.flags & OPERAND_HIGH});
    }
    if (prepared->operation.is_scalar && (meaning->flags & SETS_EXEC))
        add_source(prepared, (struct operand){REG_EXEC, prepared->result.count});
}

/* gfx9 clears the upper half, but for the instructions that can write either half. Those that
 * accumulate or hold a constant clear it by the manual, and keep it by LLVM's
 * zeroesHigh16BitsOfDest. From gfx10 on, it is kept. */
static enum rest upper_half(const struct prepared_insn *prepared) {
    const struct target *const target = prepared->operation.target;
    const unsigned flags = prepared->meaning->flags;
    if (prepared->operation.is_scalar || ((flags & CLEARS_HIGH) && target_in(target, UNTIL_GFX10)))
        return REST_ZERO;
    if (!target_in(target, ANY_GFX9) || (flags & LOW_HALF) ||
        insn_takes(&prepared->insn, FIELD_OP_SEL))
        return REST_KEPT;
    return prepared->source_count == 3 &&
                   ((flags & ACCUMULATES) || insn_format(&prepared->insn) == FORMAT_VOP2)
               ? REST_DISPUTED
               : REST_ZERO;
}

static void prepare_result(struct prepared_insn *prepared) {
    const struct insn *const insn = &prepared->insn;
    const unsigned flags = prepared->meaning->flags;
    const bool is_high = (prepared->result.flags & OPERAND_HIGH) || (flags & HIGH_HALF);
    prepared->result_width = 32;
    prepared->operation.op_sel |= prepared->result.flags & OPERAND_HIGH ? 8 : 0;
    if (insn_takes(insn, FIELD_DST_SEL)) {
        select_part(insn_field(insn, FIELD_DST_SEL), &prepared->result_shift,
                    &prepared->result_width);
        prepared->rest = (uint8_t)insn_field(insn, FIELD_DST_UNUSED);
    } else if (element_bits(prepared->operation.result) == 16 && !(flags & PACKED)) {
        prepared->result_width = 16;
        prepared->result_shift = is_high ? 16 : 0;
        prepared->rest = (uint8_t)(is_high ? REST_KEPT : upper_half(prepared));
    }
}

static bool cancels(const struct prepared_insn *prepared) {
    const struct meaning *const meaning = prepared->meaning;
    const struct source *const sources = prepared->sources;
    const enum primitive primitive = first_primitive(meaning->variant);
    return (meaning->function == FUNCTION_integer_sum
                ? primitive == PRIMITIVE_SUB
                : meaning->function == FUNCTION_integer_combine && primitive == PRIMITIVE_XOR) &&
           !prepared->has_dpp && sources[0].is_plain && sources[1].is_plain &&
           sources[0].operand.count && sources[0].operand.code == sources[1].operand.code;
}

static void prepare_address(struct prepared_insn *prepared) {
    const struct insn *const insn = &prepared->insn;
    prepared->has_two_addresses = insn_has_two_addresses(insn);
    prepared->copies_to_lds =
        prepared->meaning->action == ACTION_COPY || insn_field(insn, FIELD_LDS);
    prepared->offsets[0] = insn_byte_offset(insn, 0);
    prepared->offsets[1] = insn_byte_offset(insn, prepared->has_two_addresses);
    prepared->scale = insn_field(insn, FIELD_SCALE_OFFSET) ? opcode_behaviour(insn->op)->bytes : 1;
}

void prepare_insn(struct isa isa, struct prepared_insn *prepared) {
    const struct insn *const insn = &prepared->insn;
    const struct meaning *const meaning = meaning_of(insn->op);
    const enum extension extension = insn_extension(insn);
    *prepared = (struct prepared_insn){*insn, meaning, .result = insn->operands[SLOT_RESULT]};
    if (opcode_space(insn->op) != SPACE_NONE)
        prepare_address(prepared);
    if (!meaning->sources[0])
        return;
    prepared->operation = (struct operation){
        .target = isa.target,
        .result = meaning->result,
        .variant = meaning->variant,
        .is_scalar = meaning->action == ACTION_SALU,
        .clamp = insn_field(insn, FIELD_CLAMP) && !(meaning->flags & IGNORES_CLAMP),
        .omod = (uint8_t)insn_field(insn, FIELD_OMOD),
        .op_sel = (uint8_t)insn_field(insn, FIELD_OP_SEL),
        .neg = (uint8_t)insn_field(insn, FIELD_NEG_LO),
        .selector = (uint8_t)(insn_field(insn, FIELD_BYTE_SEL) | insn_field(insn, FIELD_SCALE_SEL) |
                              insn_field(insn, FIELD_BITOP3)),
    };
    prepared->has_dpp = extension == EXTENSION_DPP16 || extension == EXTENSION_DPP8;
    add_sources(isa, prepared);
    prepare_result(prepared);
    if ((meaning->flags & PACKED) && !element_is_float(meaning->result)) {
        prepared->negates_integers[0] = insn_field(insn, FIELD_NEG_LO);
        prepared->negates_integers[1] = insn_field(insn, FIELD_NEG_HI);
    }
    prepared->cancels = cancels(prepared);
    prepared->has_fast_path = suits_fast_path(prepared);
}
