/* From words to an instruction. */
#include "isa/encode.h"
#include "isa/sizing.h"
#include "isa/tables.h"

/* Compiling these steps into each of their three callers saves a fifth of the time. */
#define ALWAYS_INLINE __attribute__((always_inline)) static inline

static const struct encoding *encoding_of(const struct target *target, uint32_t word,
                                          bool is_second_half) {
    const uint8_t *const table = prefix_tables[prefix_tables_of_set[target->set][is_second_half]];
    return &encodings[table[word >> (32 - PREFIX_BITS)]];
}

enum format format_of(const struct target *target, uint32_t word) {
    return encoding_of(target, word, false)->format;
}

static unsigned modifier_flags(const uint32_t *words, const struct item *item) {
    return (item->neg && bit_get(words, item->neg) ? OPERAND_NEG : 0) |
           (item->abs && bit_get(words, item->abs) ? OPERAND_ABS : 0) |
           (item->sext && bit_get(words, item->sext) ? OPERAND_SEXT : 0) |
           (item->high && bit_get(words, item->high) ? OPERAND_HIGH : 0U);
}

static bool read_scattered(struct isa isa, const struct item *item, struct insn *insn) {
    struct image_address address;
    struct insn again = {.words = {insn->words[0], insn->words[1]}};
    image_read_address(isa, insn, item, &address);
    if (target_in(isa.target, FROM_GFX12)) {
        again.words[1] &= insn_takes(insn, FIELD_UNORM) ? UINT32_MAX : 0xffffff;
        again.words[2] = insn->words[2] % 256;
    }
    insn->length = (uint8_t)image_write_address(isa, &address, &again);
    insn->has_stray_bits |= memcmp(again.words, insn->words, sizeof(uint32_t) * insn->length) != 0;
    return again.words[0] == insn->words[0] &&
           (address.count > 1 || target_in(isa.target, FROM_GFX12));
}

/* Adds what an operand's low bits do not say. False if this form has no such operand. */
static bool read_rest(struct isa isa, const struct item *item, struct insn *insn,
                      struct operand *operand) {
    enum { FIRST_HALF_RESULT = 56 };
    const unsigned low_bits = (unsigned)(operand->code - item->first_code);
    const unsigned file_bit = item->bits.pieces[1].shift;
    const bool has_other_file =
        (file_bit && bit_get(insn->words, file_bit)) || (item->flags & ITEM_AGPR);
    if (item->coding == CODING_SDWA_MASK) {
        operand->code = (uint16_t)(low_bits < 128 ? REG_VCC : low_bits - 128);
        insn->has_stray_bits |= low_bits && operand->code == REG_VCC;
    } else if (item->coding == CODING_PAIRED) {
        operand->code = (uint16_t)(operand->code + !bit_get(insn->words, FIRST_HALF_RESULT));
    } else if (has_other_file && is_vgpr(operand->code)) {
        operand->code = (uint16_t)(item->coding == CODING_SDWA ? low_bits : operand->code + 256U);
    }
    operand->count = (uint8_t)operand_size(isa, insn, item);
    if (!operand->count) {
        insn->has_stray_bits |= low_bits != item->off;
        operand->code = 0;
    }
    if (is_reserved_for_off(item, *operand))
        return false;
    if ((item->flags & ITEM_HALF_IN_NUMBER) && operand->code >= REG_V0 + 128) {
        operand->code -= 128;
        operand->flags |= OPERAND_HIGH;
        return operand->flags & OPERAND_HALF;
    }
    if (item->flags & ITEM_REPEATS)
        insn->has_stray_bits |= operand->count != insn->operands[item->slot - 1].count;
    return !(item->flags & ITEM_SCATTERED) || read_scattered(isa, item, insn);
}

/* The codes that the target numbers otherwise, and the literal. `kinds` has all the operands'. */
static void settle_operands(const struct target *target, struct insn *insn, unsigned kinds) {
    if (kinds & (KIND_M0 | KIND_NULL | KIND_LDS_DIRECT))
        for (enum slot slot = 0; slot < SLOT_COUNT; slot++)
            insn->operands[slot].code =
                (uint16_t)renumber_operand(target, insn->operands[slot].code);
    if (kinds & (KIND_LITERAL | KIND_LITERAL64)) {
        const uint32_t *const after = insn->words + insn->length;
        insn->literal = kinds & KIND_LITERAL64 ? load64(after) : *after;
        insn->length = (uint8_t)(insn->length + (kinds & KIND_LITERAL64 ? 2 : 1));
        insn->has_two_literals = (kinds & KIND_LITERAL) && (kinds & KIND_LITERAL64);
    }
}

static bool announces_extension(const struct target *target, unsigned source) {
    return source == SOURCE_DPP16 || (source == SOURCE_SDWA && target_in(target, UNTIL_GFX10)) ||
           ((source == SOURCE_DPP8 || source == SOURCE_DPP8_FETCH) &&
            target_in(target, FROM_GFX10));
}

/* What is asked of the words. To measure them, any operand will do. */
enum reading { WHOLE = 0, SECOND_HALF = FORM_SECOND_HALF, TO_MEASURE = 2 };

/* What the operands that have been read so far add up to. */
struct tally {
    unsigned kinds;
    unsigned bus_reads;
};

ALWAYS_INLINE struct operand read_low_bits(struct isa isa, const struct item *item,
                                           const uint32_t *words) {
    const unsigned shift = item->bits.pieces[0].shift;
    const unsigned low_bits = words[shift / 32] >> shift % 32 & item->low_mask;
    return (struct operand){(uint16_t)(item->first_code + (low_bits << item->scale)),
                            simple_size(isa, item), item->type, item->uses};
}

/* False if the form has no such operand. */
ALWAYS_INLINE bool admit(struct isa isa, enum reading reading, const struct item *item,
                         unsigned code, unsigned kind, struct tally *tally) {
    if (!(kind & item->accepts))
        return (reading & TO_MEASURE) && !announces_extension(isa.target, code);
    tally->kinds |= kind;
    tally->bus_reads += (kind & item->bus_kinds) != 0;
    return true;
}

/* The rest of a form with FORM_INTRICATE. */
__attribute__((noinline)) static bool read_intricate(struct isa isa, enum reading reading,
                                                     struct insn *insn, struct tally *tally) {
    const struct form *const form = insn->form;
    if (form_differs(form, insn->words, form->checked))
        return false;
    /* A scaled matrix product is found by the instruction that it starts with. */
    if (form->words == 4 && bits_get(insn->words, &form_layout(form)->opcode) != insn->op->code)
        return false;
    insn->has_stray_bits = form_differs(form, insn->words, form->stray);
    for (unsigned i = 0; i < form->operand_count; i++) {
        const struct item *const item = form_operand(form, i);
        if (item->coding == CODING_VALUE)
            continue;
        struct operand *const operand = &insn->operands[item->slot];
        if (!item->is_simple)
            *operand = read_low_bits(isa, item, insn->words);
        if (item->has_flag_bits)
            operand->flags |= (uint8_t)modifier_flags(insn->words, item);
        /* Only a VGPR is written with .h. */
        if ((operand->flags & OPERAND_HIGH) && !is_vgpr(operand->code) &&
            !op_sel_lists(form_value(form, FIELD_OP_SEL), item))
            insn->has_stray_bits = true;
        if (item->is_simple)
            continue;
        const unsigned code = operand->code;
        if (!read_rest(isa, item, insn, operand))
            return false;
        const unsigned kind =
            operand->count ? encoded_operand_kind(isa.target, *operand) : KIND_OFF;
        if (!admit(isa, reading, item, code, kind | askew_if_tuple(*operand), tally))
            return false;
    }
    return true;
}

ALWAYS_INLINE bool read_operands(struct isa isa, enum reading reading, struct insn *insn) {
    const kind_table *const table = kind_table_of(isa.target);
    const struct form *const form = insn->form;
    const uint16_t *index = &item_lists[form->operands];
    struct tally tally = {0};
    for (const uint16_t *const end = index + form->operand_count; index < end; index++) {
        const struct item *const item = &form_items[*index];
        if (!item->is_simple)
            continue;
        const struct operand operand = read_low_bits(isa, item, insn->words);
        if (!admit(isa, reading, item, operand.code, tabled_kind(table, operand), &tally))
            return false;
        insn->operands[item->slot] = operand;
    }
    if (form->flags & FORM_INTRICATE) {
        struct tally rest = tally; /* a copy, so that the loop above keeps its own in registers */
        if (!read_intricate(isa, reading, insn, &rest))
            return false;
        tally = rest;
    }
    insn->bus_reads = (uint8_t)tally.bus_reads;
    insn->may_be_askew = tally.kinds & KIND_ASKEW;
    if (tally.kinds & (KIND_M0 | KIND_NULL | KIND_LDS_DIRECT | KIND_LITERAL | KIND_LITERAL64))
        settle_operands(isa.target, insn, tally.kinds);
    return true;
}

/* `start` is the first two words. */
ALWAYS_INLINE bool read_row(struct isa isa, const struct opcode *op, enum reading reading,
                            uint64_t start, struct insn *insn) {
    const unsigned wanted = isa.wave | (reading & SECOND_HALF);
    const unsigned form_count = opcode_exists(op, isa.target) ? opcode_form_count(op) : 0;
    for (unsigned i = 0; i < form_count; i++) {
        const struct form *const form = opcode_form(op, i);
        if (((start ^ word_masks[form->template].halves[0]) &
             word_masks[form->checked].halves[0]) ||
            (form->flags & (isa.wave | FORM_SECOND_HALF)) != wanted)
            continue;
        insn_clear(insn, op, form);
        if (read_operands(isa, reading, insn))
            return true;
    }
    return false;
}

/* Fills in all but the words, which must be there. */
ALWAYS_INLINE bool read_words(struct isa isa, enum reading reading, struct insn *insn) {
    const uint64_t start = load64(insn->words);
    const struct encoding *const encoding =
        encoding_of(isa.target, (uint32_t)start, reading & SECOND_HALF);
    const unsigned key = bits_get(insn->words, &encoding->key);
    const unsigned cell =
        key < encoding->cell_count ? encoding_cells[encoding->first_cell + key] : 0;
    const uint16_t *others = &several_rows[cell < SEVERAL_ROWS ? 0 : cell - SEVERAL_ROWS];
    for (size_t row = cell < SEVERAL_ROWS ? cell : *others++; row; row = *others++)
        if (read_row(isa, &opcodes[row - 1], reading, start, insn))
            return true;
    return false;
}

__attribute__((noinline)) static bool read_second_half(struct isa isa, enum reading reading,
                                                       const struct insn *insn,
                                                       struct insn *second) {
    memcpy(second->words, insn->words, sizeof insn->words);
    return read_words(isa, reading | SECOND_HALF, second);
}

bool insn_second_half(struct isa isa, const struct insn *insn, struct insn *second) {
    return (insn->form->flags & FORM_DUAL) && read_second_half(isa, WHOLE, insn, second);
}

static bool join_second_half(struct isa isa, enum reading reading, struct insn *insn) {
    struct insn second;
    if (!read_second_half(isa, reading, insn, &second))
        return false;
    insn->literal |= second.literal;
    insn->length = MAX(insn->length, second.length);
    insn->has_stray_bits |= second.has_stray_bits;
    return true;
}

ALWAYS_INLINE bool read_insn(struct isa isa, enum reading reading, const uint32_t *words,
                             size_t count, struct insn *insn) {
    memset(insn->words, 0, sizeof insn->words);
    /* The first two are stored as one, since loading them as one would otherwise stall. */
    store64(insn->words, count > 1 ? words[0] | (uint64_t)words[1] << 32 : count ? words[0] : 0);
    if (count >= INSN_MAX_WORDS)
        memcpy(insn->words + 2, words + 2, (INSN_MAX_WORDS - 2) * sizeof *words);
    else if (count > 2)
        memcpy(insn->words + 2, words + 2, (count - 2) * sizeof *words);
    return read_words(isa, reading, insn) &&
           (!(insn->form->flags & FORM_DUAL) || join_second_half(isa, reading, insn));
}

unsigned insn_decode(struct isa isa, const uint32_t *words, size_t count, struct insn *insn) {
    return read_insn(isa, WHOLE, words, count, insn) && insn->length <= count ? insn->length : 0;
}

unsigned insn_length(const struct target *target, const uint32_t *words, size_t count) {
    struct insn insn;
    if (read_insn((struct isa){target, target_default_wave(target)}, TO_MEASURE, words, count,
                  &insn))
        return insn.length;
    const struct encoding *const encoding = encoding_of(target, words[0], false);
    const bool may_extend = bits_width(&encoding->sources[0]) == 9 &&
                            (encoding->words == 1 || target_in(target, FROM_GFX11));
    unsigned further =
        may_extend && announces_extension(target, bits_get(insn.words, &encoding->sources[0]));
    for (size_t i = 0; i < COUNT_OF(encoding->sources); i++) {
        const unsigned code = bits_get(insn.words, &encoding->sources[i]);
        if (code == LITERAL || (encoding->words == 1 && target_in(target, WITH_LITERAL64)))
            further = MAX(further, literal_words(code));
    }
    return encoding->words + further;
}
