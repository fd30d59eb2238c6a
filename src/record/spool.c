#include "record/spool.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *spool_folder(void) {
    const char *const folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

bool spool_failed(cop_message *error) {
    return fail(error, COP_IO,
                "cannot use a temporary file in %.200s: %s\nset TMPDIR to a folder with room",
                spool_folder(), strerror(errno));
}

bool spool_open(FILE **spool, cop_message *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/cop-XXXXXX", spool_folder());
    const int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0)
        return spool_failed(error);
    unlink(path);
    *spool = fdopen(descriptor, "w+");
    if (!*spool)
        close(descriptor);
    return *spool || out_of_memory(error);
}

bool spool_rewind(FILE *spool, cop_message *error) {
    return (fflush(spool) == 0 && !ferror(spool) && fseek(spool, 0, SEEK_SET) == 0) ||
           spool_failed(error);
}

static bool copy_and_close(FILE *spool, const char *head, int descriptor) {
    char block[65536];
    if (descriptor < 0)
        return false;
    bool ok = file_write_all(descriptor, head, strlen(head));
    while (ok && !feof(spool)) {
        const size_t size = fread(block, 1, sizeof block, spool);
        ok = !ferror(spool) && file_write_all(descriptor, block, size);
    }
    return close(descriptor) == 0 && ok;
}

static bool copy_and_rename(FILE *spool, const char *head, const char *path,
                            const struct stat *old) {
    char resolved[PATH_MAX];
    char staged[PATH_MAX + 32];
    if (old && (!(path = realpath(path, resolved)) || access(path, W_OK) != 0))
        return false;
    snprintf(staged, sizeof staged, "%s.%d.tmp", path, (int)gettid());
    if (copy_and_close(spool, head, open(staged, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) &&
        (!old || chmod(staged, old->st_mode & 07777) == 0) && rename(staged, path) == 0)
        return true;
    const int cause = errno;
    unlink(staged);
    errno = cause;
    return false;
}

bool spool_publish(FILE *spool, const char *head, const char *path, cop_message *error) {
    struct stat old;
    if (!spool_rewind(spool, error))
        return false;
    if (is_standard_stream(path))
        return copy_and_close(spool, head, dup(STDOUT_FILENO)) ||
               file_failed(error, "write", "standard output");
    const bool exists = stat(path, &old) == 0;
    return (exists && !S_ISREG(old.st_mode)
                ? copy_and_close(spool, head, open(path, O_WRONLY | O_CLOEXEC))
                : copy_and_rename(spool, head, path, exists ? &old : NULL)) ||
           file_failed(error, "write", path);
}
