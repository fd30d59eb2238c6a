/* The most that cop takes. docs/limits.md states these for users. */
#ifndef BASE_INPUT_LIMITS_H
#define BASE_INPUT_LIMITS_H

#include <stddef.h>

#define MIB ((size_t)1 << 20)

#define LIMIT_LINE (1 * MIB)            /* a line of assembly, words or rows */
#define LIMIT_BODY (16 * MIB)           /* the text of a body, comments included */
#define LIMIT_SYMBOL_NAMES (64 * MIB)   /* all the labels of one text */
#define LIMIT_BLOCKS (64 * MIB)         /* the macros and open repetitions of one text */
#define LIMIT_EXPANDED_TEXT (256 * MIB) /* what those make */
#define LIMIT_ROWS_FILE (256 * MIB)     /* a file of rows */
#define LIMIT_EXTRA_INPUT (16 * MIB)    /* the bytes of --extra */
#define LIMIT_RECORD (256 * MIB)        /* one record */
#define LIMIT_OBJECT (1024 * MIB)       /* a code object that is run */
#define LIMIT_RUN_BUFFER (1024 * MIB)   /* the input or the output of one probe */

enum {
    LIMIT_ROWS = 1 << 20,
    LIMIT_EXPRESSION_DEPTH = 256,
    LIMIT_EXPANDED_LINES = 1 << 22,
    LIMIT_EXPANSION_DEPTH = 100,
    LIMIT_CONDITION_DEPTH = 1024,
    LIMIT_MACRO_PARAMETERS = 256,
    LIMIT_SYMBOLS = 1 << 20,
    LIMIT_MESSAGES = 100, /* warnings or notes kept for one probe */
};

#endif
