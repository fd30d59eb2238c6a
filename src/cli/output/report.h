/* Errors, warnings and notes on standard error, and what the terminal can show. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "base/message.h"
#include "base/text.h"
#include "cli/options/command.h"

#include <limits.h>
#include <stdio.h>

/* The text that a message's line and column refer to. */
struct source {
    const char *name;
    struct text text;
    bool is_one_line; /* `text` is the line at fault, whatever its number */
};

/* Prints "FILE:LINE:COLUMN: level: text", the line, a caret and the remedy. `source` may be NULL,
 * and its text empty. */
void report(const struct source *source, const char *level, const cop_message *message);

/* Reports an error, and returns the exit status that it calls for. */
enum exit_status report_error(const struct source *source, const cop_message *error);
enum exit_status report_out_of_memory(void);

/* The same for an error about a file. One from reading or writing names its file itself. */
enum exit_status report_file_error(const char *path, const cop_message *error);
/* Reports why one member of a file cannot be read. */
void report_member_error(const char *path, size_t member, const cop_message *error);

/* Prints "cop: " and a line. */
PRINTF_LIKE(1, 2) void notice(const char *format, ...);

/* A file's name as standard output may show it. */
struct shown_name {
    char text[PATH_MAX];
};
struct shown_name shown_name(const char *path);

/* Whether the stream is a terminal, and NO_COLOR does not forbid colour. */
bool wants_colour(FILE *stream);

/* The columns of standard output: COLUMNS, the terminal's, or 80. */
unsigned terminal_width(void);

static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

#endif
