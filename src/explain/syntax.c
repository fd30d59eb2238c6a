#include "explain/syntax.h"

#include "isa/example.h"

struct example example_of(const struct opcode *op, const struct target *target) {
    struct example example = {.isa = {target, target_default_wave(target)}};
    for (unsigned form = 0; form < opcode_form_count(op); form++)
        if (insn_example(example.isa, op, form, &example.insn))
            break;
    insn_example_text(example.isa, op, example.text);
    return example;
}

static bool is_access(const struct insn *insn) {
    return opcode_space(insn->op) != SPACE_NONE || opcode_unit(insn->op) == UNIT_LDS;
}

bool use_is_address(const struct insn *insn, struct use use) {
    return is_access(insn) && use.slot != SLOT_RESULT && use.slot != SLOT_DATA0 &&
           use.slot != SLOT_DATA1;
}

static const char *role_of(const struct insn *insn, enum slot slot) {
    static const char of_arithmetic[SLOT_COUNT][16] = {"the result", "the result", "a",         "b",
                                                       "c",          "A's scales", "B's scales"};
    static const char of_matrices[SLOT_COUNT][16] = {"the result", "",           "A",         "B",
                                                     "C",          "A's scales", "B's scales"};
    static const char of_memory[SLOT_COUNT][20] = {
        "the result", "", "the address", "the data", "the second data", "the base", "the offset"};
    const enum memory_space space = opcode_space(insn->op);
    if (slot == SLOT_MASK && insn->operands[SLOT_RESULT].count)
        return "a second result";
    if (opcode_has(insn->op, MATRIX))
        return slot == SLOT_SOURCE2 && (insn->operands[SLOT_RESULT].flags & OPERAND_READ)
                   ? "the indexes"
                   : of_matrices[slot];
    if (insn_mnemonic(insn) == OP_DS_SWIZZLE_B32 && slot != SLOT_RESULT)
        return "the data";
    if (slot == SLOT_BASE && (space == SPACE_BUFFER || space == SPACE_IMAGE))
        return "the descriptor";
    if (slot == SLOT_OFFSET && space == SPACE_IMAGE)
        return "the sampler";
    return is_access(insn) ? of_memory[slot] : of_arithmetic[slot];
}

static const char *type_name(enum value_type type) {
    static const char names[TYPE_COUNT][12] = {
        [TYPE_B32] = "b32",         [TYPE_I32] = "i32",          [TYPE_F32] = "f32",
        [TYPE_B64] = "b64",         [TYPE_I64] = "i64",          [TYPE_F64] = "f64",
        [TYPE_B16] = "b16",         [TYPE_I16] = "i16",          [TYPE_F16] = "f16",
        [TYPE_BF16] = "bf16",       [TYPE_PK_B16] = "2 x b16",   [TYPE_PK_I16] = "2 x i16",
        [TYPE_PK_F16] = "2 x f16",  [TYPE_PK_BF16] = "2 x bf16", [TYPE_PK_F32] = "2 x f32",
        [TYPE_MASK] = "a lane mask"};
    return names[type];
}

static void put_item(struct buffer *out, size_t start, const char *item) {
    buffer_printf(out, "%s%s", out->size > start ? ", " : "", item);
}

static void describe_implicit(const struct example *example, size_t start, struct buffer *out) {
    struct use uses[INSN_MAX_USES];
    const unsigned count = insn_uses(example->isa, &example->insn, uses);
    for (const struct use *use = uses; use < uses + count; use++) {
        const bool is_read = use->operand.flags & OPERAND_READ;
        const bool is_written = use->operand.flags & OPERAND_WRITTEN;
        const bool goes_without_saying = use->operand.code == REG_EXEC && !is_written &&
                                         opcode_unit(example->insn.op) > UNIT_SMEM;
        if (use->slot != SLOT_COUNT || use->operand.code >= REG_V0 || goes_without_saying)
            continue;
        put_item(out, start,
                 use->operand.code == SOURCE_SCC
                     ? "scc"
                     : operand_name(example->isa.target, use->operand).text);
        buffer_puts(out, !is_written ? " is read"
                         : is_read   ? " is read and written"
                                     : " is written");
    }
}

static const char *name_of_value(const struct item *item) {
    if (item->style == STYLE_LABEL)
        return "a label, or a distance in words";
    if (item->field == FIELD_EXPORT_TARGET)
        return "where the values go";
    return item->field == FIELD_IMMEDIATE ? "a constant in the instruction" : item_name(item);
}

void describe_operands(const struct example *example, struct buffer *out) {
    const struct insn *const insn = &example->insn;
    const size_t start = out->size;
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++) {
        const struct operand operand = insn->operands[slot];
        if (!operand.count)
            continue;
        put_item(out, start,
                 is_literal(operand.code) ? "the constant"
                                          : operand_name(example->isa.target, operand).text);
        buffer_printf(out, " is %s", role_of(insn, slot));
        if (slot == SLOT_RESULT && (operand.flags & OPERAND_READ))
            buffer_puts(out, " and is read too");
        if (!is_access(insn) && !opcode_has(insn->op, MATRIX))
            buffer_printf(out, " (%s)", type_name(operand.type));
    }
    for (unsigned i = 0; i < insn->form->operand_count; i++)
        if (form_operand(insn->form, i)->coding == CODING_VALUE)
            put_item(out, start, name_of_value(form_operand(insn->form, i)));
    describe_implicit(example, start, out);
}

/* Forms share most of their modifiers. */
static void put_modifiers_of(const struct form *form, size_t start, struct buffer *out) {
    for (unsigned i = 0; i < form->operand_count; i++) {
        const struct item *const item = form_operand(form, i);
        if (item->coding != CODING_VALUE && item->neg)
            buffer_list_once(out, start, "neg");
        if (item->coding != CODING_VALUE && item->abs)
            buffer_list_once(out, start, "abs");
    }
    for (unsigned i = 0; i < form->modifier_count; i++)
        if (!(form_modifier(form, i)->flags & ITEM_HIDDEN))
            buffer_list_once(out, start, item_name(form_modifier(form, i)));
}

void describe_modifiers(const struct example *example, struct buffer *out) {
    static const char extensions[][5] = {
        [EXTENSION_DPP16] = "DPP", [EXTENSION_DPP8] = "DPP8", [EXTENSION_SDWA] = "SDWA"};
    const struct opcode *const op = example->insn.op;
    const size_t start = out->size;
    for (unsigned i = 0; i < opcode_form_count(op); i++)
        if (form_layout(opcode_form(op, i))->extension == EXTENSION_NONE)
            put_modifiers_of(opcode_form(op, i), start, out);
    for (unsigned i = 0; i < opcode_form_count(op); i++)
        if (form_layout(opcode_form(op, i))->extension != EXTENSION_NONE)
            buffer_list_once(out, start, extensions[form_layout(opcode_form(op, i))->extension]);
}

const char *encoding_name(const struct example *example) {
    static const char names[][8] = {
#define NAMED(name) [FORMAT_##name] = #name
        NAMED(SOP1),   NAMED(SOP2),  NAMED(SOPC),  NAMED(SOPK),   NAMED(SOPP),
        NAMED(SMEM),   NAMED(VOP1),  NAMED(VOP2),  NAMED(VOPC),   NAMED(VOP3),
        NAMED(VOP3P),  NAMED(VOPD),  NAMED(VOPD3), NAMED(VINTRP), NAMED(VINTERP),
        NAMED(LDSDIR), NAMED(DS),    NAMED(FLAT),  NAMED(GLOBAL), NAMED(SCRATCH),
        NAMED(MUBUF),  NAMED(MTBUF), NAMED(MIMG),  NAMED(EXP),    NAMED(OTHER),
#undef NAMED
    };
    return names[insn_format(&example->insn)];
}
