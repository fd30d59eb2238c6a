#include "isa/format.h"
#include "isa/layout.h"
#include "isa/sdwa.h"

static unsigned extract(uint64_t bits, struct field field) {
    return (unsigned)(bits >> field.shift) & ((1U << field.width) - 1);
}

static const struct opcode *find_row(const struct target *target, enum format format, uint32_t word,
                                     bool *promoted) {
    const unsigned code = extract(word, layout_of_format(target, format)->code);
    const struct opcode *op = opcode_by_code(target, format, code);
    if (op || format != FORMAT_VOP3)
        return op;
    const enum format narrow = code >= promotion_base(target, FORMAT_VOP1)   ? FORMAT_VOP1
                               : code >= promotion_base(target, FORMAT_VOP2) ? FORMAT_VOP2
                                                                             : FORMAT_VOPC;
    const unsigned narrow_code = code - promotion_base(target, narrow);
    op = narrow_code < 256 ? opcode_by_code(target, narrow, narrow_code) : NULL;
    *promoted = true;
    return op && opcode_has_two_encodings(op) ? op : NULL;
}

static unsigned read_operand(const struct target *target, const struct layout *layout,
                             uint64_t bits, enum slot slot, enum operand_class kind) {
    const struct field field = layout->slots[slot];
    const unsigned value = extract(bits, field);
    switch (kind) {
    case CLASS_AGPR: return REG_A0 + value % 256;
    case CLASS_DATA: return (extract(bits, layout->acc) ? REG_A0 : REG_V0) + value;
    case CLASS_MASK: return field.width ? renumber_operand(target, value) : REG_VCC;
    case CLASS_VGPR:
    case CLASS_SOURCE: return field.width == 8 ? REG_V0 + value : renumber_operand(target, value);
    default: return renumber_operand(target, value);
    }
}

/* Scalar loads with an immediate offset. */
static unsigned decode_scalar_load(const struct target *target, const uint32_t *words,
                                   struct insn *insn) {
    const enum generation generation = target->family->generation;
    const bool has_no_register_offset = generation == GFX9
                                            ? field_get(words[0], 14, 4) == 8
                                            : renumber_operand(target, words[1] >> 25) == REG_NULL;
    const unsigned code =
        generation == GFX12 ? field_get(words[0], 13, 6) : field_get(words[0], 18, 8);
    insn->op = opcode_by_code(target, FORMAT_SMEM, code);
    if (!insn->op || !has_no_register_offset)
        return 0;
    const struct operand result = {(uint16_t)field_get(words[0], 6, 7),
                                   insn->op->slots[SLOT_RESULT].registers};
    insn->operands[SLOT_RESULT] = result;
    insn->operands[SLOT_ADDRESS] = (struct operand){(uint16_t)(2 * field_get(words[0], 0, 6)), 2};
    insn->literal = (uint64_t)sign_extend(words[1], generation == GFX12 ? 24 : 21);
    return result.code % result.count == 0 && result.code < REG_M0 ? 2 : 0;
}

struct global_fields {
    unsigned code, result, address, data, base;
    int64_t offset;
    bool unusual; /* to LDS, with AGPRs or with a scaled offset */
};

static struct global_fields read_global_fields(const struct target *target, const uint32_t *words) {
    const enum generation generation = target->family->generation;
    if (generation == GFX12)
        return (struct global_fields){
            field_get(words[0], 14, 8), words[1] & 255, words[2] & 255,
            field_get(words[1], 23, 8), words[0] & 127, sign_extend(words[2] >> 8, 24),
            field_get(words[1], 16, 1)};
    return (struct global_fields){field_get(words[0], 18, 7),
                                  words[1] >> 24,
                                  words[1] & 255,
                                  field_get(words[1], 8, 8),
                                  field_get(words[1], 16, 7),
                                  sign_extend(words[0], generation == GFX10 ? 12 : 13),
                                  field_get(words[1], 23, 1) ||
                                      (generation != GFX11 && field_get(words[0], 13, 1))};
}

/* Global loads and stores. The scalar base, if there is one, goes in SLOT_SOURCE2. */
static unsigned decode_global(const struct target *target, const uint32_t *words,
                              struct insn *insn) {
    const struct global_fields fields = read_global_fields(target, words);
    const bool has_base = fields.base < REG_M0;
    insn->op = opcode_by_code(target, FORMAT_GLOBAL, fields.code);
    if (!insn->op || fields.unusual)
        return 0;
    insn->operands[SLOT_RESULT] = (struct operand){(uint16_t)(REG_V0 + fields.result),
                                                   insn->op->slots[SLOT_RESULT].registers};
    insn->operands[SLOT_ADDRESS] =
        (struct operand){(uint16_t)(REG_V0 + fields.address), has_base ? 1 : 2};
    insn->operands[SLOT_DATA0] =
        (struct operand){(uint16_t)(REG_V0 + fields.data), insn->op->slots[SLOT_DATA0].registers};
    insn->operands[SLOT_SOURCE2] = (struct operand){(uint16_t)fields.base, has_base ? 2 : 0};
    insn->literal = (uint64_t)fields.offset;
    return insn_length(target, words, 1);
}

/* Encoding it again must give these words: any bit that the table cannot express makes it
 * unknown. */
static bool is_exact(struct isa isa, const struct insn *insn, const uint32_t *words,
                     unsigned length) {
    uint32_t again[INSN_MAX_WORDS];
    enum slot culprit;
    cop_message unused;
    if (!insn_check(isa, insn, &culprit, &unused) || insn_encode(isa, insn, again) != length)
        return false;
    for (unsigned i = 0; i < length; i++)
        if (again[i] != words[i])
            return false;
    return true;
}

unsigned insn_decode(struct isa isa, const uint32_t *words, size_t count, struct insn *insn) {
    const enum format format = format_of(isa.target, words[0]);
    const unsigned length = format == FORMAT_DS ? 2 : insn_length(isa.target, words, count);
    *insn = (struct insn){0};
    if (format == FORMAT_OTHER || length > count || length > INSN_MAX_WORDS)
        return 0;
    if (format == FORMAT_SMEM)
        return decode_scalar_load(isa.target, words, insn);
    if (format == FORMAT_GLOBAL)
        return decode_global(isa.target, words, insn);
    insn->op = find_row(isa.target, format, words[0], &insn->promoted);
    if (!insn->op)
        return 0;
    const struct layout *const layout = layout_of_insn(isa.target, insn);
    const uint64_t bits = words[0] | (layout->words > 1 ? (uint64_t)words[1] << 32 : 0);
    if (insn->op->immediate != IMMEDIATE_NONE)
        insn->immediate = (uint16_t)extract(bits, layout->immediate);
    insn->gds = extract(bits, layout->gds);
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++) {
        const unsigned registers = slot_registers(isa, insn->op, slot);
        if (registers)
            insn->operands[slot] = (struct operand){
                (uint16_t)read_operand(isa.target, layout, bits, slot, insn->op->slots[slot].kind),
                (uint16_t)registers};
    }
    if (format == FORMAT_VOP2 && length == 2 && insn->operands[SLOT_SOURCE0].code == SOURCE_SDWA)
        sdwa_decode(isa.target, words[1], insn);
    else if (length > layout->words)
        insn->literal = length - layout->words > 1 ? load64(&words[1]) : words[layout->words];
    return (insn->op->flags & MODEL_ONLY) || is_exact(isa, insn, words, length) ? length : 0;
}
