/* A line to assemble, which a macro or a repetition may have made from a line of the text. */
#ifndef ISA_SOURCE_SOURCE_LINE_H
#define ISA_SOURCE_SOURCE_LINE_H

#include "base/buffer.h"
#include "base/text.h"

struct source_line {
    struct text text;
    uint32_t number;
    /* Where arguments were put in: the line as it is written, and a uint32_t column in that for
     * each character of `text` and for its end. Otherwise `columns` is NULL. */
    struct text written;
    const uint8_t *columns;
};

static inline struct text source_line_written(const struct source_line *line) {
    return line->columns ? line->written : line->text;
}

/* The column, in the written line, of the character at this index of `text`. */
static inline uint32_t source_line_column(const struct source_line *line, size_t index) {
    if (!line->columns)
        return (uint32_t)index + 1;
    return load32(line->columns + sizeof(uint32_t) * MIN(index, line->text.length));
}

/* Appends a copy to a list of lines. */
void source_line_store(struct buffer *lines, const struct source_line *line);

/* Gives the stored line at `*at`, which starts as 0, and moves on. False at the end. */
bool source_line_next(const struct buffer *lines, size_t *at, struct source_line *line);

#endif
