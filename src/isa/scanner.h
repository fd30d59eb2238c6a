/* A place in one line of assembly. A line end or NUL must follow the line in memory, so that the
 * scanner can look one character ahead without a test. */
#ifndef ISA_SCANNER_H
#define ISA_SCANNER_H

#include "base/message.h"
#include "base/text.h"

/* Gives a name's value in an expression; false if it has none. */
typedef bool symbol_lookup(const void *context, struct text name, int64_t *value);

struct scanner {
    const char *start;
    const char *at;
    const char *end;
    cop_message *error;
    symbol_lookup *lookup; /* may be NULL */
    const void *context;
    struct text *stray_float; /* gets a float that stands for an integer; NULL to refuse those */
    bool is_quiet;            /* while trying one reading of several, a refusal needs no words */
};

static inline struct scanner scanner_of(struct text line, cop_message *error) {
    return (struct scanner){line.start, line.start, text_end(line), error, NULL, NULL, NULL, false};
}

static inline bool is_name_start(char c) {
    return is_letter(c) || c == '_' || c == '.';
}

static inline bool is_name_part(char c) {
    extern const bool name_parts[256];
    return name_parts[(uint8_t)c];
}

static inline bool name_has_value(const struct scanner *scanner, struct text name) {
    int64_t unused;
    return scanner->lookup && scanner->lookup(scanner->context, name, &unused);
}

void scan_block_comments(struct scanner *scanner);

/* Skips blanks and block comments, and returns the next character. */
static inline char scan_peek(struct scanner *scanner) {
    while (is_blank(*scanner->at))
        scanner->at++;
    if (*scanner->at == '/')
        scan_block_comments(scanner);
    return *scanner->at;
}

static inline bool scan_take(struct scanner *scanner, char wanted) {
    const bool found = scan_peek(scanner) == wanted;
    scanner->at += found;
    return found;
}

/* Whether nothing but a comment is left. */
static inline bool scan_at_end(struct scanner *scanner) {
    const char next = scan_peek(scanner);
    return scanner->at == scanner->end || next == ';' || (next == '/' && scanner->at[1] == '/');
}

/* Takes a name; an empty one if none is next. */
static inline struct text scan_name(struct scanner *scanner) {
    const bool found = is_name_start(scan_peek(scanner));
    const char *const start = scanner->at;
    const char *end = start;
    while (found && is_name_part(*end))
        end++;
    scanner->at = end;
    return text_between(start, end);
}

/* Takes this name, given in lower case, if it is next in either case. */
static inline bool scan_word(struct scanner *scanner, const char *word) {
    scan_peek(scanner);
    const size_t length = strlen(word);
    const struct text next = {scanner->at, length};
    if ((size_t)(scanner->end - scanner->at) < length || is_name_part(next.start[length]) ||
        (memcmp(next.start, word, length) != 0 && !text_is(next, word)))
        return false;
    scanner->at += length;
    return true;
}

/* The same for a name and an opening parenthesis. */
static inline bool scan_call(struct scanner *scanner, const char *name) {
    const char *const start = scanner->at;
    if (scan_word(scanner, name) && scan_take(scanner, '('))
        return true;
    scanner->at = start;
    return false;
}

/* Points the error, which is already filled, at a place in the line. Always false. */
static inline bool scan_blame(const struct scanner *scanner, const char *place) {
    scanner->error->column = (uint32_t)(place - scanner->start) + 1;
    return false;
}

#define scan_refuse(scanner, place, ...)                                                           \
    ((scanner)->is_quiet ? (void)0 : message_format((scanner)->error, COP_REFUSED, __VA_ARGS__),   \
     scan_blame(scanner, place))

/* Refuses what comes next, saying what should have. Always false. */
bool scan_expected(struct scanner *scanner, const char *wanted);

/* Takes this character, or refuses what is there. */
bool scan_require(struct scanner *scanner, char wanted);

/* Refuses anything but a comment. */
bool scan_end(struct scanner *scanner);

/* Takes a string in double quotes, and gives what is between them, with its escapes as they are. */
bool scan_string(struct scanner *scanner, struct text *content);

/* The end of the string or the character in quotes that starts at `at`; else `at` + 1. A string
 * that is not closed runs to `end`. */
const char *skip_quoted(const char *at, const char *end);

/* Takes all up to the comment or the end of the line, without blanks around it. */
struct text scan_rest(struct scanner *scanner);

#endif
