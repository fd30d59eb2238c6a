/* Running commands as a user would. Each test has a scratch folder of its own, which is the current
 * one for its commands and files, and the cop under test comes first on its PATH. */
#ifndef TESTS_SUPPORT_SHELL_H
#define TESTS_SUPPORT_SHELL_H

#include "base/buffer.h"

#include <criterion/criterion.h>

/* The texts last until the test ends. */
struct outcome {
    int status;
    const char *out;
    const char *err;
    const char *command;
};

/* Runs a line of bash, with pipefail and no standard input. */
PRINTF_LIKE(1, 2) struct outcome sh(const char *format, ...);

/* The same, but the test fails unless the status is 0. Returns standard output. */
PRINTF_LIKE(1, 2) const char *sh_ok(const char *format, ...);

/* Formats a text that lasts until the test ends. */
PRINTF_LIKE(1, 2) char *format_text(const char *format, ...);

void write_bytes(const char *name, const void *bytes, size_t size);
void write_text(const char *name, const char *text);

/* The content is terminated, and lasts until the test ends. `size` may be NULL. */
char *read_file(const char *name, size_t *size);
bool file_exists(const char *name);

/* Skips the test and says why. cr_log_warn cannot say it: a warning fails the whole run. */
PRINTF_LIKE(1, 2) void skip_because(const char *format, ...);

/* Each skips the test if the thing is missing. With CI set, a missing tool fails it. */
void need_tool(const char *name);
const char *need_shared(const char *name); /* returns the path of a file in ../shared */

#define assert_contains(text, part)                                                                \
    cr_assert(strstr(text, part), "expected \"%s\" in:\n%s", part, text)
#define assert_lacks(text, part)                                                                   \
    cr_assert(!strstr(text, part), "did not expect \"%s\" in:\n%s", part, text)

/* The command must exit with this status, and say `part` on standard error. */
void assert_fails(struct outcome outcome, int status, const char *part);

#endif
