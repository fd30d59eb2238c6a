#include "isa/parse.h"

#include "isa/counters.h"
#include "isa/expression.h"
#include "isa/mnemonic.h"
#include "isa/parse_operand.h"
#include "isa/sdwa.h"
#include "isa/swizzle.h"

#include <inttypes.h>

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

static bool refuse_operand_count(struct scanner *scanner, struct isa isa, const struct opcode *op,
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
    for (;
         count < wanted && !scan_at_end(scanner) && (*scanner->at == 'v' || !at_modifier(scanner));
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

static bool refuse_offset(struct scanner *scanner, const char *place, const struct opcode *op,
                          int64_t offset) {
    const unsigned unit = opcode_access_size(op) * (op->immediate == IMMEDIATE_STRIDE64 ? 64 : 1);
    if (opcode_has_two_addresses(op))
        return scan_refuse(scanner, place,
                           "the offset %" PRId64 " is outside the range 0-255, in units of %u "
                           "bytes\nif you counted bytes, divide by %u; add what is beyond the "
                           "range to the address",
                           offset, unit, unit);
    if (op->immediate == IMMEDIATE_SWIZZLE)
        return scan_refuse(scanner, place,
                           "the swizzle pattern %" PRId64 " is outside the range 0-65535\nuse 16 "
                           "bits, or a macro such as swizzle(SWAP,1)",
                           offset);
    if (offset < 0)
        return scan_refuse(scanner, place,
                           "the offset %" PRId64 " is outside the range 0-65535 bytes\nan offset "
                           "cannot be negative: subtract from the address instead",
                           offset);
    return scan_refuse(scanner, place,
                       "the offset %" PRId64 " is outside the range 0-65535 bytes\nadd %" PRId64
                       " to the address and use offset:%" PRId64,
                       offset, offset & ~INT64_C(0xffff), offset & 0xffff);
}

/* Reads "name:value" into `width` bits of the immediate, if it is next. */
__attribute__((always_inline)) static inline bool parse_offset(struct scanner *scanner,
                                                               const char *name, unsigned shift,
                                                               unsigned width, struct insn *insn) {
    scan_peek(scanner);
    const char *const place = scanner->at;
    int64_t offset = 0;
    if (!scan_word(scanner, name))
        return true;
    if (!scan_take(scanner, ':'))
        return scan_expected(scanner, "':', as in offset:16");
    if (insn->op->immediate == IMMEDIATE_SWIZZLE && scan_word(scanner, "swizzle")) {
        if (!scan_swizzle_macro(scanner, &insn->immediate))
            return false;
    } else if (!scan_expression(scanner, &offset)) {
        return false;
    } else if ((uint64_t)offset >> width) {
        return refuse_offset(scanner, place, insn->op, offset);
    }
    insn->immediate |= (uint16_t)(offset << shift);
    scan_take(scanner, ',');
    return true;
}

/* A name that has no value, or a local label such as 1b. */
static bool scan_label(struct scanner *scanner, struct text *label) {
    const char *end = (scan_peek(scanner), scanner->at);
    int64_t unused;
    while (is_digit(*end))
        end++;
    if (end > scanner->at && (*end == 'b' || *end == 'f') && !is_name_part(end[1])) {
        *label = text_between(scanner->at, end + 1);
        scanner->at = end + 1;
        return true;
    }
    struct scanner ahead = *scanner;
    const struct text name = scan_name(&ahead);
    if (!name.length || scan_peek(&ahead) == '(' ||
        (scanner->lookup && scanner->lookup(scanner->context, name, &unused)))
        return false;
    *label = name;
    *scanner = ahead;
    return true;
}

static bool parse_destination(struct scanner *scanner, struct parsed_insn *parsed) {
    const struct text label = parsed->label;
    if (is_register_name(label))
        return scan_refuse(scanner, label.start,
                           QUOTE
                           " is a register, and cannot be a label\ngive the label another name",
                           QUOTED(label));
    if (text_is(label, ".")) { /* the branch itself */
        parsed->label.length = 0;
        parsed->insn.immediate = UINT16_MAX;
    }
    return true;
}

static bool parse_number(struct scanner *scanner, struct isa isa, struct parsed_insn *parsed) {
    const enum immediate kind = parsed->insn.op->immediate;
    const int64_t low = kind == IMMEDIATE_OPTIONAL || kind == IMMEDIATE_UNSIGNED ? 0 : INT16_MIN;
    int64_t value = 0;
    if (scan_at_end(scanner))
        return kind == IMMEDIATE_OPTIONAL ||
               refuse_operand_count(scanner, isa, parsed->insn.op, "few");
    if (kind == IMMEDIATE_LABEL && scan_label(scanner, &parsed->label))
        return parse_destination(scanner, parsed);
    const char *const place = scanner->at;
    if (!(kind == IMMEDIATE_LABEL || kind == IMMEDIATE_OPTIONAL
              ? scan_expression(scanner, &value)
              : scan_short_constant(scanner, &value)))
        return false;
    parsed->insn.immediate = (uint16_t)value;
    return kind == IMMEDIATE_ANY ||
           check_bounds(scanner, place, "the value", low, UINT16_MAX, value);
}

static bool parse_immediate(struct scanner *scanner, struct isa isa, struct parsed_insn *parsed) {
    struct insn *const insn = &parsed->insn;
    bool ok;
    switch (insn->op->immediate) {
    case IMMEDIATE_NONE: return true;
    case IMMEDIATE_OFFSET:
    case IMMEDIATE_SWIZZLE: return parse_offset(scanner, "offset", 0, 16, insn);
    case IMMEDIATE_PAIR:
    case IMMEDIATE_STRIDE64:
        return parse_offset(scanner, "offset0", 0, 8, insn) &&
               parse_offset(scanner, "offset1", 8, 8, insn);
    case IMMEDIATE_WAITCNT:
    case IMMEDIATE_DEPCTR:
        ok = scan_counters(scanner, isa.target, insn->op->immediate, &insn->immediate);
        break;
    case IMMEDIATE_DELAY: ok = scan_delay(scanner, &insn->immediate); break;
    default: ok = parse_number(scanner, isa, parsed);
    }
    scan_take(scanner, ',');
    return ok;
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
