/* Reading encoded instructions as people write them down. */
#ifndef ISA_WORDS_H
#define ISA_WORDS_H

#include "base/message.h"
#include "base/text.h"

/* Appends a line's words, of uint32_t: eight hex digits each, 0x words, or bytes as in [0x00,0x00,
 * 0x34,0xd8]. From a line of llvm-mc or llvm-objdump it takes the encoding in the comment. An error
 * has a column, and leaves `words` as it was. */
bool words_parse_line(struct text line, struct buffer *words, cop_message *error);

#endif
