#include "support/shell.h"

#include "base/file.h"

#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Criterion gives each test a process of its own, so this state is one test's. */
static char scratch[] = "/tmp/cop-test-XXXXXX";
static pid_t owner;
static struct buffer kept;

static void *keep(void *memory) {
    cr_assert_not_null(memory);
    buffer_append(&kept, (const void *)&memory, sizeof memory);
    return memory;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_scratch(void) {
    if (getpid() == owner)
        nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void enter_scratch(void) {
    if (owner)
        return;
    owner = getpid();
    cr_assert(mkdtemp(scratch) && chdir(scratch) == 0);
    atexit(remove_scratch);
    /* Whatever started the tests may have had these ignored, and commands would inherit that. */
    static const int signals[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        signal(signals[i], SIG_DFL);
    setenv("PATH", format_text(BUILD_DIR ":%s", getenv("PATH")), true);
    /* GCC 12's leak checker can crash on the thread-local data of a library from dlopen. */
    setenv("ASAN_OPTIONS", "intercept_tls_get_addr=0", false);
    unsetenv("COP_BACKEND");
    unsetenv("COLUMNS");
}

PRINTF_LIKE(1, 0) static char *vformat_text(const char *format, va_list values) {
    char *text = NULL;
    cr_assert(vasprintf(&text, format, values) >= 0);
    return keep(text);
}

char *format_text(const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *const text = vformat_text(format, values);
    va_end(values);
    return text;
}

static struct outcome run_script(const char *command) {
    write_text(".command", command);
    /* NOLINTNEXTLINE(bugprone-command-processor): running a shell is the point. */
    const int status = system("bash -o pipefail .command </dev/null >.out 2>.err");
    return (struct outcome){WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(".out", NULL),
                            read_file(".err", NULL), command};
}

struct outcome sh(const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *const command = vformat_text(format, values);
    va_end(values);
    return run_script(command);
}

const char *sh_ok(const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *const command = vformat_text(format, values);
    va_end(values);
    const struct outcome outcome = run_script(command);
    cr_assert_eq(outcome.status, 0, "%s\nexited with %d:\n%.2000s%.2000s", command, outcome.status,
                 outcome.err, outcome.out);
    return outcome.out;
}

void assert_fails(struct outcome outcome, int status, const char *part) {
    cr_assert(outcome.status == status && strstr(outcome.err, part),
              "%s\nshould exit with %d and say \"%s\", but exited with %d:\n%.2000s",
              outcome.command, status, part, outcome.status, outcome.err);
}

void write_bytes(const char *name, const void *bytes, size_t size) {
    cop_message error;
    enter_scratch();
    cr_assert(file_replace(name, bytes, size, &error), "%s", error.text);
}

void write_text(const char *name, const char *text) {
    write_bytes(name, text, strlen(text));
}

char *read_file(const char *name, size_t *size) {
    struct buffer content = {0};
    cop_message error;
    enter_scratch();
    cr_assert(file_read(name, SIZE_MAX, &content, &error), "%s", error.text);
    if (size)
        *size = content.size;
    return keep(content.data);
}

bool file_exists(const char *name) {
    enter_scratch();
    return access(name, F_OK) == 0;
}

void skip_because(const char *format, ...) {
    va_list values;
    va_start(values, format);
    fprintf(stderr, "[SKIP] %s::%s: %s\n", criterion_current_test->category,
            criterion_current_test->name, vformat_text(format, values));
    va_end(values);
    cr_skip_test();
}

void need_tool(const char *name) {
    if (sh("command -v %s", name).status == 0)
        return;
    cr_assert_null(getenv("CI"), "CI must have %s", name);
    skip_because("%s is not installed", name);
}

const char *need_shared(const char *name) {
    const char *const path = format_text(SOURCE_DIR "/../shared/%s", name);
    if (!file_exists(path))
        skip_because("there is no ../shared/%s", name);
    return path;
}
