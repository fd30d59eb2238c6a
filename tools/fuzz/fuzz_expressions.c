/* The input is read twice: as the text of an expression, and as choices that build one whose value
 * is worked out here. */
#include "isa/expression.h"
#include "support.h"

#include <inttypes.h>
#include <stdlib.h>

typedef bool expression_reader(struct scanner *scanner, int64_t *value);

static bool look_up(const void *context, struct text name, int64_t *value) {
    (void)context;
    *value = 37;
    return text_is(name, "lane");
}

/* Returns how much of the text the expression takes; 0 if it is refused. */
static size_t evaluate(expression_reader *reader, struct text text, int64_t *value) {
    char *const copy = copy_ending_in(text, '\0');
    cop_message error;
    struct scanner scanner = scanner_of((struct text){copy, text.length}, &error);
    scanner.lookup = look_up;
    const bool ok = reader(&scanner, value);
    const size_t taken = (size_t)(scanner.at - copy);
    if (!ok)
        require_refusal(&error);
    require(ok ? taken <= text.length : error.column >= 1 && error.column <= text.length + 1,
            "the scanner left the text");
    free(copy);
    return ok ? taken : 0;
}

/* What was read means the same when it stands alone. */
static void check_text(expression_reader *reader, struct text text) {
    int64_t value = 0, again = 0;
    const size_t taken = evaluate(reader, text, &value);
    require(!taken || (evaluate(reader, (struct text){text.start, taken}, &again) == taken &&
                       again == value),
            "%" PRId64 " became %" PRId64 " without the text after it", value, again);
}

static void check_float(struct text text) {
    char *const copy = copy_ending_in(text, '\0');
    cop_message error;
    double value;
    struct scanner scanner = scanner_of((struct text){copy, text.length}, &error);
    const bool found = scan_float(&scanner, &value);
    require(found ? scanner.at > copy && scanner.at <= scanner.end : scanner.at == copy,
            "reading a float left the scanner in the wrong place");
    free(copy);
}

/* Precedence in the GNU dialect of LLVM's assembler (AsmParser.cpp), and in C11 (6.5). */
static const struct operator_rule {
    const char *spelling;
    unsigned precedence[2];
} rules[] = {
    {"||", {1, 1}}, {"&&", {2, 2}}, {"==", {3, 6}}, {"!=", {3, 6}}, {"<=", {3, 7}}, {">=", {3, 7}},
    {"<", {3, 7}},  {">", {3, 7}},  {"+", {4, 9}},  {"-", {4, 9}},  {"|", {5, 3}},  {"^", {5, 4}},
    {"&", {5, 5}},  {"<<", {6, 8}}, {">>", {6, 8}}, {"*", {6, 10}}, {"/", {6, 10}}, {"%", {6, 10}},
};

enum { UNARY = 11, DEEPEST = 12 };

struct builder {
    struct choices choices;
    bool is_c;
    bool divides_by_zero;
    struct buffer text;
};

/* In 128 bits, where nothing overflows. */
static int64_t work_out(struct builder *builder, size_t rule, int64_t left, int64_t right) {
    __extension__ const __int128 a = left, b = right, truth = builder->is_c ? 1 : -1;
    __extension__ const __int128 bits = (uint64_t)left, divisor = right ? right : 1;
    /* clang-format off */
    __extension__ const __int128 results[COUNT_OF(rules)] = {
        a || b, a && b, truth * (a == b), truth * (a != b), truth * (a <= b), truth * (a >= b),
        truth * (a < b), truth * (a > b), a + b, a - b, a | b, a ^ b,
        a & b, bits << (b & 63), bits >> (b & 63), a * b, a / divisor, a % divisor};
    /* clang-format on */
    builder->divides_by_zero |= !right && strchr("/%", rules[rule].spelling[0]);
    return (int64_t)results[rule];
}

static int64_t build_number(struct builder *builder) {
    const uint32_t style = choose_below(&builder->choices, 12);
    const uint64_t value = choose_bytes(&builder->choices, 1U << style / 3);
    buffer_printf(&builder->text,
                  style % 3 == 0   ? "%" PRIu64
                  : style % 3 == 1 ? "0x%" PRIx64
                                   : "0%" PRIo64,
                  value);
    return (int64_t)value;
}

/* Writes an expression with no more parentheses than a place of this precedence needs. */
static int64_t build(struct builder *builder, unsigned place, unsigned depth) {
    const size_t choice = depth < DEEPEST ? choose_below(&builder->choices, 32) : 0;
    if (choice < 32 - COUNT_OF(rules) - 3)
        return build_number(builder);
    if (choice < 32 - COUNT_OF(rules)) {
        const char sign = "-~!"[choice % 3];
        buffer_append(&builder->text, &sign, 1);
        const uint64_t operand = (uint64_t)build(builder, UNARY, depth + 1);
        return (int64_t)(sign == '-' ? 0 - operand : sign == '~' ? ~operand : !operand);
    }
    const size_t rule = 31 - choice;
    const unsigned precedence = rules[rule].precedence[builder->is_c];
    buffer_puts(&builder->text, precedence < place ? "(" : "");
    const int64_t left = build(builder, precedence, depth + 1);
    buffer_printf(&builder->text, " %s ", rules[rule].spelling);
    const bool divided_by_zero = builder->divides_by_zero;
    const int64_t right = build(builder, precedence + 1, depth + 1);
    /* C does not evaluate the right side once the left decides. */
    if (builder->is_c && strcmp(rules[rule].spelling, left ? "||" : "&&") == 0)
        builder->divides_by_zero = divided_by_zero;
    buffer_puts(&builder->text, precedence < place ? ")" : "");
    return work_out(builder, rule, left, right);
}

static void check_built(expression_reader *reader, struct choices choices) {
    struct builder builder = {.choices = choices, .is_c = reader == scan_c_expression};
    const int64_t expected = build(&builder, 0, 0);
    int64_t value = 0;
    const size_t taken = evaluate(reader, text_of(buffer_text(&builder.text)), &value);
    require(builder.divides_by_zero ? !taken : taken == builder.text.size && value == expected,
            "%s is %" PRId64 ", not %" PRId64, buffer_text(&builder.text), expected, value);
    buffer_free(&builder.text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const struct choices choices = {data, size};
    expression_reader *const readers[] = {scan_expression, scan_c_expression};
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        check_text(readers[i], remaining_text(choices));
        check_built(readers[i], choices);
    }
    check_float(remaining_text(choices));
    return 0;
}
