/* Comments in files of values. */
#ifndef BASE_COMMENT_H
#define BASE_COMMENT_H

#include "base/text.h"

/* The line up to a # or //. A spreadsheet's error, such as #N/A or #REF!, starts no comment: a
 * value is missing there, which must not go unnoticed. */
struct text text_before_comment(struct text line);

#endif
