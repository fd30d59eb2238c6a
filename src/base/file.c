#include "base/file.h"

#include "base/input_limits.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* A read is at most this long, so that a caller sees soon when its limit is passed. */
enum { LEAST_READ = 1 << 16, MOST_READ = 1 << 20 };

bool file_failed(cop_message *error, const char *verb, const char *path) {
    return fail(error, COP_IO, "cannot %s %.256s: %s", verb, path, strerror(errno));
}

int file_open_input(const char *path, cop_message *error) {
    const int descriptor = is_standard_stream(path) ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                    : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        file_failed(error, "read", input_name(path));
    return descriptor;
}

bool file_read_more(int descriptor, const char *path, struct buffer *content, bool *ended,
                    cop_message *error) {
    char *const room = buffer_reserve(content, LEAST_READ);
    if (!room)
        return out_of_memory(error);
    const size_t wanted = MIN(content->capacity - content->size - 1, MOST_READ);
    const ssize_t got = TEMP_FAILURE_RETRY(read(descriptor, room, wanted));
    if (got < 0)
        return file_failed(error, "read", input_name(path));
    room[got] = '\0';
    content->size += (size_t)got;
    *ended = got == 0;
    return true;
}

bool file_read(const char *path, size_t limit, struct buffer *content, cop_message *error) {
    const int descriptor = file_open_input(path, error);
    struct stat status;
    if (descriptor < 0)
        return false;
    buffer_clear(content);
    bool too_large = fstat(descriptor, &status) == 0 && (uint64_t)status.st_size > limit &&
                     S_ISREG(status.st_mode);
    bool ok = true;
    for (bool ended = false; ok && !ended && !too_large; too_large = content->size > limit)
        ok = file_read_more(descriptor, path, content, &ended, error);
    close(descriptor);
    if (too_large)
        return refuse(
            error, "%.256s is larger than the limit of %zu %s\ncheck that it is the right file",
            input_name(path), limit % MIB ? limit : limit / MIB, limit % MIB ? "bytes" : "MiB");
    return ok;
}

bool file_write_all(int descriptor, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const char *const rest = (const char *)bytes + done;
        const ssize_t wrote = TEMP_FAILURE_RETRY(write(descriptor, rest, size - done));
        if (wrote < 0)
            return false;
        done += (size_t)wrote;
    }
    return true;
}

static bool write_and_close(int descriptor, file_writer *write, void *content) {
    const bool written = descriptor >= 0 && write(descriptor, content);
    return descriptor >= 0 && close(descriptor) == 0 && written;
}

static size_t folder_length(const char *path) {
    const char *const slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

static bool fail_with(int cause) {
    errno = cause;
    return false;
}

/* Renaming over a symbolic link would replace the link, not the file that it names. Unlike
 * realpath, this takes a link to a file that is yet to be made. */
static bool follow_links(const char *path, char resolved[PATH_MAX]) {
    enum { MOST_LINKS = 40 };
    char link[PATH_MAX];
    size_t at = 0;
    for (int links = 0; links <= MOST_LINKS; links++) {
        if ((size_t)snprintf(resolved + at, PATH_MAX - at, "%s", path) >= PATH_MAX - at)
            return fail_with(ENAMETOOLONG);
        const ssize_t length = readlink(resolved, link, sizeof link - 1);
        if (length < 0)
            return true;
        link[length] = '\0';
        at = link[0] == '/' ? 0 : folder_length(resolved);
        path = link;
    }
    return fail_with(ELOOP);
}

static bool is_same_node(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool file_would_replace(const char *output, const char *input) {
    struct stat written, read;
    return !is_standard_stream(output) && stat(output, &written) == 0 && S_ISREG(written.st_mode) &&
           (is_standard_stream(input) ? fstat(STDIN_FILENO, &read) : stat(input, &read)) == 0 &&
           is_same_node(&written, &read);
}

/* Where a file would be made: its folder, and its name there. */
static bool locate(const char *path, struct stat *folder, char name[PATH_MAX]) {
    char resolved[PATH_MAX];
    if (!follow_links(path, resolved))
        return false;
    const size_t length = folder_length(resolved);
    snprintf(name, PATH_MAX, "%s", resolved + length);
    resolved[length] = '\0';
    return stat(length ? resolved : ".", folder) == 0;
}

bool file_outputs_collide(const char *first, const char *second) {
    struct stat folders[2];
    char names[2][PATH_MAX];
    if (is_standard_stream(first) || is_standard_stream(second))
        return strcmp(first, second) == 0;
    if (access(first, F_OK) == 0)
        return file_would_replace(first, second);
    return locate(first, &folders[0], names[0]) && locate(second, &folders[1], names[1]) &&
           is_same_node(&folders[0], &folders[1]) && strcmp(names[0], names[1]) == 0;
}

/* The name is short, whatever the file's is, and passes over any that a killed process left. */
static int create_beside(const char *path, mode_t mode, char *name, size_t capacity) {
    for (unsigned attempt = 0;; attempt++) {
        snprintf(name, capacity, "%.*s.cop-%d-%u.tmp", (int)folder_length(path), path,
                 (int)gettid(), attempt);
        const int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

static bool replace_regular(const char *given, const struct stat *old, file_writer *write,
                            void *content) {
    char path[PATH_MAX];
    char temporary[PATH_MAX + 32];
    if (!follow_links(given, path) || (old && access(path, W_OK) != 0))
        return false;
    const int descriptor = create_beside(path, old ? 0600 : 0666, temporary, sizeof temporary);
    if (descriptor < 0)
        return false;
    if (write_and_close(descriptor, write, content) &&
        (!old || chmod(temporary, old->st_mode & 07777) == 0) && rename(temporary, path) == 0)
        return true;
    const int cause = errno;
    unlink(temporary);
    return fail_with(cause);
}

/* The open descriptor that a path such as /dev/stdout or /dev/fd/3 stands for, or -1. */
static int descriptor_named(const char *path) {
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    uint64_t number;
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (text_starts_with(text_of(path), folders[i]) &&
            text_to_unsigned(text_of(path + strlen(folders[i])), &number) && number <= INT_MAX)
            return (int)number;
    if (is_standard_stream(path) || strcmp(path, "/dev/stdout") == 0)
        return STDOUT_FILENO;
    return strcmp(path, "/dev/stderr") == 0 ? STDERR_FILENO : -1;
}

bool file_replace_with(const char *path, file_writer *write, void *content, cop_message *error) {
    /* Replacing the file behind a descriptor would lose all else that is written there. */
    const int descriptor = descriptor_named(path);
    if (descriptor >= 0)
        return write(descriptor, content) || (errno == EPIPE && descriptor == STDOUT_FILENO) ||
               file_failed(error, "write", is_standard_stream(path) ? "standard output" : path);
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    const bool written = exists && !S_ISREG(old.st_mode)
                             ? write_and_close(open(path, O_WRONLY | O_CLOEXEC), write, content)
                             : replace_regular(path, exists ? &old : NULL, write, content);
    return written || file_failed(error, "write", path);
}

static bool write_buffer(int descriptor, void *content) {
    const struct buffer *const buffer = content;
    return file_write_all(descriptor, buffer->data, buffer->size);
}

bool file_replace(const char *path, const void *bytes, size_t size, cop_message *error) {
    return file_replace_with(path, write_buffer, &(struct buffer){(void *)bytes, size}, error);
}
