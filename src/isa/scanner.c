#include "isa/scanner.h"

/* clang-format off */
#define TEN 1, 1, 1, 1, 1, 1, 1, 1, 1, 1
const bool name_parts[256] = {
    ['0'] = TEN,
    ['A'] = TEN, TEN, 1, 1, 1, 1, 1, 1,
    ['a'] = TEN, TEN, 1, 1, 1, 1, 1, 1,
    ['_'] = 1, ['.'] = 1, ['$'] = 1,
};
/* clang-format on */

void scan_block_comments(struct scanner *scanner) {
    while (scanner->at[0] == '/' && scanner->at[1] == '*') {
        const char *const inside = scanner->at + 2;
        const char *const close = memmem(inside, (size_t)(scanner->end - inside), "*/", 2);
        scanner->at = close ? close + 2 : scanner->end;
        while (is_blank(*scanner->at))
            scanner->at++;
    }
}

static struct text next_token(const struct scanner *scanner) {
    const char *end = scanner->at + 1;
    while (end < scanner->end && is_name_part(*end) && is_name_part(end[-1]))
        end++;
    return text_between(scanner->at, end);
}

bool scan_expected(struct scanner *scanner, const char *wanted) {
    if (scan_at_end(scanner))
        return scan_refuse(scanner, scanner->at, "expected %s, but the line ends", wanted);
    const char *const at = scanner->at;
    const struct text token = next_token(scanner);
    if ((at[0] == '%' || at[0] == '$') && (is_digit(at[1]) || at[1] == '[' || at[1] == '{'))
        return scan_refuse(scanner, at,
                           "'%c%c' is a placeholder left over from inline assembly\nwrite the "
                           "register or number that it stands for, such as v1; see "
                           "inline-assembly.md in cop's manual",
                           at[0], at[1]);
    if (at[0] == '@' && is_name_start(at[1]))
        return scan_refuse(scanner, at,
                           "expected %s, not a @NAME@ placeholder\nonly 'cop sweep' replaces "
                           "those, from --set NAME=VALUES",
                           wanted);
    if (at[0] == '"' || at[0] == '\\')
        return scan_refuse(scanner, at,
                           "expected %s, not '%c'\nremove the quotes, \\n and \\t of inline "
                           "assembly, and write one instruction a line",
                           wanted, at[0]);
    if (at[0] == '#')
        return scan_refuse(scanner, at,
                           "expected %s, not '#'\nafter an instruction, a comment starts with ; "
                           "or //",
                           wanted);
    if (at[0] < ' ' || at[0] > '~')
        return scan_refuse(scanner, at,
                           "expected %s, not the byte 0x%02x\nretype this character: text from a "
                           "document may hold special spaces, dashes or quotes",
                           wanted, (uint8_t)at[0]);
    return scan_refuse(scanner, at, "expected %s, not '" QUOTE "'", wanted, QUOTED(token));
}

bool scan_require(struct scanner *scanner, char wanted) {
    const char quoted[] = {'\'', wanted, '\'', '\0'};
    return scan_take(scanner, wanted) || scan_expected(scanner, quoted);
}

bool scan_end(struct scanner *scanner) {
    return scan_at_end(scanner) || scan_expected(scanner, "the end of the line");
}

/* The quote that closes the one at `open`, or else the end of the line. */
static const char *closing_quote(const char *open, const char *end) {
    const char *at = open + 1;
    while (at < end && *at != '"')
        at += *at == '\\' ? 2 : 1;
    return MIN(at, end);
}

const char *skip_quoted(const char *at, const char *end) {
    if (*at == '"') {
        const char *const close = closing_quote(at, end);
        return close < end ? close + 1 : end;
    }
    if (*at != '\'')
        return at + 1;
    if (end - at > 3 && at[1] == '\\' && at[3] == '\'')
        return at + 4;
    return end - at > 2 && at[2] == '\'' ? at + 3 : at + 1;
}

bool scan_string(struct scanner *scanner, struct text *content) {
    if (scan_peek(scanner) != '"')
        return scan_expected(scanner, "a string in double quotes");
    const char *const close = closing_quote(scanner->at, scanner->end);
    if (close == scanner->end)
        return scan_refuse(scanner, scanner->at, "this string never ends\nclose it with \"");
    *content = text_between(scanner->at + 1, close);
    scanner->at = close + 1;
    return true;
}

struct text scan_rest(struct scanner *scanner) {
    scan_peek(scanner);
    const char *const start = scanner->at;
    const char *end = start;
    while (!scan_at_end(scanner))
        end = scanner->at = skip_quoted(scanner->at, scanner->end);
    return text_between(start, end);
}
