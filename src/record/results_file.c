#include "record/results_file.h"

#include "base/file.h"
#include "base/input_limits.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

void results_make_tag(char tag[TAG_SIZE], uint64_t fingerprint) {
    snprintf(tag, TAG_SIZE, ",\"sweep\":\"%016" PRIx64 "\",\"index\":", fingerprint);
}

/* Moves on to an index that has a record. False if none is left. */
static bool skip_gaps(struct record_series *todo) {
    while (todo->first < todo->end && todo->is_gap && todo->is_gap(todo->context, todo->first))
        todo->first++;
    return todo->first < todo->end;
}

/* Whether the text could be the start of the series' first line. */
static bool starts_like(struct text line, const struct record_series *todo, bool is_whole) {
    static const char opening[] = "{\"schema\":";
    static const char key[] = ",\"sweep\":";
    char tag[TAG_SIZE + sizeof "18446744073709551615,"];
    const size_t length =
        (size_t)snprintf(tag, sizeof tag, "%s%" PRIu64 ",", todo->tag, todo->first);
    const char *const found = memmem(line.start, line.length, key, strlen(key));
    if (memcmp(line.start, opening, MIN(line.length, strlen(opening))) != 0)
        return false;
    if (!found)
        return !is_whole && !memmem(line.start, line.length, "\"modes\"", 7);
    const size_t present = MIN(length, (size_t)(text_end(line) - found));
    return memcmp(found, tag, present) == 0 && (present == length || !is_whole);
}

static bool refuse_foreign(const struct results_file *file, cop_message *error) {
    return refuse(error,
                  "%.200s is from another sweep, or was changed: line %llu is not this sweep's\n"
                  "give the same body, values, rows, settings, shard and backend as before, or "
                  "start again with --force",
                  file->path, (unsigned long long)file->records + 1);
}

static void count_warnings(struct results_file *file, struct text line) {
    static const char key[] = ",\"warnings\":[";
    cop_message unused;
    cop_record record;
    if (!memmem(line.start, line.length, key, strlen(key)))
        return;
    record_init(&record);
    if (cop_record_parse(&record, line.start, line.length, &unused) == COP_OK)
        warning_tally_add(&file->warnings, &record, file->path, file->records);
    record_release(&record);
}

static bool accept_line(struct results_file *file, struct text line, struct record_series *todo) {
    static const char error_key[] = ",\"error\":{";
    if (!skip_gaps(todo) || !starts_like(line, todo, true) || text_end(line)[-1] != '}' ||
        memchr(line.start, '\0', line.length))
        return false;
    todo->first++;
    file->records++;
    count_warnings(file, line);
    file->errors += memmem(line.start, line.length, error_key, strlen(error_key)) != NULL;
    return true;
}

/* After a power cut, the end of a file can be zeros. */
static bool is_unfinished_line(const struct buffer *rest, struct record_series todo) {
    const struct text line = text_of(buffer_text(rest));
    for (size_t i = line.length; i < rest->size; i++)
        if (line.start[i])
            return false;
    return !line.length || (skip_gaps(&todo) && starts_like(line, &todo, false));
}

static bool skip_finished(struct results_file *file, struct record_series todo,
                          struct buffer *window, cop_message *error) {
    off_t kept = 0;
    for (bool ended = false; !ended;) {
        size_t searched = window->size;
        size_t used = 0;
        if (!file_read_more(file->descriptor, file->path, window, &ended, error))
            return false;
        char *const bytes = window->data;
        for (char *end; (end = memchr(bytes + searched, '\n', window->size - searched));) {
            if (!accept_line(file, text_between(bytes + used, end), &todo))
                return refuse_foreign(file, error);
            used = searched = (size_t)(end + 1 - bytes);
        }
        kept += (off_t)used;
        window->size -= used;
        memmove(bytes, bytes + used, window->size + 1);
        if (window->size > LIMIT_RECORD)
            return refuse_foreign(file, error);
    }
    if (!is_unfinished_line(window, todo))
        return refuse_foreign(file, error);
    return !window->size || ftruncate(file->descriptor, kept) == 0 ||
           file_failed(error, "write", file->path);
}

/* Waits two seconds, since a sweep that was just killed holds its lock until it is gone. This kind
 * of lock is not inherited by a GPU's worker. A file system without locks is used without. */
static bool take_lock(int descriptor) {
    for (unsigned tries = 0; tries < 100; tries++) {
        if (lockf(descriptor, F_TLOCK, 0) == 0 || (errno != EAGAIN && errno != EACCES))
            return true;
        usleep(20000);
    }
    return false;
}

static bool refuse_present(const char *path, cop_message *error) {
    return refuse(error,
                  "%.200s exists already\ncontinue it with --resume, or replace it with --force",
                  path);
}

bool results_check_absent(const char *path, cop_message *error) {
    struct stat status;
    return is_standard_stream(path) || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
           !status.st_size || refuse_present(path, error);
}

bool results_open(struct results_file *file, const char *path, enum if_present if_present,
                  struct record_series series, cop_message *error) {
    const bool is_stream = is_standard_stream(path);
    struct buffer window = {0};
    struct stat status;
    *file = (struct results_file){.path = is_stream ? "standard output" : path};
    const int access = if_present == PRESENT_RESUME ? O_RDWR : O_WRONLY;
    file->descriptor = is_stream ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                 : open(path, access | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (file->descriptor < 0 || fstat(file->descriptor, &status) != 0)
        return file_failed(error, "write", file->path);
    file->is_regular = S_ISREG(status.st_mode);
    if (is_stream || !file->is_regular)
        return if_present != PRESENT_RESUME ||
               refuse(error, "--resume needs a regular file to read back\nname one with -o FILE");
    if (!take_lock(file->descriptor))
        return refuse(error, "another sweep is writing %.200s\ngive each shard a file of its own",
                      path);
    if (fstat(file->descriptor, &status) == 0 && !status.st_size) /* now that it cannot grow */
        return true;
    if (if_present == PRESENT_REFUSE)
        return refuse_present(path, error);
    if (if_present == PRESENT_REPLACE)
        return ftruncate(file->descriptor, 0) == 0 || file_failed(error, "write", path);
    const bool ok = skip_finished(file, series, &window, error);
    buffer_free(&window);
    return ok;
}

static bool take_back_partial_line(const struct results_file *file, struct text written) {
    const char *const last = memrchr(written.start, '\n', written.length);
    const off_t partial = text_end(written) - (last ? last + 1 : written.start);
    return !partial || !file->is_regular ||
           ftruncate(file->descriptor, lseek(file->descriptor, 0, SEEK_CUR) - partial) == 0;
}

bool results_append(struct results_file *file, struct text lines, cop_message *error) {
    for (size_t done = 0; done < lines.length;) {
        const ssize_t wrote =
            TEMP_FAILURE_RETRY(write(file->descriptor, lines.start + done, lines.length - done));
        if (wrote < 0) {
            const int cause = errno;
            const bool is_whole = take_back_partial_line(file, (struct text){lines.start, done});
            file->reader_left = cause == EPIPE;
            return fail(error, COP_IO, "cannot write %.200s: %s\n%s", file->path, strerror(cause),
                        !file->is_regular ? ""
                        : is_whole ? "its records are whole; make room, then continue with --resume"
                                   : "make room, then continue with --resume");
        }
        done += (size_t)wrote;
    }
    return true;
}

bool results_close(struct results_file *file, cop_message *error) {
    return file->descriptor < 0 || close(file->descriptor) == 0 ||
           file_failed(error, "write", file->path);
}
