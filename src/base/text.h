/* Scanning and writing ASCII without locale or printf, which are too slow for millions of lines. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/util.h"

/* A stretch of someone else's text. */
struct text {
    const char *start;
    size_t length;
};

/* Prints the start of a user's text: printf("'" QUOTE "'", QUOTED(text)). */
#define QUOTE "%.*s"
#define QUOTED(text) (int)MIN((text).length, 64), (text).start

static inline struct text text_of(const char *string) {
    return (struct text){string, strlen(string)};
}

static inline struct text text_between(const char *start, const char *end) {
    return (struct text){start, (size_t)(end - start)};
}

static inline const char *text_end(struct text text) {
    return text.start + text.length;
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static inline char to_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
}

/* Past a 0x in either case, if one is there. Some character must follow a 0. */
static inline const char *skip_hex_prefix(const char *at) {
    return at[0] == '0' && to_lower(at[1]) == 'x' ? at + 2 : at;
}

/* The value of a digit in any base up to 16; more than 15 for any other character. */
static inline unsigned digit_value(char c) {
    extern const uint8_t digit_values_plus_one[256];
    return (uint8_t)(digit_values_plus_one[(uint8_t)c] - 1);
}

/* Compares in either case with a word in lower case. */
static inline bool text_is(struct text text, const char *word) {
    for (size_t i = 0; i < text.length; i++)
        if (!word[i] || to_lower(text.start[i]) != word[i])
            return false;
    return !word[text.length];
}

/* Orders by bytes, as strcmp does. */
int text_compare(struct text a, struct text b);

bool text_starts_with(struct text text, const char *lower_prefix);
struct text text_trim(struct text text);
struct text text_without_bom(struct text text);

/* Takes the next line off `rest`, without its LF, CRLF or CR. False when nothing is left. */
bool text_next_line(struct text *rest, struct text *line);

/* Reads all of `text` as a decimal number (010 is ten) or one after 0x, 0b or 0o. A number past
 * 64 bits reads as UINT64_MAX. */
bool text_to_unsigned(struct text text, uint64_t *value);

/* The number of typing slips between two short words, in either case. */
unsigned text_distance(struct text typed, const char *word);

/* Each writes at `out`, which must have room, and returns the new end. None terminates. */
static inline char *put_string(char *out, const char *string) {
    const size_t length = strlen(string);
    memcpy(out, string, length); /* NOLINT(bugprone-not-null-terminated-result) */
    return out + length;
}

char *put_decimal(char *out, uint32_t value); /* needs room for ten digits, whatever the value */
char *put_hex(char *out, uint64_t value);     /* 0x, then no leading zeros */
char *put_hex8(char *out, uint32_t value);    /* eight digits, no prefix */

#endif
