#include "object/mapped_file.h"

#include "base/file.h"
#include "object/file_kind.h"
#include "object/object_limits.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* It stops early once the first bytes show that the rest is of no use. */
static bool read_stream(int descriptor, const char *path, struct buffer *read, cop_message *error) {
    for (bool ended = false; !ended;) {
        if (!file_read_more(descriptor, path, read, &ended, error))
            return false;
        if (read->size > LIMIT_PIPED_FILE)
            return refuse(error, "more than the limit of %zu MiB comes through a pipe\nname a file",
                          LIMIT_PIPED_FILE / MIB);
        ended |= read->size > MIB && file_kind_of(read->data, read->size) == FILE_OTHER;
    }
    return true;
}

bool mapped_file_open(struct mapped_file *file, const char *path, cop_message *error) {
    const int descriptor = file_open_input(path, error);
    struct stat status;
    bool ok;
    *file = (struct mapped_file){0};
    if (descriptor < 0)
        return false;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_size &&
        lseek(descriptor, 0, SEEK_CUR) == 0) {
        void *const bytes =
            mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        ok = bytes != MAP_FAILED || file_failed(error, "read", input_name(path));
        file->bytes = ok ? bytes : NULL;
        file->size = (size_t)status.st_size;
    } else {
        ok = read_stream(descriptor, path, &file->read, error);
        file->bytes = file->read.data;
        file->size = file->read.size;
    }
    close(descriptor);
    return ok;
}

void mapped_file_close(struct mapped_file *file) {
    if (file->bytes && !file->read.data)
        munmap(file->bytes, file->size);
    buffer_free(&file->read);
}
