#include "base/lines.h"

#include "base/file.h"
#include "base/input_limits.h"

#include <unistd.h>

bool lines_open(struct lines *lines, const char *path, size_t limit, cop_message *error) {
    *lines = (struct lines){.path = path, .limit = limit, .whole = text_of("")};
    lines->descriptor = file_open_input(path, error);
    return lines->descriptor >= 0;
}

void lines_close(struct lines *lines) {
    if (lines->descriptor >= 0)
        close(lines->descriptor);
    buffer_free(&lines->window);
}

bool check_not_utf16(struct text text, cop_message *error) {
    if (!text_starts_with(text, "\xff\xfe") && !text_starts_with(text, "\xfe\xff"))
        return true;
    message_format(error, COP_REFUSED, "the text is in UTF-16\nsave it as UTF-8");
    error->line = 1;
    return false;
}

/* Where the last whole line ends, looking no further back than `from`; 0 if there is none. A final
 * CR does not count, since its LF may be yet to come. */
static size_t last_line_end(const struct buffer *window, size_t from) {
    const char *const bytes = window->data;
    for (size_t end = window->size; end > from; end--)
        if (bytes[end - 1] == '\n' || (bytes[end - 1] == '\r' && end < window->size))
            return end;
    return 0;
}

static bool refuse_long_line(const struct lines *lines, cop_message *error) {
    message_format(error, COP_REFUSED,
                   "the line is longer than the limit of %zu MiB\ncheck that this is a text file",
                   lines->limit / MIB);
    error->line = lines->number + 1;
    return false;
}

static bool refill(struct lines *lines, cop_message *error) {
    struct buffer *const window = &lines->window;
    window->size -= lines->partial_at;
    if (lines->partial_at)
        memmove(window->data, (char *)window->data + lines->partial_at, window->size);
    lines->partial_at = 0;
    while (!lines->partial_at && !lines->ended) {
        const size_t searched = window->size - (window->size > 0);
        if (searched > lines->limit)
            return refuse_long_line(lines, error);
        if (!file_read_more(lines->descriptor, lines->path, window, &lines->ended, error))
            return false;
        lines->partial_at = lines->ended ? window->size : last_line_end(window, searched);
    }
    lines->whole = (struct text){window->data, lines->partial_at};
    const bool is_first = !lines->started;
    lines->started = true;
    return !is_first || check_not_utf16(lines->whole, error);
}

/* `lines` keeps only the unfinished line, so that a thread reads into memory that it has cached. */
void lines_take_block(struct lines *lines, struct lines *block, cop_message *error) {
    const struct buffer window = block->window;
    *block = *lines;
    block->window = window;
    bool ok = buffer_assign(&block->window, lines->window.data, lines->window.size) ||
              out_of_memory(error);
    ok = ok && refill(block, error) &&
         (buffer_assign(&lines->window, text_end(block->whole),
                        block->window.size - block->partial_at) ||
          out_of_memory(error));
    lines->started = true;
    lines->ended = block->ended || !ok;
    block->ended = true;
    block->failed = !ok;
}

bool lines_next(struct lines *lines, struct text *line, cop_message *error) {
    if (!lines->whole.length && !lines->ended)
        lines->failed = !refill(lines, error);
    if (lines->failed || !text_next_line(&lines->whole, line))
        return false;
    if (line->length > lines->limit) {
        lines->failed = true;
        return refuse_long_line(lines, error);
    }
    *line = text_without_bom(*line); /* on any line: people concatenate files */
    lines->number++;
    return true;
}
