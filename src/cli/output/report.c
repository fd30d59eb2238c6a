#include "cli/output/report.h"

#include "base/file.h"
#include "base/utf8.h"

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
    const size_t from =
        line.length > WIDEST && at > WIDEST / 2 ? utf8_start(line, at - WIDEST / 2).length : 0;
    const size_t to = utf8_start(line, from + WIDEST).length;
    buffer_puts(out, from ? "..." : "");
    for (const char *part = line.start + from, *end = line.start + to; part < end;) {
        const char *const tab = memchr(part, '\t', (size_t)(end - part));
        put_printable(out, text_between(part, tab ? tab : end));
        buffer_puts(out, tab ? "\t" : "");
        part = tab ? tab + 1 : end;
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
    char name[PATH_MAX];
    char place[32] = "";
    copy_printable(name, sizeof name, text_of(source ? source->name : "cop"));
    if (source && message->line) {
        const struct text line = line_of(source, message->line);
        snprintf(place, sizeof place, ":%u:%u", message->line, MAX(message->column, 1));
        if (line.length)
            put_excerpt(&excerpt, line, message->column);
    }
    fflush(stdout);
    fprintf(stderr, "%s%s: %s%s:%s %s\n%s%s%s%s", name, place, coloured ? colour : "", level,
            coloured ? "\033[0m" : "", message->text, excerpt.failed ? "" : buffer_text(&excerpt),
            message->remedy[0] ? "  help: " : "", message->remedy, message->remedy[0] ? "\n" : "");
    buffer_free(&excerpt);
}

enum exit_status report_error(const struct source *source, const cop_message *error) {
    report(source, "error", error);
    return error->status >= COP_UNSUPPORTED && error->status <= COP_UNAVAILABLE ? EXIT_BACKEND
                                                                                : EXIT_BAD_INPUT;
}

enum exit_status report_file_error(const char *path, const cop_message *error) {
    const struct source file = {.name = input_name(path)};
    return report_error(error->status == COP_IO ? NULL : &file, error);
}

void report_member_error(const char *path, size_t member, const cop_message *error) {
    char place[512];
    snprintf(place, sizeof place, "%s: member %zu", input_name(path), member);
    report_error(&(struct source){.name = place}, error);
}

enum exit_status report_out_of_memory(void) {
    cop_message error;
    (void)out_of_memory(&error);
    return report_error(NULL, &error);
}

struct shown_name shown_name(const char *path) {
    struct shown_name name;
    copy_printable(name.text, sizeof name.text, text_of(input_name(path)));
    return name;
}

void notice(const char *format, ...) {
    char line[2 * PATH_MAX];
    char printable[sizeof line];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    copy_printable(printable, sizeof printable, text_of(line));
    fprintf(stderr, "cop: %s\n", printable);
}
