#include "isa/expression.h"

#include "base/input_limits.h"
#include "base/number.h"

#include <inttypes.h>

enum dialect { ASSEMBLER, C_LANGUAGE };

enum operation {
    OR_ELSE,
    AND_ALSO,
    EQUAL,
    UNEQUAL,
    AT_MOST,
    AT_LEAST,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    LESS,
    GREATER,
    PLUS,
    MINUS,
    BIT_OR,
    BIT_OR_NOT,
    BIT_XOR,
    BIT_AND,
    TIMES,
    DIVIDE,
    REMAINDER,
};

/* clang-format off */
/* Longer spellings come first. A precedence of 0 means that the dialect lacks the operator. */
static const struct binary {
    char spelling[3];
    uint8_t precedence[2];
    enum operation operation;
} binaries[] = {
    {"||", {1, 1}, OR_ELSE},    {"&&", {2, 2}, AND_ALSO},    {"==", {3, 6}, EQUAL},
    {"!=", {3, 6}, UNEQUAL},    {"<>", {3, 0}, UNEQUAL},     {"<=", {3, 7}, AT_MOST},
    {">=", {3, 7}, AT_LEAST},   {"<<", {6, 8}, SHIFT_LEFT},  {">>", {6, 8}, SHIFT_RIGHT},
    {"<", {3, 7}, LESS},        {">", {3, 7}, GREATER},      {"+", {4, 9}, PLUS},
    {"-", {4, 9}, MINUS},       {"|", {5, 3}, BIT_OR},       {"!", {5, 0}, BIT_OR_NOT},
    {"^", {5, 4}, BIT_XOR},     {"&", {5, 5}, BIT_AND},      {"*", {6, 10}, TIMES},
    {"/", {6, 10}, DIVIDE},     {"%", {6, 10}, REMAINDER},
};
/* clang-format on */

struct parser {
    struct scanner *scanner;
    enum dialect dialect;
    unsigned depth;
    bool is_unused; /* in an operand that C does not evaluate */
};

static bool parse_binary(struct parser *parser, unsigned weakest, int64_t *value);
static bool parse_whole(struct parser *parser, int64_t *value);

static bool descend(struct parser *parser) {
    return ++parser->depth <= LIMIT_EXPRESSION_DEPTH ||
           scan_refuse(parser->scanner, parser->scanner->at,
                       "the expression nests deeper than the limit of %d\nsimplify it",
                       LIMIT_EXPRESSION_DEPTH);
}

static void skip_integer_suffix(struct scanner *scanner) {
    scanner->at += to_lower(*scanner->at) == 'u';
    for (int i = 0; i < 2; i++)
        scanner->at += to_lower(*scanner->at) == 'l';
}

bool refuse_non_integer(struct scanner *scanner, struct text number) {
    return scan_refuse(scanner, number.start,
                       "'" QUOTE "' is not an integer\nwrite it like 16, 0x10, 020 or 0b10000",
                       QUOTED(number));
}

static bool parse_integer(struct scanner *scanner, int64_t *value) {
    const char *const start = scanner->at;
    const char *at = start;
    unsigned base = 10;
    uint64_t number = 0;
    if (at[0] == '0') {
        const char mark = to_lower(at[1]);
        base = mark == 'x' ? 16 : mark == 'b' ? 2 : 8;
        at += base == 8 ? 0 : 2;
    }
    const char *const digits = at;
    for (; digit_value(*at) < base; at++)
        if (__builtin_mul_overflow(number, base, &number) ||
            __builtin_add_overflow(number, digit_value(*at), &number))
            return scan_refuse(scanner, start, "the number does not fit 64 bits");
    scanner->at = at;
    *value = (int64_t)number;
    if (at > digits && !is_name_part(*at))
        return true;
    if (base == 8 && is_digit(*at))
        return scan_refuse(scanner, start,
                           "a number that starts with 0 is octal, and has no digit %c\nremove the "
                           "leading 0",
                           *at);
    skip_integer_suffix(scanner);
    if (at > digits && !is_name_part(*scanner->at))
        return true;
    while (is_name_part(*at))
        at++;
    return refuse_non_integer(scanner, text_between(start, at));
}

static bool parse_character(struct scanner *scanner, int64_t *value) {
    static const char letters[] = "tnbfr";
    const char *const start = scanner->at;
    const bool escaped = start[1] == '\\';
    if (scanner->end - start < 3 + escaped || start[2 + escaped] != '\'')
        return scan_refuse(scanner, start, "a character constant is one character in quotes");
    const char *const letter = escaped ? memchr(letters, start[2], sizeof letters - 1) : NULL;
    const uint8_t byte = (uint8_t)(letter ? "\t\n\b\f\r"[letter - letters] : start[1 + escaped]);
    *value = sign_extend(byte, 8);
    scanner->at += 3 + escaped;
    return true;
}

enum call { CALL_MAX, CALL_OR, CALL_ALIGNTO, NO_CALL };

/* LLVM adds these for AMD GPUs. */
static enum call call_named(struct text name) {
    static const char *const names[NO_CALL] = {"max", "or", "alignto"};
    enum call call = 0;
    while (call < NO_CALL && text_compare(name, text_of(names[call])) != 0)
        call++;
    return call;
}

bool is_function_name(struct text name) {
    return call_named(name) != NO_CALL;
}

static bool parse_alignto(struct parser *parser, int64_t *value) {
    const char *const place = parser->scanner->at;
    int64_t unit = 0;
    if (!scan_require(parser->scanner, ',') || !parse_whole(parser, &unit))
        return false;
    if (!unit)
        return scan_refuse(parser->scanner, place, "division by zero");
    const uint64_t excess = (uint64_t)*value % (uint64_t)unit;
    *value = (int64_t)((uint64_t)*value + (excess ? (uint64_t)unit - excess : 0));
    return true;
}

static bool parse_call(struct parser *parser, enum call call, int64_t *value) {
    if (!parse_whole(parser, value) || (call == CALL_ALIGNTO && !parse_alignto(parser, value)))
        return false;
    for (int64_t next; call != CALL_ALIGNTO && scan_take(parser->scanner, ',');) {
        if (!parse_whole(parser, &next))
            return false;
        *value = call == CALL_MAX ? MAX(*value, next) : *value | next;
    }
    return scan_require(parser->scanner, ')');
}

static bool parse_name(struct parser *parser, int64_t *value) {
    struct scanner *const scanner = parser->scanner;
    const struct text name = scan_name(scanner);
    const enum call call = call_named(name);
    if (call != NO_CALL && scan_take(scanner, '('))
        return parse_call(parser, call, value);
    if (scanner->lookup && scanner->lookup(scanner->context, name, value))
        return true;
    return scan_refuse(scanner, name.start, "'" QUOTE "' has no value here\n%s", QUOTED(name),
                       parser->dialect == C_LANGUAGE
                           ? "an expression takes numbers, C's operators and 'lane'"
                           : "write a number, or define the name on an earlier line: NAME = 16");
}

static bool parse_unary(struct parser *parser, int64_t *value) {
    struct scanner *const scanner = parser->scanner;
    const char next = scan_peek(scanner);
    if (next != '-' && scan_float_bits(scanner, value))
        return true;
    if (is_digit(next))
        return parse_integer(scanner, value);
    if (next == '\'')
        return parse_character(scanner, value);
    if (!is_name_start(next) && (!next || !strchr("([-+~!", next)))
        return scan_expected(scanner, "a number");
    if (!descend(parser))
        return false;
    bool ok;
    scanner->at += !is_name_start(next);
    if (is_name_start(next)) {
        ok = parse_name(parser, value);
    } else if (next == '(' || next == '[') {
        ok = parse_whole(parser, value) && scan_require(scanner, next == '(' ? ')' : ']');
    } else {
        ok = parse_unary(parser, value);
        if (ok && next != '+')
            *value = next == '-'   ? (int64_t)(0 - (uint64_t)*value)
                     : next == '~' ? ~*value
                                   : !*value;
    }
    parser->depth--;
    return ok;
}

static const struct binary *peek_binary(const struct parser *parser) {
    if (scan_at_end(parser->scanner) || is_name_part(*parser->scanner->at))
        return NULL;
    const char *const at = parser->scanner->at;
    for (const struct binary *op = binaries; op < binaries + COUNT_OF(binaries); op++)
        if (op->spelling[0] == at[0] && (!op->spelling[1] || op->spelling[1] == at[1]))
            return op;
    return NULL;
}

static int64_t apply(enum operation operation, enum dialect dialect, int64_t a, int64_t b) {
    const int64_t truth = dialect == ASSEMBLER ? -1 : 1;
    switch (operation) {
    case OR_ELSE: return a || b;
    case AND_ALSO: return a && b;
    case EQUAL: return truth * (a == b);
    case UNEQUAL: return truth * (a != b);
    case AT_MOST: return truth * (a <= b);
    case AT_LEAST: return truth * (a >= b);
    case LESS: return truth * (a < b);
    case GREATER: return truth * (a > b);
    case SHIFT_LEFT: return (int64_t)((uint64_t)a << (b & 63));
    case SHIFT_RIGHT: return (int64_t)((uint64_t)a >> (b & 63));
    case PLUS: return (int64_t)((uint64_t)a + (uint64_t)b);
    case MINUS: return (int64_t)((uint64_t)a - (uint64_t)b);
    case TIMES: return (int64_t)((uint64_t)a * (uint64_t)b);
    case BIT_OR: return a | b;
    case BIT_OR_NOT: return a | ~b;
    case BIT_XOR: return a ^ b;
    case BIT_AND: return a & b;
    case DIVIDE: return b == -1 ? (int64_t)(0 - (uint64_t)a) : a / b;
    case REMAINDER: return b == -1 ? 0 : a % b;
    }
    return 0;
}

static bool parse_binary(struct parser *parser, unsigned weakest, int64_t *value) {
    if (!parse_unary(parser, value))
        return false;
    for (;;) {
        const struct binary *const op = peek_binary(parser);
        const char *const place = parser->scanner->at;
        int64_t right = 0;
        if (!op || op->precedence[parser->dialect] < weakest)
            return true;
        parser->scanner->at += strlen(op->spelling);
        const bool was_unused = parser->is_unused;
        parser->is_unused |=
            parser->dialect == C_LANGUAGE && op->operation == (*value ? OR_ELSE : AND_ALSO);
        if (!parse_binary(parser, op->precedence[parser->dialect] + 1U, &right))
            return false;
        parser->is_unused = was_unused;
        if (op->operation < DIVIDE || right != 0)
            *value = apply(op->operation, parser->dialect, *value, right);
        else if (!was_unused)
            return scan_refuse(parser->scanner, place, "division by zero");
    }
}

/* With C's ?:, which binds weakest and groups from the right. */
static bool parse_whole(struct parser *parser, int64_t *value) {
    if (!parse_binary(parser, 1, value))
        return false;
    if (parser->dialect != C_LANGUAGE || !scan_take(parser->scanner, '?'))
        return true;
    struct parser first = *parser;
    if (!descend(&first))
        return false;
    struct parser second = first;
    const bool holds = *value != 0;
    int64_t unused = 0;
    first.is_unused |= !holds;
    second.is_unused |= holds;
    return parse_whole(&first, holds ? value : &unused) && scan_require(parser->scanner, ':') &&
           parse_whole(&second, holds ? &unused : value);
}

/* Nearly all are a short decimal number that nothing follows but a name or a closing mark. */
static bool scan_plain_number(struct scanner *scanner, int64_t *value) {
    const char *at = scanner->at;
    uint32_t number = 0;
    for (; is_digit(*at); at++)
        number = 10 * number + (uint32_t)(*at - '0');
    const bool ends = at == scanner->end || *at == ')' || *at == ',' || *at == ':' || *at == ']' ||
                      (*at == ' ' && is_letter(at[1]));
    if (!ends || at == scanner->at || at - scanner->at > 9 || (*scanner->at == '0' && number))
        return false;
    scanner->at = at;
    *value = number;
    return true;
}

bool scan_expression(struct scanner *scanner, int64_t *value) {
    return scan_plain_number(scanner, value) ||
           parse_binary(&(struct parser){scanner, ASSEMBLER, 0}, 1, value);
}

bool scan_term(struct scanner *scanner, int64_t *value) {
    return parse_unary(&(struct parser){scanner, ASSEMBLER, 0}, value);
}

bool scan_c_expression(struct scanner *scanner, int64_t *value) {
    return parse_whole(&(struct parser){scanner, C_LANGUAGE, 0}, value);
}

bool check_bounds(struct scanner *scanner, const char *place, const char *what, int64_t low,
                  int64_t high, int64_t value) {
    return (value >= low && value <= high) ||
           scan_refuse(scanner, place,
                       "%s is %" PRId64 ", which is out of range\nuse %" PRId64 " to %" PRId64,
                       what, value, low, high);
}

bool scan_bounded(struct scanner *scanner, const char *what, int64_t low, int64_t high,
                  int64_t *value) {
    scan_peek(scanner);
    const char *const start = scanner->at;
    return scan_expression(scanner, value) && check_bounds(scanner, start, what, low, high, *value);
}

bool scan_float(struct scanner *scanner, double *value) {
    struct scanner ahead = *scanner;
    const bool negative = scan_take(&ahead, '-');
    scan_peek(&ahead);
    const char *at = skip_hex_prefix(ahead.at);
    const bool is_hex = at != ahead.at;
    while (digit_value(*at) < (is_hex ? 16U : 10U))
        at++;
    const bool has_digits = at > ahead.at || (at[0] == '.' && is_digit(at[1]));
    if (!has_digits || (*at != '.' && to_lower(*at) != (is_hex ? 'p' : 'e')))
        return false;
    *value = parse_double(ahead.at, &scanner->at);
    if (negative)
        *value = -*value;
    return true;
}

bool scan_float_bits(struct scanner *scanner, int64_t *bits) {
    const char *const start = (scan_peek(scanner), scanner->at);
    double real;
    if (!scanner->stray_float || !scan_float(scanner, &real))
        return false;
    if (*scanner->at == '+' || *scanner->at == '-' ||
        is_name_part(*scanner->at)) { /* LLVM's lexer refuses these */
        scanner->at = start;
        return false;
    }
    *scanner->stray_float = text_between(start, scanner->at);
    memcpy(bits, &real, sizeof real);
    return true;
}
