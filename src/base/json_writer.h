/* Writing JSON into a buffer, without building a tree, since a sweep writes millions of records.
 *
 * Each function adds one value, after a comma where one is due. With a `key` the value is a member
 * of the open object. With NULL it is an item of the open array, or stands alone on its line. Keys
 * are the program's own words, and need no escapes. */
#ifndef BASE_JSON_WRITER_H
#define BASE_JSON_WRITER_H

#include "base/buffer.h"
#include "base/text.h"

void json_open_object(struct buffer *out, const char *key);
void json_close_object(struct buffer *out);
void json_open_array(struct buffer *out, const char *key);
void json_close_array(struct buffer *out);

/* In text that is not UTF-8, each byte past ASCII becomes U+FFFD. */
void json_add_text(struct buffer *out, const char *key, struct text text);
void json_add_string(struct buffer *out, const char *key, const char *string); /* NULL gives null */
void json_add_unsigned(struct buffer *out, const char *key, uint64_t value);
void json_add_signed(struct buffer *out, const char *key, int64_t value);
void json_add_real(struct buffer *out, const char *key, double value); /* null unless finite */
void json_add_bool(struct buffer *out, const char *key, bool value);
void json_add_null(struct buffer *out, const char *key);

/* Adds text that is JSON already. */
void json_add_raw(struct buffer *out, const char *key, struct text json);

/* A list of words or, if `columns` is not 0, a list of rows of them. A word whose mark in `nulls`
 * is not 0 becomes null; `nulls` may be NULL. */
void json_add_words(struct buffer *out, const char *key, const uint32_t *words,
                    const uint8_t *nulls, size_t count, size_t columns);

/* Starts a member whose key comes from outside. Add its value with the key NULL. */
void json_add_key(struct buffer *out, struct text key);

/* Appends what the functions above wrote, with a line for each value and indents of two spaces. */
void json_indent(struct buffer *out, struct text json);

#endif
