/* The two forms in which tools write words, read at speed. words.h takes these and all others. */
#ifndef ISA_PLAIN_WORDS_H
#define ISA_PLAIN_WORDS_H

#include "base/text.h"

enum { PLAIN_WORDS_MOST = 4 };

/* Gives the words of a line that is exactly like "d8340000 00000401" or "[0x00,0x00,0x34,0xd8]",
 * and returns how many. For any other line it returns 0. */
size_t plain_words_parse(struct text line, uint32_t words[PLAIN_WORDS_MOST]);

#endif
