#include "isa/source/source_line.h"

/* It is followed by the terminated text and, if `has_columns`, the written line and the columns. */
struct header {
    uint32_t number;
    uint32_t length;
    uint32_t written_length;
    uint32_t has_columns;
};

static size_t columns_size(size_t length) {
    return sizeof(uint32_t) * (length + 1);
}

void source_line_store(struct buffer *lines, const struct source_line *line) {
    const struct header header = {line->number, (uint32_t)line->text.length,
                                  (uint32_t)line->written.length, line->columns != NULL};
    buffer_append(lines, &header, sizeof header);
    buffer_append(lines, line->text.start, line->text.length);
    buffer_append(lines, "", 1);
    if (line->columns) {
        buffer_append(lines, line->written.start, line->written.length);
        buffer_append(lines, line->columns, columns_size(line->text.length));
    }
}

bool source_line_next(const struct buffer *lines, size_t *at, struct source_line *line) {
    struct header header;
    if (*at >= lines->size)
        return false;
    const char *const start = (const char *)lines->data + *at;
    memcpy(&header, start, sizeof header);
    *line = (struct source_line){{start + sizeof header, header.length}, header.number};
    *at += sizeof header + header.length + 1;
    if (header.has_columns) {
        line->written = (struct text){text_end(line->text) + 1, header.written_length};
        line->columns = (const uint8_t *)text_end(line->written);
        *at += header.written_length + columns_size(header.length);
    }
    return true;
}
