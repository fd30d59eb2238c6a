/* The two forms in which tools write words, read at speed. words.h takes these and all others. */
#ifndef ISA_PLAIN_WORDS_H
#define ISA_PLAIN_WORDS_H

#include "base/buffer.h"
#include "base/text.h"

/* Appends the words of a line that is exactly like "d8340000 00000401" or "[0x00,0x00,0x34,0xd8]".
 * For any other line it is false, and appends nothing. */
bool plain_words_parse(struct text line, struct buffer *words);

#endif
