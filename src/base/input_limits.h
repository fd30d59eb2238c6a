/* The most that cop takes. docs/limits.md states these for users. */
#ifndef BASE_INPUT_LIMITS_H
#define BASE_INPUT_LIMITS_H

#include <stddef.h>

#define MIB ((size_t)1 << 20)

#define LIMIT_LINE (1 * MIB)          /* a line of assembly, words or rows */
#define LIMIT_BODY (16 * MIB)         /* the text of a body, comments included */
#define LIMIT_SYMBOL_NAMES (64 * MIB) /* all the labels of one text */
#define LIMIT_ROWS_FILE (256 * MIB)   /* a file of rows */
#define LIMIT_RECORD (256 * MIB)      /* one record */
#define LIMIT_OBJECT (1024 * MIB)     /* a code object that is run */
#define LIMIT_RUN_BUFFER (1024 * MIB) /* the input or the output of one probe */

enum {
    LIMIT_ROWS = 1 << 20,
    LIMIT_EXPRESSION_DEPTH = 256,
    LIMIT_SYMBOLS = 1 << 20,
    LIMIT_MESSAGES = 100, /* warnings or notes kept for one probe */
};

#endif
