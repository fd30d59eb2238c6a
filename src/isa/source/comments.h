/* Block comments that run over several lines. */
#ifndef ISA_SOURCE_COMMENTS_H
#define ISA_SOURCE_COMMENTS_H

#include "isa/source/assembler.h"

/* A statement goes on after such a comment. Leaves in `line` what can be assembled now, with blanks
 * in place of the comment so that columns stay true. */
void comments_join(struct assembler *assembler, struct text *line);

/* Reports a comment that is still open, and closes it. */
bool comments_finish(struct assembler *assembler, cop_message *error);

#endif
