#include "isa/source/conditions.h"

#include "base/input_limits.h"
#include "isa/expression.h"

enum role { OPENS, CONTINUES, CLOSES };
enum test { ALWAYS, SIGN, DEFINED, BLANK, SAME_TEXT, SAME_STRING };

/* What a test can find. Those that are not of a sign find NO or YES. */
enum outcome { NEGATIVE = 1, ZERO = 2, POSITIVE = 4, NO = ZERO, YES = POSITIVE };

/* clang-format off */
static const struct conditional {
    char name[12];
    uint8_t role, test;
    uint8_t outcomes; /* that switch the lines on */
} conditionals[] = {
    {".if",       OPENS,     SIGN,        NEGATIVE | POSITIVE},
    {".ifne",     OPENS,     SIGN,        NEGATIVE | POSITIVE},
    {".ifeq",     OPENS,     SIGN,        ZERO},
    {".iflt",     OPENS,     SIGN,        NEGATIVE},
    {".ifle",     OPENS,     SIGN,        NEGATIVE | ZERO},
    {".ifgt",     OPENS,     SIGN,        POSITIVE},
    {".ifge",     OPENS,     SIGN,        ZERO | POSITIVE},
    {".ifdef",    OPENS,     DEFINED,     YES},
    {".ifndef",   OPENS,     DEFINED,     NO},
    {".ifnotdef", OPENS,     DEFINED,     NO},
    {".ifb",      OPENS,     BLANK,       YES},
    {".ifnb",     OPENS,     BLANK,       NO},
    {".ifc",      OPENS,     SAME_TEXT,   YES},
    {".ifnc",     OPENS,     SAME_TEXT,   NO},
    {".ifeqs",    OPENS,     SAME_STRING, YES},
    {".ifnes",    OPENS,     SAME_STRING, NO},
    {".elseif",   CONTINUES, SIGN,        NEGATIVE | POSITIVE},
    {".else",     CONTINUES, ALWAYS,      YES},
    {".endif",    CLOSES,    ALWAYS,      YES},
};
/* clang-format on */

/* An .if whose .endif is still to come. */
struct condition {
    uint32_t line;
    enum { CHOOSING, ON, DONE } state;
    bool has_else;
};

const struct conditional *conditional_named(struct text name) {
    for (size_t i = 0; i < COUNT_OF(conditionals); i++)
        if (text_is(name, conditionals[i].name))
            return &conditionals[i];
    return NULL;
}

static struct condition *innermost(const struct assembler *assembler) {
    const size_t count = assembler->conditions.size / sizeof(struct condition);
    return count ? (struct condition *)assembler->conditions.data + count - 1 : NULL;
}

void conditions_unwind(struct assembler *assembler, size_t size) {
    assembler->conditions.size = MIN(assembler->conditions.size, size);
    assembler->is_skipping = innermost(assembler) && innermost(assembler)->state != ON;
}

static bool scan_defined(const struct assembler *assembler, struct scanner *scanner,
                         int64_t *value) {
    const struct text name = scan_name(scanner);
    const struct symbol *const symbol = symbols_find(&assembler->symbols, name);
    *value = (symbol && symbol->kind == SYMBOL_LABEL) || name_has_value(scanner, name);
    return name.length || scan_expected(scanner, "a name");
}

static bool scan_same_text(struct scanner *scanner, int64_t *value) {
    const struct text both = scan_rest(scanner);
    const char *comma = both.start;
    while (comma < text_end(both) && *comma != ',')
        comma = skip_quoted(comma, text_end(both));
    if (comma == text_end(both)) /* LLVM refuses a text whose only comma is in quotes */
        comma = memchr(both.start, ',', both.length);
    if (!comma)
        return scan_expected(scanner, "',' and a second text");
    *value = text_compare(text_trim(text_between(both.start, comma)),
                          text_trim(text_between(comma + 1, text_end(both)))) == 0;
    return true;
}

static bool scan_same_string(struct scanner *scanner, int64_t *value) {
    struct text first;
    struct text second;
    if (!scan_string(scanner, &first) || !scan_require(scanner, ',') ||
        !scan_string(scanner, &second))
        return false;
    *value = text_compare(first, second) == 0;
    return true;
}

static bool scan_test(const struct assembler *assembler, struct scanner *scanner, enum test test,
                      int64_t *value) {
    switch (test) {
    case SIGN: return scan_expression(scanner, value);
    case DEFINED: return scan_defined(assembler, scanner, value);
    case SAME_TEXT: return scan_same_text(scanner, value);
    case SAME_STRING: return scan_same_string(scanner, value);
    case BLANK: *value = !scan_rest(scanner).length; return true;
    case ALWAYS: *value = 1; return true;
    }
    return false;
}

static bool open_condition(struct assembler *assembler, struct scanner *scanner, struct text name) {
    const struct condition condition = {assembler->current->number,
                                        assembler->is_skipping ? DONE : CHOOSING};
    if (assembler->conditions.size / sizeof condition == LIMIT_CONDITION_DEPTH)
        return scan_refuse(scanner, name.start,
                           "conditions nest deeper than the limit of %d\nclose some with .endif",
                           LIMIT_CONDITION_DEPTH);
    buffer_append(&assembler->conditions, &condition, sizeof condition);
    return !assembler->conditions.failed || out_of_memory(scanner->error);
}

bool conditional_run(struct assembler *assembler, struct scanner *scanner,
                     const struct conditional *directive, struct text name) {
    if (directive->role == OPENS && !open_condition(assembler, scanner, name))
        return false;
    struct condition *const condition = innermost(assembler);
    if (!condition)
        return scan_refuse(scanner, name.start, "%s has no .if before it\nremove it, or add one",
                           directive->name);
    if (directive->role == CLOSES) {
        conditions_unwind(assembler, assembler->conditions.size - sizeof *condition);
        return scan_end(scanner);
    }
    if (condition->has_else)
        return scan_refuse(scanner, name.start,
                           "%s comes after the .else of the condition on line %u\nclose that with "
                           ".endif first",
                           directive->name, condition->line);
    const bool is_choosing = condition->state == CHOOSING;
    condition->has_else = directive->test == ALWAYS;
    condition->state = DONE; /* which a faulty test leaves, so that no branch adds more errors */
    assembler->is_skipping = true;
    if (!is_choosing && !condition->has_else) {
        scan_rest(scanner);
        return true;
    }
    int64_t value = 0;
    if (!scan_test(assembler, scanner, directive->test, &value) || !scan_end(scanner))
        return false;
    const enum outcome outcome = value < 0 ? NEGATIVE : value == 0 ? ZERO : POSITIVE;
    if (is_choosing)
        condition->state = directive->outcomes & outcome ? ON : CHOOSING;
    assembler->is_skipping = condition->state != ON;
    return true;
}

bool conditions_finish(struct assembler *assembler, cop_message *error) {
    const struct condition *const condition = innermost(assembler);
    if (!condition)
        return true;
    message_format(error, COP_REFUSED, "this condition never ends\nclose it with .endif");
    error->line = condition->line;
    conditions_unwind(assembler, assembler->conditions.size - sizeof *condition);
    return false;
}
