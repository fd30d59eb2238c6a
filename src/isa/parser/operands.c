#include "isa/parser/operands.h"

#include "isa/expression.h"

#include <inttypes.h>

struct register_file {
    const char *prefix;
    unsigned first;
    unsigned size;
};

static const struct register_file vgpr_file = {"v", REG_V0, 256};

static struct register_file sgpr_file(const struct target *target) {
    return (struct register_file){"s", 0, target->family->sgprs};
}

/* Takes the letters of v, s, a, acc or ttmp, if an index or a bracket follows. */
static bool scan_file_prefix(struct scanner *scanner, const struct target *target,
                             struct register_file *file) {
    const struct text rest = text_between(scanner->at, scanner->end);
    size_t length = 1;
    switch (to_lower(*scanner->at)) {
    case 'v': *file = vgpr_file; break;
    case 's': *file = sgpr_file(target); break;
    case 'a':
        *file = (struct register_file){"a", REG_A0, 256};
        length = text_starts_with(rest, "acc") ? 3 : 1;
        break;
    default:
        if (!text_starts_with(rest, "ttmp"))
            return false;
        *file = (struct register_file){"ttmp", REG_TTMP0, 16};
        length = 4;
    }
    const char *const start = scanner->at;
    scanner->at += length;
    if (is_digit(*scanner->at) || scan_peek(scanner) == '[')
        return true;
    scanner->at = start;
    return false;
}

static int64_t scan_digits(struct scanner *scanner) {
    const char *at = scanner->at;
    int64_t index = 0;
    for (; is_digit(*at); at++)
        index = MIN(10 * index + (*at - '0'), INT32_MAX);
    scanner->at = at;
    return index;
}

static bool scan_range(struct scanner *scanner, int64_t *first, int64_t *last) {
    if (!scan_expression(scanner, first))
        return false;
    *last = *first;
    if (scan_take(scanner, ':') && !scan_expression(scanner, last))
        return false;
    return scan_take(scanner, ']') || scan_expected(scanner, "']', as in v[4:7]");
}

/* Takes the .l or .h of a VGPR, and gives the flags for it. */
static uint8_t scan_half(struct scanner *scanner) {
    const char *const at = scanner->at;
    if (at[0] != '.' || (to_lower(at[1]) != 'l' && to_lower(at[1]) != 'h') || is_name_part(at[2]))
        return 0;
    scanner->at += 2;
    return to_lower(at[1]) == 'h' ? OPERAND_HALF | OPERAND_HIGH : OPERAND_HALF;
}

static bool refuse_indexes(struct scanner *scanner, const struct target *target, const char *place,
                           struct register_file file, int64_t first, int64_t last) {
    if (first > last)
        return scan_refuse(scanner, place,
                           "the register range runs backwards\nwrite %s[%" PRId64 ":%" PRId64 "]",
                           file.prefix, last, first);
    return scan_refuse(scanner, place, "%s has no register %s%" PRId64 "\nuse %s0 to %s%u",
                       target->name, file.prefix, first < 0 ? first : last, file.prefix,
                       file.prefix, file.size - 1);
}

/* Reads the number or the range after a file's prefix, which starts at `place`. */
static inline enum register_outcome scan_indexes(struct scanner *scanner,
                                                 const struct target *target, const char *place,
                                                 struct register_file file, struct operand *reg) {
    int64_t range[2] = {0};
    const bool is_range = *scanner->at == '[';
    scanner->at += is_range;
    if (is_range && !scan_range(scanner, &range[0], &range[1]))
        return REGISTER_REFUSED;
    const int64_t first = is_range ? range[0] : scan_digits(scanner);
    const int64_t last = is_range ? range[1] : first;
    uint8_t half = 0;
    if (is_name_part(*scanner->at)) {
        half = file.first == REG_V0 ? scan_half(scanner) : 0;
        if (!half && !is_range) {
            scanner->at = place;
            return NO_REGISTER;
        }
    }
    const bool may_overrun = is_range && file.first == REG_V0 && target_in(target, GFX125X);
    if (first > last || first < 0 || first >= file.size ||
        last >= file.size + (may_overrun ? 32 : 0))
        return refuse_indexes(scanner, target, place, file, first, last);
    *reg = (struct operand){(uint16_t)(file.first + first),
                            (uint8_t)MIN(last - first + 1, UINT8_MAX), .flags = half};
    return REGISTER_FOUND;
}

static enum register_outcome scan_numbered(struct scanner *scanner, const struct target *target,
                                           struct operand *reg) {
    const char *const place = scanner->at;
    struct register_file file;
    return scan_file_prefix(scanner, target, &file)
               ? scan_indexes(scanner, target, place, file, reg)
               : NO_REGISTER;
}

bool has_capital(struct text name) {
    for (size_t i = 0; i < name.length; i++)
        if (to_lower(name.start[i]) != name.start[i])
            return true;
    return false;
}

bool is_register_prefix(struct text name) {
    static const char *const prefixes[] = {"v", "s", "a", "acc", "ttmp"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (text_is(name, prefixes[i]))
            return true;
    return false;
}

enum register_spelling register_spelling(struct text name) {
    size_t letters = name.length;
    while (letters && is_digit(name.start[letters - 1]))
        letters--;
    const bool is_register =
        register_by_name(name) ||
        (letters < name.length && is_register_prefix((struct text){name.start, letters}));
    return !is_register        ? NO_REGISTER_NAME
           : has_capital(name) ? REGISTER_IN_CAPITALS
                               : REGISTER_NAME;
}

/* To LLVM, S0 is a name like any other. So where it is defined, it is no register. */
static bool is_defined_name(const struct scanner *scanner, const char *start) {
    struct scanner ahead = *scanner;
    ahead.at = start;
    const struct text name = scan_name(&ahead);
    return name_has_value(scanner, name) && register_spelling(name) == REGISTER_IN_CAPITALS;
}

static enum register_outcome scan_single(struct scanner *scanner, const struct target *target,
                                         struct operand *reg) {
    if (to_lower(*scanner->at) != *scanner->at && is_defined_name(scanner, scanner->at))
        return NO_REGISTER;
    const enum register_outcome numbered = scan_numbered(scanner, target, reg);
    if (numbered != NO_REGISTER)
        return numbered;
    const struct text name = scan_name(scanner);
    const struct named_register *const named = name.length ? register_by_name(name) : NULL;
    if (!named || (memcmp(name.start, named->name, name.length) != 0 &&
                   is_defined_name(scanner, name.start))) {
        scanner->at = name.start;
        return NO_REGISTER;
    }
    if (!(named->sets >> target->set & 1))
        return scan_refuse(scanner, name.start,
                           "%s has no register %s; it exists on %s\nuse an SGPR", target->name,
                           named->name, sets_format(named->sets, (char[FAMILIES_TEXT_SIZE]){0}));
    *reg = (struct operand){named->code, named->count};
    return REGISTER_FOUND;
}

/* A list such as [v10,v11]. */
static enum register_outcome scan_list(struct scanner *scanner, const struct target *target,
                                       struct operand *reg) {
    const char *const bracket = scanner->at++;
    *reg = (struct operand){0};
    do {
        scan_peek(scanner);
        const char *const place = scanner->at;
        struct operand next = {0};
        const enum register_outcome outcome = scan_single(scanner, target, &next);
        if (outcome == NO_REGISTER && !reg->count) { /* brackets can hold an expression too */
            scanner->at = bracket;
            return NO_REGISTER;
        }
        if (outcome != REGISTER_FOUND)
            return outcome == NO_REGISTER && scan_expected(scanner, "a register");
        if (next.count > 1 || next.flags ||
            (reg->count &&
             (next.code != reg->code + reg->count || next.code % 256 == 0 || next.code == REG_VCC)))
            return scan_refuse(scanner, place,
                               "a list holds single registers that follow each other\nwrite it "
                               "like [v10,v11], or as v[10:11]");
        *reg = (struct operand){reg->count ? reg->code : next.code,
                                (uint8_t)MIN(reg->count + 1, UINT8_MAX)};
    } while (scan_take(scanner, ','));
    if (reg->code == REG_NULL && reg->count == 1)
        reg->count = 0;
    return scan_require(scanner, ']');
}

enum register_outcome scan_register(struct scanner *scanner, const struct target *target,
                                    struct operand *reg) {
    return scan_peek(scanner) == '[' ? scan_list(scanner, target, reg)
                                     : scan_single(scanner, target, reg);
}

static enum forcing scan_forcing(struct scanner *scanner) {
    if (to_lower(scan_peek(scanner)) != 'l')
        return UNFORCED;
    return scan_call(scanner, "lit")     ? FORCED_LIT
           : scan_call(scanner, "lit64") ? FORCED_LIT64
                                         : UNFORCED;
}

bool scan_short_constant(struct scanner *scanner, int64_t *value) {
    const enum forcing forcing = scan_forcing(scanner);
    return (scan_float_bits(scanner, value) || scan_expression(scanner, value)) &&
           (!forcing || scan_require(scanner, ')'));
}

/* Says why a name that is no register and has no value cannot be an operand. */
static bool check_name(struct scanner *scanner) {
    struct scanner ahead = *scanner;
    const struct text name = scan_name(&ahead);
    if ((name.start[0] == '.' && is_digit(name.start[1])) || is_function_name(name) ||
        name_has_value(scanner, name))
        return true;
    if (scan_take(&ahead, '('))
        return scan_refuse(scanner, name.start,
                           "there is no function '" QUOTE
                           "'\nan expression may call max, or and alignto",
                           QUOTED(name));
    return scan_refuse(scanner, name.start,
                       "'" QUOTE "' is neither a register nor a defined name\nregisters are "
                       "written like v1, v[4:7], s2, a3, m0 and vcc",
                       QUOTED(name));
}

/* Between the bars of |x| an expression has no operator, for that could be the closing bar. */
static bool scan_number(struct scanner *scanner, bool is_between_bars, struct number *number) {
    *number = (struct number){.forcing = scan_forcing(scanner)};
    const char next = scan_peek(scanner);
    if (is_name_start(next) ? !check_name(scanner)
                            : !is_digit(next) && !(next && strchr("([-+~!'", next)) &&
                                  !scan_expected(scanner, "an operand"))
        return false;
    number->is_float = scan_float(scanner, &number->real);
    if (number->is_float && is_name_part(*scanner->at))
        return scan_refuse(scanner, scanner->at,
                           "a float takes no suffix\nwrite it like 1.0 or 1e-3");
    if (!number->is_float &&
        !(is_between_bars && !number->forcing ? scan_term(scanner, &number->integer)
                                              : scan_expression(scanner, &number->integer)))
        return false;
    return !number->forcing || scan_require(scanner, ')');
}

/* Where the operand cannot be off, a name of that spelling stands for its value. */
static bool scan_off(struct scanner *scanner, const struct item *item) {
    const char *const start = scanner->at;
    if (!scan_word(scanner, "off"))
        return false;
    if ((item->accepts & KIND_OFF) || !name_has_value(scanner, text_between(start, scanner->at)))
        return true;
    scanner->at = start;
    return false;
}

static bool scan_bare(struct scanner *scanner, const struct target *target, const struct item *item,
                      bool is_between_bars, struct written_operand *written) {
    const enum register_outcome outcome =
        is_digit(scan_peek(scanner)) ? NO_REGISTER : scan_register(scanner, target, &written->reg);
    written->kind = WRITTEN_REGISTER;
    if (outcome != NO_REGISTER)
        return outcome == REGISTER_FOUND;
    written->reg = (struct operand){0};
    written->kind = scan_off(scanner, item) ? WRITTEN_OFF : WRITTEN_NUMBER;
    return written->kind == WRITTEN_OFF || scan_number(scanner, is_between_bars, &written->number);
}

/* Takes a minus that is a modifier. Before a number it is a part of that. */
static bool scan_minus(struct scanner *scanner, const struct target *target) {
    if (*scanner->at != '-' || is_digit(scanner->at[1]))
        return false;
    struct scanner ahead = *scanner;
    struct operand unused;
    ahead.is_quiet = true;
    ahead.at++;
    const char *const after = ahead.at;
    if (scan_peek(&ahead) != '|' && !scan_call(&ahead, "abs") &&
        scan_register(&ahead, target, &unused) == NO_REGISTER)
        return false;
    scanner->at = after;
    return true;
}

/* Anything that does not start as a VGPR or an SGPR does. */
__attribute__((noinline)) static bool scan_modified(struct scanner *scanner,
                                                    const struct target *target,
                                                    const struct item *item,
                                                    struct written_operand *written) {
    const char first = to_lower(scan_peek(scanner));
    written->place = scanner->at;
    const bool is_sext =
        first == 's' && to_lower(scanner->at[1]) == 'e' && scan_call(scanner, "sext");
    if (!is_sext && first != '-' && first != '|' && first != 'n' && first != 'a')
        return scan_bare(scanner, target, item, false, written);
    if (first == '-' && scanner->at[1] == '-')
        return scan_refuse(scanner, scanner->at, "two minus signs are ambiguous\nwrite neg(-1)");
    const bool has_minus = !is_sext && scan_minus(scanner, target);
    const bool is_neg = !is_sext && !has_minus && scan_call(scanner, "neg");
    const bool is_abs = !is_sext && scan_call(scanner, "abs");
    const bool has_bars = !is_sext && !is_abs && scan_take(scanner, '|');
    if (!scan_bare(scanner, target, item, has_bars, written) ||
        (has_bars && !scan_require(scanner, '|')))
        return false;
    for (unsigned open = (unsigned)is_sext + is_neg + is_abs; open; open--)
        if (!scan_require(scanner, ')'))
            return false;
    written->reg.flags |=
        (uint8_t)((has_minus || is_neg ? OPERAND_NEG : 0) | (is_abs || has_bars ? OPERAND_ABS : 0) |
                  (is_sext ? OPERAND_SEXT : 0));
    return true;
}

bool scan_operand(struct scanner *scanner, const struct target *target, const struct item *item,
                  struct written_operand *written) {
    const char first = scan_peek(scanner);
    if ((first != 'v' && first != 's') || !(is_digit(scanner->at[1]) || scanner->at[1] == '['))
        return scan_modified(scanner, target, item, written);
    written->place = scanner->at++;
    written->kind = WRITTEN_REGISTER;
    const enum register_outcome outcome =
        scan_indexes(scanner, target, written->place, first == 'v' ? vgpr_file : sgpr_file(target),
                     &written->reg);
    return outcome == NO_REGISTER ? scan_modified(scanner, target, item, written)
                                  : outcome == REGISTER_FOUND;
}
