/* Reading encoded instructions as people write them down. */
#ifndef ISA_SOURCE_WORDS_H
#define ISA_SOURCE_WORDS_H

#include "base/message.h"
#include "base/text.h"

/* Appends a line's words, of uint32_t: eight hex digits each, 0x words, or bytes as in [0x00,0x00,
 * 0x34,0xd8]. From a line of llvm-mc or llvm-objdump it takes the encoding in the comment. An error
 * has a column, and leaves `words` as it was. Unless a good line sets `*may_be_decimal`, its look
 * (see below) is DECIMAL_NOT. */
bool words_parse_line(struct text line, struct buffer *words, bool *may_be_decimal,
                      cop_message *error);

/* The same for the first line of `rest`, which it takes off. False if the line needs a message: for
 * an error, or since it may be decimal. A line end or NUL must follow the line in memory. */
bool words_take_line(struct text *rest, struct buffer *words);

/* Whether a line is a list of bytes in decimal, as llvm-mc --disassemble takes them. Hex bytes have
 * two digits, so a number of three makes that likely, and a number of one possible. */
enum decimal_bytes { DECIMAL_NOT, DECIMAL_IF_OTHERS_ARE, DECIMAL_POSSIBLE, DECIMAL_LIKELY };
enum decimal_bytes words_look_decimal(struct text line);

/* As words_parse_line, for a line whose look is not DECIMAL_NOT. */
bool words_parse_decimal(struct text line, struct buffer *words, cop_message *error);

#endif
