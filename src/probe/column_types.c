/* One pass over the body follows each input through copies and through memory, to the first
 * instruction that takes it for something. */
#include "probe/column_types.h"

#include "model/meaning.h"
#include "probe/body.h"

enum { NO_INPUT, FROM_MEMORY = MOST_COLUMNS + 1, MOST_BODY_WORDS = 1 << 16 };

/* What a register holds: a copy of an input, something loaded, or a result of some type. */
struct content {
    uint8_t origin; /* an input's column plus one, or one of the two values above */
    bool is_odd;    /* of something loaded: whether it is the second word of a pair */
    struct column_type type;
};

struct survey {
    struct content registers[OPERAND_CODES];
    struct column_type inputs[MOST_COLUMNS];
    bool is_settled[MOST_COLUMNS];       /* an input that has been more than moved about */
    struct content stored[MOST_COLUMNS]; /* FROM_MEMORY for an input that has gone there */
    enum value_type in_memory;           /* what the body's atomics take memory for */
};

static struct column_type type_of(enum value_type type, unsigned count, unsigned index,
                                  bool is_high) {
    static const struct column_type types[TYPE_COUNT] = {
        [TYPE_B32] = {32},
        [TYPE_I32] = {32},
        [TYPE_F32] = {32, 0, true, FLOAT_F32},
        [TYPE_B64] = {64},
        [TYPE_I64] = {64},
        [TYPE_F64] = {64, 0, true, FLOAT_F64},
        [TYPE_B16] = {16},
        [TYPE_I16] = {16},
        [TYPE_F16] = {16, 0, true, FLOAT_F16},
        [TYPE_BF16] = {16, 0, true, FLOAT_BF16},
        [TYPE_PK_B16] = {16, LOW_PART | HIGH_PART},
        [TYPE_PK_I16] = {16, LOW_PART | HIGH_PART},
        [TYPE_PK_F16] = {16, LOW_PART | HIGH_PART, true, FLOAT_F16},
        [TYPE_PK_BF16] = {16, LOW_PART | HIGH_PART, true, FLOAT_BF16},
        [TYPE_PK_F32] = {32, 0, true, FLOAT_F32},
        [TYPE_MASK] = {32},
    };
    struct column_type found = types[type];
    if (found.bits == 64)
        found.parts = index % 2 ? HIGH_PART : LOW_PART;
    if (found.bits == 16 && !found.parts)
        found.parts = count > 1 ? LOW_PART | HIGH_PART : is_high ? HIGH_PART : LOW_PART;
    return found;
}

static bool are_halves_alike(struct column_type a, struct column_type b) {
    return a.bits == 16 && b.bits == 16 && a.is_float == b.is_float && a.format == b.format;
}

static void note_use(struct survey *survey, unsigned code, struct column_type type, bool settles) {
    const unsigned origin = survey->registers[code].origin;
    if (origin == NO_INPUT || origin == FROM_MEMORY)
        return;
    struct column_type *const input = &survey->inputs[origin - 1];
    if (are_halves_alike(*input, type))
        input->parts |= type.parts;
    else if (!input->bits || (settles && !survey->is_settled[origin - 1]) ||
             (type.is_float && !input->is_float))
        *input = type;
    survey->is_settled[origin - 1] |= settles;
}

/* The operand that the instruction copies to its result, or SLOT_COUNT. */
static enum slot copied_slot(const struct insn *insn) {
    const struct meaning *const meaning = meaning_of(insn->op);
    if (meaning->action == ACTION_DS_PERMUTE || meaning->action == ACTION_DS_BPERMUTE)
        return SLOT_DATA0;
    return meaning_is_move(meaning) || meaning->action == ACTION_DS_SWIZZLE ||
                   meaning->action == ACTION_LANES
               ? SLOT_SOURCE0
               : SLOT_COUNT;
}

static enum value_type type_in_memory(const struct insn *insn) {
    switch (meaning_of(insn->op)->result) {
    case ELEMENT_F16: return TYPE_PK_F16;
    case ELEMENT_BF16: return TYPE_PK_BF16;
    case ELEMENT_F32: return TYPE_F32;
    case ELEMENT_F64: return TYPE_F64;
    case ELEMENT_U64:
    case ELEMENT_I64: return TYPE_B64;
    default: return TYPE_B32;
    }
}

static void note_read(struct survey *survey, const struct insn *insn, struct use use) {
    const struct operand operand = use.operand;
    const bool is_access = opcode_has(insn->op, LOADS | STORES);
    /* An address is no value, and a result's old value is mostly just kept. */
    if (is_access ? use.slot != SLOT_DATA0 && use.slot != SLOT_DATA1
                  : use.slot == SLOT_RESULT && copied_slot(insn) != SLOT_COUNT)
        return;
    for (unsigned i = 0; i < operand.count; i++) {
        const unsigned origin = survey->registers[operand.code + i].origin;
        const bool only_moves = is_access || use.slot == copied_slot(insn);
        note_use(survey, operand.code + i,
                 type_of(operand.type, operand.count, i, operand.flags & OPERAND_HIGH),
                 !only_moves);
        if (is_access && origin != NO_INPUT && origin != FROM_MEMORY)
            survey->stored[origin - 1] = (struct content){FROM_MEMORY, i % 2};
    }
}

static void note_write(struct survey *survey, const struct insn *insn, struct use use) {
    const struct operand operand = use.operand;
    const enum slot from = use.slot == SLOT_RESULT ? copied_slot(insn) : SLOT_COUNT;
    for (unsigned i = 0; i < operand.count; i++) {
        struct content *const content = &survey->registers[operand.code + i];
        struct column_type type =
            type_of(operand.type, operand.count, i, operand.flags & OPERAND_HIGH);
        type.parts |= are_halves_alike(content->type, type) ? content->type.parts : 0;
        if (opcode_has(insn->op, LOADS))
            *content = (struct content){FROM_MEMORY, i % 2};
        else if (from != SLOT_COUNT && i < insn->operands[from].count && type.bits != 16)
            *content = survey->registers[insn->operands[from].code + i];
        else
            *content = (struct content){.type = type};
    }
}

/* Modifiers may choose an operand's half, and in a mixed instruction its type too. */
static void apply_selectors(const struct insn *insn, struct use *use) {
    enum { SDWA_WORD_1 = 5 };
    const struct meaning *const meaning = meaning_of(insn->op);
    const unsigned source = use->slot - (unsigned)SLOT_SOURCE0;
    const enum element element = source < MOST_SOURCES ? meaning->sources[source] : ELEMENT_NONE;
    const enum field selector = use->slot == SLOT_RESULT ? FIELD_DST_SEL
                                : source == 0            ? FIELD_SRC0_SEL
                                                         : FIELD_SRC1_SEL;
    bool is_high = insn_field(insn, selector) == SDWA_WORD_1 ||
                   (use->slot == SLOT_RESULT && (meaning->flags & HIGH_HALF));
    if (element == ELEMENT_MIXED_F16 || element == ELEMENT_MIXED_BF16) {
        const enum value_type half = element == ELEMENT_MIXED_F16 ? TYPE_F16 : TYPE_BF16;
        use->operand.type =
            (uint8_t)(insn_field(insn, FIELD_OP_SEL_HI) >> source & 1 ? half : TYPE_F32);
        is_high = insn_field(insn, FIELD_OP_SEL) >> source & 1;
    }
    use->operand.flags |= is_high ? OPERAND_HIGH : 0;
}

static void follow(struct survey *survey, struct isa isa, const struct insn *insn) {
    struct use uses[INSN_MAX_USES];
    const unsigned count = insn_uses(isa, insn, uses);
    if (opcode_has(insn->op, LOADS) && opcode_has(insn->op, STORES) &&
        type_in_memory(insn) != TYPE_B32)
        survey->in_memory = type_in_memory(insn);
    for (unsigned i = 0; i < count; i++)
        apply_selectors(insn, &uses[i]);
    for (unsigned i = 0; i < count; i++)
        if (uses[i].operand.flags & OPERAND_READ)
            note_read(survey, insn, uses[i]);
    for (unsigned i = 0; i < count; i++)
        if (uses[i].operand.flags & OPERAND_WRITTEN)
            note_write(survey, insn, uses[i]);
}

static struct column_type type_of_content(const struct survey *survey, struct content content) {
    if (content.origin == FROM_MEMORY)
        return type_of(survey->in_memory, 2, content.is_odd ? 1 : 0, false);
    return content.origin == NO_INPUT ? content.type : survey->inputs[content.origin - 1];
}

/* Half of a 64-bit value, without the other half beside it, is just bits. */
static void split_broken_pairs(struct column_type *types, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        const bool is_pair = i + 1 < count && types[i].parts == LOW_PART &&
                             types[i + 1].bits == 64 && types[i + 1].parts == HIGH_PART &&
                             types[i].is_float == types[i + 1].is_float;
        if (types[i].bits == 64 && is_pair)
            i++;
        else if (types[i].bits == 64)
            types[i] = type_of(TYPE_B32, 1, 0, false);
    }
}

static void survey_body(const struct body *body, const cop_probe *probe,
                        struct column_types *types) {
    const struct columns inputs = probe_inputs(probe);
    const struct columns outputs = probe_outputs(probe);
    struct survey survey = {.in_memory = TYPE_B32};
    for (unsigned i = 0; i < inputs.count; i++)
        survey.registers[column_code(inputs.items[i])].origin = (uint8_t)(i + 1);
    for (size_t i = 0; i < body_statement_count(body); i++)
        if (body_statements(body)[i].insn.op)
            follow(&survey, body->assembler.isa, &body_statements(body)[i].insn);
    for (unsigned i = 0; i < inputs.count; i++)
        if (survey.stored[i].origin && !survey.is_settled[i])
            survey.inputs[i] = type_of_content(&survey, survey.stored[i]);
    split_broken_pairs(survey.inputs, inputs.count);
    memcpy(types->inputs, survey.inputs, sizeof survey.inputs);
    for (unsigned i = 0; i < outputs.count; i++)
        types->outputs[i] =
            type_of_content(&survey, survey.registers[column_code(outputs.items[i])]);
    split_broken_pairs(types->outputs, outputs.count);
}

struct column_types probe_column_types(const cop_probe *probe) {
    const struct isa isa = {probe->target.target, probe_wave(probe)};
    struct column_types types = {0};
    struct body body = {0};
    cop_message problem = {0};
    if (isa.target && body_assemble(&body, isa, probe_body(probe), MOST_BODY_WORDS, &problem))
        survey_body(&body, probe, &types);
    types.lacked_memory = problem.status == COP_NO_MEMORY;
    body_free(&body);
    return types;
}
