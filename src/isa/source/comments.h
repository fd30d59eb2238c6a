/* Block comments that run over several lines. */
#ifndef ISA_SOURCE_COMMENTS_H
#define ISA_SOURCE_COMMENTS_H

#include "isa/source/assembler.h"

/* A statement goes on after such a comment. Leaves in `line` what can be assembled now. The part
 * before the comment moves to the start of the line. The part after it keeps its columns, unless
 * the first part is too long for that. */
void comments_join(struct assembler *assembler, struct text *line);

/* Reports a comment that is still open, and closes it. */
bool comments_finish(struct assembler *assembler, cop_message *error);

#endif
