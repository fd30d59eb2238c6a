/* Spotting text that was pasted from inline assembly, or written for another assembler. */
#ifndef ISA_SOURCE_PASTED_H
#define ISA_SOURCE_PASTED_H

#include "base/message.h"
#include "base/text.h"

/* Warns if a comment seems to swallow an instruction: one right after the ';' that ends a
 * statement, or one after a \n that was typed as two characters. `comment` lies within `line`, and
 * runs from its first mark to the end of the line. */
void pasted_check_comment(struct text line, struct text comment, bool follows_statement,
                          uint32_t line_number, struct messages *warnings);

/* For a line that was refused: if it holds C's asm statement, the error says so instead. */
void pasted_explain_error(struct text line, cop_message *error);

#endif
