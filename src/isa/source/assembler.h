/* Turns lines into words: instructions, labels, named values, directives and comments. It keeps its
 * memory from one text to the next. */
#ifndef ISA_SOURCE_ASSEMBLER_H
#define ISA_SOURCE_ASSEMBLER_H

#include "isa/insn.h"
#include "isa/source/blocks.h"

struct statement {
    struct insn insn; /* its op is NULL for raw words */
    uint32_t first;   /* word, in the assembler's `words` */
    uint32_t length;
    uint32_t line;
    uint32_t column;
    uint32_t columns[SLOT_COUNT]; /* of its operands; `column` where it has none */
};

struct assembler {
    struct isa isa;
    uint32_t line;       /* the last that it was given */
    size_t most_words;   /* past which an expansion stops early; the caller must refuse the text */
    bool omits_columns;  /* those of the statements' operands, where nothing will ask for them */
    struct buffer words; /* of uint32_t */
    struct buffer statements; /* of struct statement */
    struct messages warnings;
    struct text culprit; /* the line that the last error is about */

    struct symbols symbols;
    bool hides_keyword;         /* a name such as S0 or GLC is defined */
    struct buffer branches;     /* those to labels, until every one has its label */
    struct buffer branch_lines; /* their text, for an error that comes later */
    size_t waiting;             /* branches whose label is still to come */
    size_t reported;            /* branches that assembler_finish is done with */
    uint64_t drained;           /* words before `words` */
    struct buffer held;         /* a statement that a block comment has cut in two */
    uint32_t comment_line;      /* where that comment opened; 0 outside one */

    const struct source_line *current; /* the line being assembled; NULL between calls */
    struct buffer kept_culprit;
    struct blocks blocks;
    struct buffer conditions; /* those that are open */
    bool is_skipping;         /* a condition has switched the lines off */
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

/* Whether the next line means what it would mean at the start of a text, if it has no names. */
static inline bool assembler_is_at_rest(const struct assembler *assembler) {
    return !assembler->comment_line && !assembler->hides_keyword && !assembler->conditions.size &&
           !assembler->blocks.open.kind && !assembler->blocks.macros.size;
}

/* Whether the lines so far gave only words: no name, label or warning, and nothing left open. */
static inline bool assembler_is_plain(const struct assembler *assembler) {
    return !symbols_count(&assembler->symbols) && assembler_is_at_rest(assembler) &&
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

static inline bool assembler_is_full(const struct assembler *assembler) {
    return assembler->words.size / sizeof(uint32_t) > assembler->most_words;
}

/* The rest is for the assembler's own parts. */

/* Assembles a line whose comments are closed. */
bool assembler_take(struct assembler *assembler, const struct source_line *line,
                    cop_message *error);

/* Makes room for a statement at the next word. It counts once `statements.size` grows. */
struct statement *assembler_begin_statement(struct assembler *assembler, struct text name);

/* The column, as the user wrote it, of a place in the current line. */
static inline uint32_t assembler_column(const struct assembler *assembler, const char *place) {
    return source_line_column(assembler->current, (size_t)(place - assembler->current->text.start));
}

#endif
