#include "base/file.h"

#include "base/input_limits.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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
    char *const room = buffer_reserve(content, 65536);
    if (!room)
        return out_of_memory(error);
    const size_t wanted = content->capacity - content->size - 1;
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

static bool write_and_close(int descriptor, const void *bytes, size_t size) {
    const bool written = descriptor >= 0 && file_write_all(descriptor, bytes, size);
    return descriptor >= 0 && close(descriptor) == 0 && written;
}

static bool replace_regular(const char *path, const struct stat *old, const void *bytes,
                            size_t size) {
    char resolved[PATH_MAX];
    char temporary[PATH_MAX + 32];
    /* Renaming over a symbolic link would replace the link, not the file that it names. */
    if (old && !(path = realpath(path, resolved)))
        return false;
    if (old && access(path, W_OK) != 0)
        return false;
    snprintf(temporary, sizeof temporary, "%s.%d.tmp", path, (int)gettid());
    const int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return false;
    if (write_and_close(descriptor, bytes, size) &&
        (!old || chmod(temporary, old->st_mode & 07777) == 0) && rename(temporary, path) == 0)
        return true;
    const int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

bool file_replace(const char *path, const void *bytes, size_t size, cop_message *error) {
    if (is_standard_stream(path))
        return file_write_all(STDOUT_FILENO, bytes, size) ||
               file_failed(error, "write", "standard output");
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    const bool written = exists && !S_ISREG(old.st_mode)
                             ? write_and_close(open(path, O_WRONLY | O_CLOEXEC), bytes, size)
                             : replace_regular(path, exists ? &old : NULL, bytes, size);
    return written || file_failed(error, "write", path);
}
