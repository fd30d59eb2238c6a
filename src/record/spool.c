#include "record/spool.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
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
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0)
        unlink(path);
    else /* a minimal image has no such folder, or a read-only one */
        descriptor = memfd_create("cop", MFD_CLOEXEC);
    if (descriptor < 0)
        return spool_failed(error);
    *spool = fdopen(descriptor, "w+");
    if (!*spool)
        close(descriptor);
    return *spool || out_of_memory(error);
}

/* Sets errno where it is not. */
static bool is_writable(const char *path) {
    const char *const slash = strrchr(path, '/');
    char folder[PATH_MAX];
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) {
        errno = EISDIR;
        return false;
    }
    snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash + 1 - path) : 0, path);
    return access(exists ? path : folder, W_OK) == 0;
}

bool spool_open_for(const char *path, FILE **spool, cop_message *error) {
    if (!is_standard_stream(path) && !is_writable(path))
        return file_failed(error, "write", path);
    return spool_open(spool, error);
}

bool spool_rewind(FILE *spool, cop_message *error) {
    return (fflush(spool) == 0 && !ferror(spool) && fseek(spool, 0, SEEK_SET) == 0) ||
           spool_failed(error);
}

struct publication {
    const char *head;
    FILE *spool;
};

static bool copy(int descriptor, void *content) {
    const struct publication *const from = content;
    char block[65536];
    bool ok = file_write_all(descriptor, from->head, strlen(from->head));
    while (ok && !feof(from->spool)) {
        const size_t size = fread(block, 1, sizeof block, from->spool);
        ok = !ferror(from->spool) && file_write_all(descriptor, block, size);
    }
    return ok;
}

bool spool_publish(FILE *spool, const char *head, const char *path, cop_message *error) {
    return spool_rewind(spool, error) &&
           file_replace_with(path, copy, &(struct publication){head, spool}, error);
}
