/* Telling UTF-8 from other bytes, and making text from outside fit to print. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include "base/buffer.h"
#include "base/text.h"

bool is_utf8(struct text text);

/* The first `most` bytes, or fewer so as not to end within a character. */
struct text utf8_start(struct text text, size_t most);

/* Both put '?' for each byte that is not UTF-8, and for each character that could steer a terminal.
 * A tab becomes a space. The copy is terminated, and ends with a whole character. */
void put_printable(struct buffer *out, struct text text);
void copy_printable(char *to, size_t capacity, struct text text);

#endif
