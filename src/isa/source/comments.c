#include "isa/source/comments.h"

/* Where a block comment opens that the line does not close; else NULL. */
static const char *open_comment(struct text line) {
    const char *const end = text_end(line);
    if (!memchr(line.start, '*', line.length) || !memchr(line.start, '/', line.length))
        return NULL;
    for (const char *at = text_trim(line).start; at + 1 < end && *at != ';' && *at != '#';) {
        if (at[0] == '/' && at[1] == '/')
            break;
        if (at[0] == '/' && at[1] == '*') {
            const char *const close = memmem(at + 2, (size_t)(end - at - 2), "*/", 2);
            if (!close)
                return at;
            at = close + 2;
        } else {
            at = *at == '"' || *at == '\'' ? skip_quoted(at, end) : at + 1;
        }
    }
    return NULL;
}

void comments_join(struct assembler *assembler, struct text *line) {
    struct buffer *const held = &assembler->held;
    size_t searched = 0; /* what was held is not read again, or many lines would take long */
    if (assembler->comment_line) {
        const char *const close = memmem(line->start, line->length, "*/", 2);
        if (!close) {
            *line = text_of("");
            return;
        }
        for (size_t width = (size_t)(close + 2 - line->start); held->size < width && !held->failed;)
            buffer_puts(held, " ");
        searched = held->size;
        buffer_append(held, close + 2, (size_t)(text_end(*line) - close - 2));
        *line = (struct text){buffer_text(held), held->size};
    }
    const char *const open = open_comment(text_between(line->start + searched, text_end(*line)));
    if (open) {
        struct text before = text_between(line->start, open);
        while (before.length && is_blank(before.start[before.length - 1]))
            before.length--;
        if (assembler->comment_line) {
            held->size = before.length;
        } else {
            before = text_trim(before);
            buffer_assign(held, before.start, before.length);
        }
        buffer_puts(held, " ");
        *line = text_of("");
    }
    assembler->comment_line = open ? assembler->line : 0;
}

bool comments_finish(struct assembler *assembler, cop_message *error) {
    if (!assembler->comment_line)
        return true;
    message_format(error, COP_REFUSED, "this /* comment never ends\nclose it with */");
    error->line = assembler->comment_line;
    assembler->comment_line = 0;
    return false;
}
