/* Turns lines into words: instructions, labels, named values, .long and comments. It keeps its
 * memory from one text to the next. */
#ifndef ISA_SOURCE_ASSEMBLER_H
#define ISA_SOURCE_ASSEMBLER_H

#include "isa/insn.h"
#include "isa/source/symbols.h"

struct statement {
    struct insn insn; /* its op is NULL for raw words */
    uint32_t first;   /* word, in the assembler's `words` */
    uint32_t length;
    uint32_t line;
    uint32_t column;
    uint32_t columns[SLOT_COUNT]; /* of the operands that it has */
};

struct assembler {
    struct isa isa;
    uint32_t line;
    struct buffer words;      /* of uint32_t */
    struct buffer statements; /* of struct statement */
    struct messages warnings;
    struct text culprit; /* the line that the last error is about */

    struct symbols symbols;
    bool hides_register;        /* a name such as S0 is defined */
    struct buffer branches;     /* those to labels, until every one has its label */
    struct buffer branch_lines; /* their text, for an error that comes later */
    size_t waiting;             /* branches whose label is still to come */
    size_t reported;            /* branches that assembler_finish is done with */
    uint64_t drained;           /* words before `words` */
    struct buffer held;         /* a statement that a block comment has cut in two */
    uint32_t comment_line;      /* where that comment opened; 0 outside one */
};

void assembler_reset(struct assembler *assembler, struct isa isa);
void assembler_free(struct assembler *assembler);

/* A line end or NUL must follow the line in memory. After an error, later lines still work. */
bool assembler_line(struct assembler *assembler, struct text line, cop_message *error);

/* Reports what is left open at the end, one fault a call, until it returns true. */
bool assembler_finish(struct assembler *assembler, cop_message *error);

/* Whether the words so far are final, since no branch waits for its label. */
static inline bool assembler_is_settled(const struct assembler *assembler) {
    return assembler->branches.size == 0;
}

/* Whether the lines so far gave only words: no name, label, open comment or warning. */
static inline bool assembler_is_plain(const struct assembler *assembler) {
    return !symbols_count(&assembler->symbols) && !assembler->comment_line &&
           !messages_count(&assembler->warnings);
}

/* Forgets settled words and statements, so that a stream takes constant memory. */
static inline void assembler_drain(struct assembler *assembler) {
    assembler->drained += assembler->words.size / sizeof(uint32_t);
    assembler->words.size = 0;
    assembler->statements.size = 0;
}

static inline size_t assembler_count(const struct assembler *assembler) {
    return assembler->statements.size / sizeof(struct statement);
}

#endif
