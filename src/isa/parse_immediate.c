#include "isa/parse_immediate.h"

#include "isa/expression.h"
#include "isa/parse_operand.h"
#include "isa/symbolic/symbolic.h"

#include <inttypes.h>

static bool refuse_offset(struct scanner *scanner, const char *place, const struct opcode *op,
                          int64_t offset) {
    const unsigned unit = opcode_access_size(op) * (op->immediate == IMMEDIATE_STRIDE64 ? 64 : 1);
    if (opcode_has_two_addresses(op))
        return scan_refuse(scanner, place,
                           "the offset %" PRId64 " is outside the range 0-255, in units of %u "
                           "bytes\nif you counted bytes, divide by %u; add what is beyond the "
                           "range to the address",
                           offset, unit, unit);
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

static bool parse_symbolic(struct scanner *scanner, const struct target *target, enum symbolic kind,
                           struct insn *insn) {
    uint32_t value = 0;
    const bool ok = symbolic_parse(scanner, target, kind, &value);
    insn->immediate = (uint16_t)value;
    return ok;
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
    if (insn->op->immediate == IMMEDIATE_SWIZZLE) {
        if (!parse_symbolic(scanner, NULL, SYMBOLIC_SWIZZLE, insn))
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
    if (register_spelling(label) == REGISTER_NAME)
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

bool parse_immediate(struct scanner *scanner, struct isa isa, struct parsed_insn *parsed) {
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
    case IMMEDIATE_WAITCNT: ok = parse_symbolic(scanner, isa.target, SYMBOLIC_WAITCNT, insn); break;
    case IMMEDIATE_DEPCTR: ok = parse_symbolic(scanner, isa.target, SYMBOLIC_DEPCTR, insn); break;
    case IMMEDIATE_DELAY: ok = parse_symbolic(scanner, isa.target, SYMBOLIC_DELAY, insn); break;
    default: ok = parse_number(scanner, isa, parsed);
    }
    scan_take(scanner, ',');
    return ok;
}
