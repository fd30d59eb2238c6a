#include "record/reader.h"

#include "base/file.h"
#include "base/input_limits.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

cop_status cop_reader_open(const char *path, cop_reader **reader, cop_message *error) {
    cop_reader *const self = calloc(1, sizeof *self);
    struct stat status;
    *reader = NULL;
    if (!self || !buffer_assign(&self->path, path, strlen(path))) {
        free(self);
        return status_of(out_of_memory(error), error);
    }
    if (!lines_open(&self->lines, buffer_text(&self->path), LIMIT_RECORD, error)) {
        cop_reader_close(self);
        return error->status;
    }
    self->is_seekable = fstat(self->lines.descriptor, &status) == 0 && S_ISREG(status.st_mode);
    *reader = self;
    return COP_OK;
}

void cop_reader_close(cop_reader *reader) {
    if (!reader)
        return;
    lines_close(&reader->lines);
    buffer_free(&reader->joined);
    buffer_free(&reader->path);
    free(reader);
}

/* Where a byte of the current line lies in the file. */
static uint64_t offset_of(const cop_reader *reader, const char *at) {
    const struct buffer *const window = &reader->lines.window;
    const off_t read = reader->is_seekable ? lseek(reader->lines.descriptor, 0, SEEK_CUR) : 0;
    return (uint64_t)read - window->size + (size_t)(at - (const char *)window->data);
}

static bool is_blank_or_comment(struct text text) {
    text = text_trim(text);
    return !text.length || text.start[0] == '#' || text_starts_with(text, "//");
}

/* A header has words, and nothing of JSON. */
static bool is_header(struct text line) {
    return (is_letter(line.start[0]) || line.start[0] == '"') &&
           !memchr(line.start, '{', line.length) && !memchr(line.start, '}', line.length);
}

#define refuse_line(number, error, ...)                                                            \
    (message_format(error, COP_REFUSED, __VA_ARGS__), (error)->line = (number), failed())

/* Finds the line on which the next object starts. */
static bool find_start(cop_reader *reader, struct text *line, cop_message *error) {
    while (lines_next(&reader->lines, line, error)) {
        const struct text content = text_trim(*line);
        if (is_blank_or_comment(content))
            continue;
        if (content.start[0] == '{')
            return true;
        if (reader->has_records || reader->header_line || !is_header(content))
            return refuse_line(reader->lines.number, error,
                               "this line is not a record\nwrite one JSON object on each line, and "
                               "start a comment with #%s",
                               content.start[0] == '[' ? "; jq -c '.[]' unpacks a list" : "");
        reader->header_line = reader->lines.number;
    }
    if (reader->lines.failed)
        return false;
    error->status = COP_OK;
    return !reader->has_records &&
           refuse_line(reader->header_line, error,
                       "there are no records\nwrite one JSON object on each line, as 'cop sweep' "
                       "does");
}

/* Follows the braces outside strings. Returns the end of the object, or NULL if it goes on. */
static const char *find_end(struct text line, size_t *depth) {
    bool in_string = false;
    for (size_t i = 0; i < line.length; i++) {
        const char c = line.start[i];
        if (c == '"')
            in_string = !in_string;
        else if (in_string)
            i += c == '\\';
        else if (c == '{')
            ++*depth;
        else if (c == '}' && --*depth == 0)
            return line.start + i + 1;
    }
    return NULL;
}

static bool starts_another_record(struct text line) {
    return text_starts_with(line, "{") && memmem(line.start, line.length, "\"body\"", 6);
}

/* Takes the object that starts on this line, and goes on over further lines if it must. */
static bool take_object(cop_reader *reader, struct text line, cop_message *error) {
    const uint32_t first = reader->lines.number;
    struct buffer *const joined = &reader->joined;
    size_t depth = 0;
    const char *end;
    buffer_clear(joined);
    reader->start = offset_of(reader, line.start);
    while (!(end = find_end(line, &depth))) {
        buffer_append(joined, line.start, line.length);
        buffer_puts(joined, "\n");
        if (joined->size > LIMIT_RECORD)
            return refuse_line(first, error,
                               "the record is longer than the limit of %zu MiB\nsplit its rows",
                               LIMIT_RECORD / MIB);
        if (!lines_next(&reader->lines, &line, error) || starts_another_record(line))
            return !reader->lines.failed &&
                   refuse_line(first, error,
                               "this record is cut short\nremove it; if a sweep was stopped here, "
                               "'cop sweep --resume' finishes it");
    }
    reader->end = offset_of(reader, end);
    reader->text = text_between(line.start, end);
    if (joined->size) {
        buffer_append(joined, line.start, reader->text.length);
        reader->text = (struct text){joined->data, joined->size};
    }
    if (!is_blank_or_comment(text_between(end, text_end(line))))
        return refuse_line(reader->lines.number, error,
                           "there is more on the line after the record\nput each record on a line "
                           "of its own");
    return !joined->failed || out_of_memory(error);
}

uint32_t cop_reader_next(cop_reader *reader, cop_record *record, cop_message *error) {
    struct text line;
    if (!find_start(reader, &line, error))
        return 0;
    const uint32_t first = reader->lines.number;
    if (!take_object(reader, line, error))
        return 0;
    if (cop_record_parse(record, reader->text.start, reader->text.length, error) != COP_OK) {
        error->line = first + (error->line ? error->line - 1 : 0);
        return 0;
    }
    reader->has_records = true;
    return first;
}
