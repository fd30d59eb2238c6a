#include "isa/quick_printer.h"

#include "isa/layout.h"

enum { TOP_SHIFT = 23, USUAL_OPERANDS = 3 };

static uint16_t *plan_number(struct quick_printer *printer, uint32_t word) {
    const unsigned top = word >> TOP_SHIFT;
    return &printer->plan_of[top][word >> printer->rest_of_opcode[top].shift &
                                  printer->rest_of_opcode[top].mask];
}

static uint64_t field_mask(struct field field) {
    return low_bits(field.width) << field.shift;
}

static uint64_t first_bits(const uint32_t *words, size_t count) {
    return words[0] | (uint64_t)words[count > 1] << 32;
}

static void draw_up(struct print_plan *plan, struct isa isa, const struct insn *insn, uint64_t bits,
                    struct text printed) {
    const struct layout *const layout = layout_of_insn(isa.target, insn);
    const char *const space = memchr(printed.start, ' ', printed.length);
    plan->op = insn->op;
    plan->gds = insn->gds;
    plan->words = layout->words;
    plan->name_length = (uint8_t)((space ? space : text_end(printed)) - printed.start);
    memcpy(plan->name, printed.start, plan->name_length);
    plan->fixed_mask = low_bits(32U * layout->words);
    if (insn->op->immediate != IMMEDIATE_NONE)
        plan->fixed_mask &= ~field_mask(layout->immediate);
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++) {
        if (!insn->operands[slot].count)
            continue;
        struct operand_plan *const operand = &plan->operands[plan->operand_count++];
        operand->shift = layout->slots[slot].shift;
        operand->mask = (uint16_t)low_bits(layout->slots[slot].width);
        plan->fixed_mask &= ~field_mask(layout->slots[slot]);
    }
    for (size_t unused = plan->operand_count; unused < USUAL_OPERANDS; unused++)
        plan->operands[unused].is_learned[0] = 1; /* and prints as nothing */
    plan->fixed_bits = bits & plan->fixed_mask;
}

static void learn_operand(struct quick_printer *printer, struct operand_plan *plan,
                          const struct target *target, struct operand operand, uint64_t bits) {
    const unsigned value = (unsigned)(bits >> plan->shift) & plan->mask;
    const unsigned place = operand.count * OPERAND_CODES + renumber_operand(target, operand.code);
    char text[INSN_TEXT_SIZE] = " ";
    if (is_literal(operand.code)) { /* a wider one's worth depends on its value */
        plan->takes_literal |= operand.count == 1;
        return;
    }
    const size_t length = (size_t)(put_string(put_operand(text + 1, target, operand), ",") - text);
    struct operand_text *const entry = &printer->operand_texts[place];
    if (length > sizeof entry->text)
        return;
    memcpy(entry->text, text, sizeof entry->text);
    entry->length = (uint8_t)length;
    plan->first_text = (uint16_t)(place - value);
    plan->is_learned[value / 64] |= UINT64_C(1) << value % 64;
}

static void learn(struct quick_printer *printer, struct isa isa, const struct insn *insn,
                  uint64_t bits, struct text printed) {
    const struct layout *const layout = layout_of_insn(isa.target, insn);
    const unsigned top = (uint32_t)bits >> TOP_SHIFT;
    const uint64_t rest =
        (field_mask(layout->code) | field_mask(layout->gds)) & low_bits(TOP_SHIFT);
    const unsigned shift = rest ? (unsigned)__builtin_ctzll(rest) : 0;
    printer->rest_of_opcode[top].shift = (uint8_t)shift;
    printer->rest_of_opcode[top].mask = (uint8_t)(rest >> shift);
    uint16_t *const number = plan_number(printer, (uint32_t)bits);
    if (!*number && printer->plan_count + 1 < PRINT_PLANS) {
        *number = ++printer->plan_count;
        draw_up(&printer->plans[*number], isa, insn, bits, printed);
    }
    struct operand_plan *operand = printer->plans[*number].operands;
    for (enum slot slot = 0; *number && slot < SLOT_COUNT; slot++)
        if (insn->operands[slot].count)
            learn_operand(printer, operand++, isa.target, insn->operands[slot], bits);
}

__attribute__((noinline)) static char *print_and_learn(struct quick_printer *printer, char *out,
                                                       struct isa isa, const uint32_t *words,
                                                       size_t count, unsigned *taken) {
    struct insn insn;
    *taken = insn_decode(isa, words, count, &insn);
    if (!*taken || !insn_has_text(&insn))
        return words_print_raw(out, isa.target, words, count, taken);
    char *const end = insn_print(out, isa, &insn);
    if (insn_format(&insn) < FORMAT_VOP3P)
        learn(printer, isa, &insn, first_bits(words, count), text_between(out, end));
    return end;
}

static char *recall_immediate(struct quick_printer *printer, char *out, struct isa isa,
                              const struct opcode *op, uint16_t value) {
    const uint32_t key = (uint32_t)op->immediate << 16 | value;
    struct immediate_text *const entry = &printer->immediate_texts[key * 0x9e3779b1 >> 24];
    if (entry->key == key) {
        memcpy(out, entry->text, sizeof entry->text);
        return out + entry->length;
    }
    char *const end = put_immediate(out, isa, op, value);
    if ((size_t)(end - out) <= sizeof entry->text) {
        entry->key = key;
        entry->length = (uint8_t)(end - out);
        memcpy(entry->text, out, sizeof entry->text);
    }
    return end;
}

struct printing {
    char *out;
    uint64_t bits;
    unsigned words;
};

/* False for a value that is not learned. */
static inline bool put_planned(const struct quick_printer *printer, const struct operand_plan *plan,
                               struct printing *printing) {
    const unsigned value = (unsigned)(printing->bits >> plan->shift) & plan->mask;
    if (__builtin_expect((plan->is_learned[value / 64] >> value % 64 & 1) != 0, true)) {
        const struct operand_text *const entry = &printer->operand_texts[plan->first_text + value];
        const uint8_t length = entry->length;
        memcpy(printing->out, entry, sizeof *entry);
        printing->out += length;
        return true;
    }
    if (value != LITERAL || !plan->takes_literal)
        return false;
    printing->out = put_string(put_literal(put_string(printing->out, " "),
                                           (struct operand){LITERAL, 1}, printing->bits >> 32),
                               ",");
    printing->words = 2;
    return true;
}

char *quick_print(struct quick_printer *printer, char *out, struct isa isa, const uint32_t *words,
                  size_t count, unsigned *taken) {
    const struct print_plan *const plan = &printer->plans[*plan_number(printer, words[0])];
    struct printing printing = {out + plan->name_length, first_bits(words, count), plan->words};
    memcpy(out, plan->name, sizeof plan->name);
    bool is_known = (printing.bits & plan->fixed_mask) == plan->fixed_bits &&
                    put_planned(printer, &plan->operands[0], &printing) &&
                    put_planned(printer, &plan->operands[1], &printing) &&
                    put_planned(printer, &plan->operands[2], &printing);
    for (size_t i = USUAL_OPERANDS; is_known && i < plan->operand_count; i++)
        is_known = put_planned(printer, &plan->operands[i], &printing);
    if (!is_known || printing.words > count)
        return print_and_learn(printer, out, isa, words, count, taken);
    *taken = printing.words;
    out = printing.out - (plan->operand_count > 0);
    if (plan->op->immediate >= IMMEDIATE_SWIZZLE && plan->op->immediate <= IMMEDIATE_DELAY)
        out = recall_immediate(printer, out, isa, plan->op, (uint16_t)printing.bits);
    else
        out = put_immediate(out, isa, plan->op, (uint16_t)printing.bits);
    return plan->gds ? put_string(out, " gds") : out;
}
