#include "cli/output/report.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

bool wants_colour(FILE *stream) {
    const char *const forbidden = getenv("NO_COLOR");
    const char *const terminal = getenv("TERM");
    return isatty(fileno(stream)) && !(forbidden && *forbidden) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

unsigned terminal_width(void) {
    const char *const columns = getenv("COLUMNS");
    struct winsize window;
    uint64_t width;
    if (columns && text_to_unsigned(text_of(columns), &width) && width)
        return (unsigned)MIN(width, 1000);
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : 80;
}

static struct text line_of(const struct source *source, uint32_t number) {
    struct text rest = source->text;
    struct text line = text_of("");
    if (source->is_one_line)
        return rest;
    while (number && text_next_line(&rest, &line))
        number--;
    return number ? text_of("") : text_without_bom(line);
}

/* Shows the part of a long line that holds the column. */
static void put_excerpt(struct buffer *out, struct text line, uint32_t column) {
    enum { WIDEST = 160 };
    const size_t at = MIN(column ? column - 1 : 0, line.length);
    const size_t from = line.length > WIDEST && at > WIDEST / 2 ? at - WIDEST / 2 : 0;
    const size_t to = MIN(line.length, from + WIDEST);
    buffer_puts(out, from ? "..." : "");
    for (size_t i = from; i < to; i++) {
        const bool is_control = (uint8_t)line.start[i] < ' ' && line.start[i] != '\t';
        buffer_append(out, is_control ? "?" : &line.start[i], 1);
    }
    buffer_puts(out, to < line.length ? "...\n" : "\n");
    if (!column)
        return;
    buffer_puts(out, from ? "   " : "");
    for (size_t i = from; i < at; i++)
        if ((line.start[i] & 0xc0) != 0x80) /* a character of UTF-8 takes one place */
            buffer_puts(out, line.start[i] == '\t' ? "\t" : " ");
    buffer_puts(out, "^\n");
}

void report(const struct source *source, const char *level, const cop_message *message) {
    const char *const colour = level[0] == 'e'   ? "\033[1;31m"
                               : level[0] == 'w' ? "\033[1;35m"
                                                 : "\033[1;36m";
    const bool coloured = wants_colour(stderr);
    struct buffer excerpt = {0};
    char place[32] = "";
    if (source && message->line) {
        const struct text line = line_of(source, message->line);
        snprintf(place, sizeof place, ":%u:%u", message->line, MAX(message->column, 1));
        if (line.length)
            put_excerpt(&excerpt, line, message->column);
    }
    fflush(stdout);
    fprintf(stderr, "%s%s: %s%s:%s %s\n%s%s%s%s", source ? source->name : "cop", place,
            coloured ? colour : "", level, coloured ? "\033[0m" : "", message->text,
            excerpt.failed ? "" : buffer_text(&excerpt), message->remedy[0] ? "  help: " : "",
            message->remedy, message->remedy[0] ? "\n" : "");
    buffer_free(&excerpt);
}

enum exit_status report_error(const struct source *source, const cop_message *error) {
    report(source, "error", error);
    return error->status >= COP_UNSUPPORTED && error->status <= COP_UNAVAILABLE ? EXIT_BACKEND
                                                                                : EXIT_BAD_INPUT;
}

enum exit_status report_out_of_memory(void) {
    cop_message error;
    (void)out_of_memory(&error);
    return report_error(NULL, &error);
}

void notice(const char *format, ...) {
    va_list values;
    va_start(values, format);
    fputs("cop: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
}
