#include "isa/parse.h"

#include "isa/mnemonic.h"
#include "isa/parse_immediate.h"
#include "isa/parse_operand.h"
#include "isa/sdwa.h"

enum suffix { NO_SUFFIX, SUFFIX_E32, SUFFIX_E64 };

const char *insn_example(struct isa isa, const struct opcode *op, char text[INSN_TEXT_SIZE]) {
    static const uint16_t vgprs[SLOT_COUNT] = {10, 0, 1, 4, 6};
    struct insn insn = {.op = op, .gds = op->flags & NEEDS_GDS};
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++) {
        const uint16_t codes[] = {
            [CLASS_VGPR] = REG_V0 + vgprs[slot],
            [CLASS_AGPR] = REG_A0,
            [CLASS_DATA] = REG_V0 + (slot == SLOT_ADDRESS ? 4 : vgprs[slot]),
            [CLASS_SGPR] = op->action == ACTION_WAIT ? REG_NULL : 8,
            [CLASS_SCALAR_SOURCE] = (uint16_t)(6 + 2 * slot),
            [CLASS_SOURCE] =
                (uint16_t)(REG_V0 + (op->slots[slot].registers == 2 ? 2 * slot : 2 + slot)),
            [CLASS_MASK] = REG_VCC,
            [CLASS_BARRIER] = CONSTANT_MINUS_ONE,
        };
        insn.operands[slot] =
            (struct operand){codes[op->slots[slot].kind], (uint16_t)slot_registers(isa, op, slot)};
    }
    *insn_print(text, isa, &insn) = '\0';
    return text;
}

static bool find_opcode(struct scanner *scanner, const struct target *target, struct text name,
                        const struct opcode **op, enum suffix *suffix) {
    *suffix = NO_SUFFIX;
    *op = mnemonic_find(target, name);
    if (*op)
        return true;
    if (name.length > 4) {
        const struct text ending = {text_end(name) - 4, 4};
        *suffix = text_is(ending, "_e32")   ? SUFFIX_E32
                  : text_is(ending, "_e64") ? SUFFIX_E64
                                            : NO_SUFFIX;
        name.length -= *suffix ? 4 : 0;
        *op = mnemonic_find(target, name);
    }
    if (!*op)
        return mnemonic_explain(target, name, scanner->error) || scan_blame(scanner, name.start);
    const bool is_long = (*op)->format == FORMAT_VOP3 || (*op)->format == FORMAT_VOP3P;
    return opcode_has_two_encodings(*op) || is_long == (*suffix == SUFFIX_E64) ||
           scan_refuse(scanner, text_end(name), "%s has no %.4s form\nleave out the suffix",
                       opcode_name(*op, target), text_end(name));
}

/* Whether a word such as "offset:" or "gds" is next. */
static bool at_modifier(const struct scanner *scanner) {
    static const char *const words[] = {"offset", "offset0", "offset1", "gds", "nogds"};
    struct scanner ahead = *scanner;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (scan_word(&ahead, words[i]))
            return true;
    return false;
}

bool refuse_operand_count(struct scanner *scanner, struct isa isa, const struct opcode *op,
                          const char *problem) {
    char example[INSN_TEXT_SIZE];
    return scan_refuse(scanner, scanner->at, "too %s operands for %s\nwrite it like: %s", problem,
                       opcode_name(op, isa.target), insn_example(isa, op, example));
}

static bool fill_slot(struct scanner *scanner, struct isa isa,
                      const struct written_operand *written, enum slot slot,
                      struct parsed_insn *parsed) {
    struct insn *const insn = &parsed->insn;
    uint64_t literal = 0;
    parsed->places[slot] = written->place;
    if (written->kind == WRITTEN_REGISTER && written->reg.count) {
        insn->operands[slot] = written->reg;
        return true;
    }
    if (written->kind != WRITTEN_REGISTER && written->forcing == FORCED_LIT64 &&
        !target_in(isa.target, WITH_LITERAL64) && insn->op->action == ACTION_VALU &&
        insn->op->function == FUNCTION_SELECT)
        return scan_refuse(scanner, written->place, "%s takes no lit64() here\nwrite lit()",
                           isa.target->name);
    if (!fit_operand(scanner, isa.target, written, slot_registers(isa, insn->op, slot),
                     &insn->operands[slot], &literal))
        return false;
    if (!is_literal(insn->operands[slot].code))
        return true;
    /* For a vector instruction LLVM compares literals as written: -1 << 31 is not 0x80000000. */
    if (insn->op->format < FORMAT_VOP1 && insn->operands[slot].code == LITERAL)
        literal = (uint32_t)literal;
    for (enum slot other = 0; other < slot; other++)
        if (is_literal(insn->operands[other].code) && parsed->written_literal != literal)
            return scan_refuse(scanner, written->place,
                               "an instruction has room for one literal only\nmove one of the "
                               "numbers to a register first; -16 to 64 need no literal");
    parsed->written_literal = literal;
    parsed->is_forced |= written->forcing != UNFORCED;
    insn->literal = insn->operands[slot].code == LITERAL ? (uint32_t)literal : literal;
    return true;
}

/* The short vector forms may leave out VCC, which `*implied` reports. */
static bool parse_operands(struct scanner *scanner, struct isa isa, struct parsed_insn *parsed,
                           bool *implied) {
    const struct opcode *const op = parsed->insn.op;
    struct written_operand written[SLOT_COUNT];
    enum slot slots[SLOT_COUNT];
    unsigned wanted = 0;
    unsigned masks = 0;
    unsigned count = 0;
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++) {
        if (slot_registers(isa, op, slot)) {
            slots[wanted++] = slot;
            masks += op->slots[slot].kind == CLASS_MASK;
        }
    }
    for (; count < wanted && !scan_at_end(scanner) &&
           (*scanner->at == 'v' || op->format != FORMAT_DS || !at_modifier(scanner));
         count++) {
        if (!scan_operand(scanner, isa.target, &written[count]))
            return false;
        scan_take(scanner, ',');
    }
    *implied = masks && count == wanted - masks && opcode_has_two_encodings(op) &&
               !((op->flags & CARRY_IN) && target_in(isa.target, ANY_GFX9));
    if (count < wanted && !*implied)
        return refuse_operand_count(scanner, isa, op, "few");
    for (unsigned i = 0, next = 0; i < wanted; i++) {
        if (*implied && op->slots[slots[i]].kind == CLASS_MASK) {
            parsed->insn.operands[slots[i]] = (struct operand){REG_VCC, (uint16_t)(isa.wave / 32)};
            parsed->places[slots[i]] = scanner->at;
        } else if (!fill_slot(scanner, isa, &written[next++], slots[i], parsed)) {
            return false;
        }
    }
    return true;
}

static void parse_gds(struct scanner *scanner, struct insn *insn) {
    if (insn->op->format != FORMAT_DS || scan_at_end(scanner))
        return;
    const uint32_t flags = insn->op->flags;
    insn->gds = scan_word(scanner, "gds");
    if (!insn->gds && ((flags & NO_GDS) || !scan_word(scanner, "nogds")))
        return;
    /* LLVM takes nogds where only GDS will do, GWS aside, and sets the bit all the same. */
    insn->gds |= (flags & NEEDS_GDS) && insn->operands[SLOT_RESULT].count;
    scan_take(scanner, ',');
}

static bool refuse_leftover(struct scanner *scanner, struct isa isa, const struct opcode *op) {
    const char *const name = opcode_name(op, isa.target);
    struct scanner ahead = *scanner;
    const struct text word = scan_name(&ahead);
    const bool is_operand = scan_take(&ahead, '[') || register_by_name(word) ||
                            is_digit(word.start[word.length ? 1 : 0]);
    if (mnemonic_find(isa.target, word))
        return scan_refuse(scanner, word.start,
                           "a second instruction starts here\ngive each its own line or --insn");
    if (is_operand)
        return refuse_operand_count(scanner, isa, op, "many");
    if (!word.length)
        return scan_expected(scanner, "the end of the instruction");
    if (op->format != FORMAT_DS)
        return scan_refuse(scanner, word.start,
                           "cop takes no '" QUOTE "' after %s\nif it is a real modifier, give the "
                           "instruction's words as '.long 0x...'",
                           QUOTED(word), name);
    return scan_refuse(
        scanner, word.start, "'" QUOTE "' does not belong here\n%s takes %s%s", QUOTED(word), name,
        op->immediate == IMMEDIATE_NONE ? "no modifier"
        : opcode_has_two_addresses(op)  ? "offset0:N, then offset1:N, each once"
                                        : "one offset:N",
        (op->flags & NO_GDS) || !target_in(isa.target, WITH_GDS) ? "" : ", then gds");
}

/* VOP3 has no room for a 64-bit literal, so there LLVM takes 32 bits of a number that fits them. */
static void shorten_literal(struct parsed_insn *parsed) {
    struct insn *const insn = &parsed->insn;
    if (parsed->is_forced || !fits_32_bits(insn->literal))
        return;
    insn->literal = (uint32_t)insn->literal;
    for (enum slot slot = SLOT_SOURCE0; slot < SLOT_COUNT; slot++)
        if (insn->operands[slot].code == LITERAL64)
            insn->operands[slot].code = LITERAL;
}

/* As LLVM does, take the short form where the operands fit it. */
static bool choose_form(struct scanner *scanner, struct isa isa, struct parsed_insn *parsed,
                        enum suffix suffix, bool implied) {
    struct insn *const insn = &parsed->insn;
    enum slot culprit = SLOT_COUNT;
    if (insn->op->format == FORMAT_VOP3)
        shorten_literal(parsed);
    if (!opcode_has_two_encodings(insn->op) || suffix != SUFFIX_E64) {
        if (insn_check(isa, insn, &culprit, scanner->error))
            return true;
        if (!opcode_has_two_encodings(insn->op) || suffix == SUFFIX_E32)
            return scan_blame(scanner, parsed->places[culprit]);
    }
    insn->promoted = true;
    shorten_literal(parsed);
    scanner->error->status = COP_OK; /* the short form's refusal does not count */
    if (!insn_check(isa, insn, &culprit, scanner->error))
        return scan_blame(scanner, parsed->places[culprit]);
    insn->in_sdwa = implied && suffix == NO_SUFFIX && sdwa_fits(isa.target, insn);
    return !implied || insn->in_sdwa || refuse_operand_count(scanner, isa, insn->op, "few");
}

bool parse_insn(struct scanner *scanner, struct isa isa, struct text mnemonic,
                struct parsed_insn *parsed) {
    enum suffix suffix;
    bool implied = false;
    parsed->insn = (struct insn){0};
    parsed->label.length = 0;
    parsed->is_forced = false;
    if (!find_opcode(scanner, isa.target, mnemonic, &parsed->insn.op, &suffix) ||
        !parse_operands(scanner, isa, parsed, &implied) || !parse_immediate(scanner, isa, parsed))
        return false;
    scan_peek(scanner);
    parsed->places[SLOT_COUNT] = scanner->at;
    parse_gds(scanner, &parsed->insn);
    if (!scan_at_end(scanner))
        return refuse_leftover(scanner, isa, parsed->insn.op);
    return choose_form(scanner, isa, parsed, suffix, implied);
}
