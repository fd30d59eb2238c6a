#include "isa/parse_operand.h"

#include "base/number.h"
#include "isa/expression.h"

#include <inttypes.h>

enum outcome { REFUSED, FOUND, NO_REGISTER };

struct register_file {
    const char *prefix;
    unsigned first;
    unsigned size;
};

/* Takes the letters of v, s, a, acc or ttmp, if an index or a bracket follows. */
static bool scan_file_prefix(struct scanner *scanner, const struct target *target,
                             struct register_file *file) {
    const struct text rest = text_between(scanner->at, scanner->end);
    size_t length = 1;
    switch (to_lower(*scanner->at)) {
    case 'v': *file = (struct register_file){"v", REG_V0, 256}; break;
    case 's': *file = (struct register_file){"s", 0, target->family->sgprs}; break;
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

static enum outcome scan_numbered(struct scanner *scanner, const struct target *target,
                                  struct operand *reg) {
    const char *const place = scanner->at;
    struct register_file file;
    int64_t first = 0;
    int64_t last = 0;
    if (!scan_file_prefix(scanner, target, &file))
        return NO_REGISTER;
    if (*scanner->at != '[') {
        first = last = scan_digits(scanner);
        if (is_name_part(*scanner->at)) {
            scanner->at = place;
            return NO_REGISTER;
        }
    } else if (scanner->at++, !scan_range(scanner, &first, &last)) {
        return REFUSED;
    }
    if (first > last)
        return scan_refuse(scanner, place,
                           "the register range runs backwards\nwrite %s[%" PRId64 ":%" PRId64 "]",
                           file.prefix, last, first);
    const bool may_overrun = file.first == REG_V0 && target_in(target, GFX125X);
    if (first < 0 || first >= file.size || last >= file.size + (may_overrun ? 32 : 0))
        return scan_refuse(scanner, place, "%s has no register %s%" PRId64 "\nuse %s0 to %s%u",
                           target->name, file.prefix, first < 0 ? first : last, file.prefix,
                           file.prefix, file.size - 1);
    *reg = (struct operand){(uint16_t)(file.first + first), (uint16_t)(last - first + 1)};
    return FOUND;
}

enum register_spelling register_spelling(struct text name) {
    static const char *const prefixes[] = {"v", "s", "a", "acc", "ttmp"};
    bool is_register = register_by_name(name);
    bool has_capital = false;
    size_t letters = name.length;
    while (letters && is_digit(name.start[letters - 1]))
        letters--;
    for (size_t i = 0; i < COUNT_OF(prefixes) && letters < name.length; i++)
        is_register |= text_is((struct text){name.start, letters}, prefixes[i]);
    for (size_t i = 0; i < letters; i++)
        has_capital |= to_lower(name.start[i]) != name.start[i];
    return !is_register ? NO_REGISTER_NAME : has_capital ? REGISTER_IN_CAPITALS : REGISTER_NAME;
}

/* To LLVM, S0 is a name like any other. So where it is defined, it is no register. */
static bool at_defined_name(struct scanner ahead) {
    const struct text name = scan_name(&ahead);
    int64_t unused;
    return ahead.lookup && ahead.lookup(ahead.context, name, &unused) &&
           register_spelling(name) == REGISTER_IN_CAPITALS;
}

static enum outcome scan_single(struct scanner *scanner, const struct target *target,
                                struct operand *reg) {
    if (at_defined_name(*scanner))
        return NO_REGISTER;
    const enum outcome numbered = scan_numbered(scanner, target, reg);
    if (numbered != NO_REGISTER)
        return numbered;
    const struct text name = scan_name(scanner);
    const struct named_register *const named = name.length ? register_by_name(name) : NULL;
    if (!named) {
        scanner->at = name.start;
        return NO_REGISTER;
    }
    if (!target_in(target, named->families))
        return scan_refuse(scanner, name.start, "%s has no register %s", target->name, named->name);
    *reg = (struct operand){named->code, named->count};
    return FOUND;
}

/* A list such as [v10,v11]. */
static enum outcome scan_list(struct scanner *scanner, const struct target *target,
                              struct operand *reg) {
    const char *const bracket = scanner->at++;
    *reg = (struct operand){0};
    do {
        scan_peek(scanner);
        const char *const place = scanner->at;
        struct operand next = {0};
        const enum outcome outcome = scan_single(scanner, target, &next);
        if (outcome == NO_REGISTER && !reg->count) { /* brackets can hold an expression too */
            scanner->at = bracket;
            return NO_REGISTER;
        }
        if (outcome != FOUND)
            return outcome == NO_REGISTER && scan_expected(scanner, "a register");
        if (next.count > 1 || (reg->count && (next.code != reg->code + reg->count ||
                                              next.code % 256 == 0 || next.code == REG_VCC)))
            return scan_refuse(scanner, place,
                               "a list holds single registers that follow each other\nwrite it "
                               "like [v10,v11], or as v[10:11]");
        *reg = (struct operand){reg->count ? reg->code : next.code, reg->count + 1};
    } while (scan_take(scanner, ','));
    if (reg->code == REG_NULL && reg->count == 1)
        reg->count = 0;
    return scan_require(scanner, ']');
}

static bool scan_constant(struct scanner *scanner, struct written_operand *written) {
    written->kind = scan_float(scanner, &written->real) ? WRITTEN_FLOAT : WRITTEN_INTEGER;
    if (written->kind == WRITTEN_FLOAT && is_name_part(*scanner->at))
        return scan_refuse(scanner, scanner->at,
                           "a float takes no suffix\nwrite it like 1.0 or 1e-3");
    return written->kind == WRITTEN_FLOAT || scan_expression(scanner, &written->integer);
}

/* Takes "lit(" or "lit64(", if one is next. */
static enum forcing scan_forcing(struct scanner *scanner) {
    struct scanner ahead = *scanner;
    const enum forcing forcing = scan_word(&ahead, "lit")     ? FORCED_LIT
                                 : scan_word(&ahead, "lit64") ? FORCED_LIT64
                                                              : UNFORCED;
    if (!forcing || !scan_take(&ahead, '('))
        return UNFORCED;
    *scanner = ahead;
    return forcing;
}

bool scan_short_constant(struct scanner *scanner, int64_t *value) {
    const enum forcing forcing = scan_forcing(scanner);
    return (scan_float_bits(scanner, value) || scan_expression(scanner, value)) &&
           (!forcing || scan_require(scanner, ')'));
}

/* What stands where no register does. */
static bool scan_other(struct scanner *scanner, struct written_operand *written) {
    written->forcing = scan_forcing(scanner);
    if (written->forcing)
        return scan_constant(scanner, written) && scan_require(scanner, ')');
    struct scanner ahead = *scanner;
    const bool has_modifier = scan_take(&ahead, '|') || scan_take(&ahead, '-');
    const struct text name = scan_name(&ahead);
    const bool is_call = scan_take(&ahead, '(');
    int64_t unused;
    const bool is_unknown_name =
        name.length && !(name.start[0] == '.' && is_digit(name.start[1])) &&
        !is_function_name(name) &&
        !(scanner->lookup && scanner->lookup(scanner->context, name, &unused));
    if (is_unknown_name && is_call && !text_is(name, "neg") && !text_is(name, "abs") &&
        !text_is(name, "sext"))
        return scan_refuse(scanner, name.start,
                           "there is no function '" QUOTE
                           "'\nan expression may call max, or and alignto",
                           QUOTED(name));
    if (is_unknown_name && (has_modifier || is_call))
        return scan_refuse(scanner, scanner->at,
                           "cop takes no neg, abs or sext on an operand\nfor an instruction that "
                           "has them, give its words as '.long 0x...'");
    if (is_unknown_name)
        return scan_refuse(scanner, name.start,
                           "'" QUOTE "' is neither a register nor a defined name\nregisters are "
                           "written like v1, v[4:7], s2, a3, m0 and vcc",
                           QUOTED(name));
    const char next = *scanner->at;
    if (!is_name_part(next) && !(next && strchr("([-+~!'", next)))
        return scan_expected(scanner, "an operand");
    return next == '$' ? scan_expected(scanner, "an operand") : scan_constant(scanner, written);
}

bool scan_any_operand(struct scanner *scanner, const struct target *target,
                      struct written_operand *written) {
    const bool is_list = scan_peek(scanner) == '[';
    written->place = scanner->at;
    written->kind = WRITTEN_REGISTER;
    const enum outcome outcome = is_list ? scan_list(scanner, target, &written->reg)
                                         : scan_single(scanner, target, &written->reg);
    if (outcome != NO_REGISTER)
        return outcome == FOUND;
    return scan_other(scanner, written);
}

static bool float_bits(struct scanner *scanner, const struct written_operand *written,
                       unsigned registers, uint64_t *bits) {
    *bits = load64(&written->real);
    if (registers == 2)
        return (!written->forcing && inline_constant_for(*bits, 2) != LITERAL) ||
               scan_refuse(scanner, written->place,
                           "a 64-bit integer operand takes no such float\nwrite its bits in hex");
    const uint32_t narrow = narrow_to_f32(written->real);
    const unsigned exponent = field_get(narrow, 23, 8);
    float back;
    memcpy(&back, &narrow, sizeof back);
    if (exponent == 255 || (exponent == 0 && (double)back != written->real))
        return scan_refuse(scanner, written->place,
                           "the number is too %s for an f32\nwrite the bits in hex",
                           exponent ? "large" : "small");
    *bits = narrow;
    return true;
}

bool fit_operand(struct scanner *scanner, const struct target *target,
                 const struct written_operand *written, unsigned registers, struct operand *operand,
                 uint64_t *literal) {
    if (written->kind == WRITTEN_REGISTER) {
        *operand = (struct operand){written->reg.code, (uint16_t)registers};
        return true;
    }
    const unsigned width = MIN(registers, 2);
    uint64_t bits = (uint64_t)written->integer;
    if (written->kind == WRITTEN_FLOAT && !float_bits(scanner, written, width, &bits))
        return false;
    const bool may_inline = !written->forcing && (fits_32_bits(bits) || width == 2);
    unsigned code = may_inline ? inline_constant_for(bits, width) : LITERAL;
    if (code == LITERAL && width == 2 && target_in(target, WITH_LITERAL64) &&
        (written->forcing || bits > INT32_MAX))
        code = LITERAL64;
    if (code == LITERAL64 && written->forcing == FORCED_LIT)
        bits = (uint32_t)bits;
    if (code == LITERAL && !fits_32_bits(bits))
        return scan_refuse(scanner, written->place,
                           "0x%" PRIx64 " does not fit the 32 bits of a literal\n%s", bits,
                           width == 2 ? "set each half with s_mov_b32" : "use 32 bits");
    *operand = (struct operand){(uint16_t)code, (uint16_t)registers};
    *literal = bits;
    return true;
}
