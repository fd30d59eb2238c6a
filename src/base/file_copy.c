#include "base/file_copy.h"

#include <sys/stat.h>
#include <unistd.h>

bool file_write_copy(const char *input, const char *path, const void *bytes, size_t size,
                     cop_message *error) {
    struct stat original;
    struct stat copy;
    const bool is_new = !is_standard_stream(path) && access(path, F_OK) != 0;
    if (!file_replace(path, bytes, size, error))
        return false;
    if (!is_new || is_standard_stream(input) || stat(input, &original) != 0 ||
        stat(path, &copy) != 0)
        return true;
    const mode_t runnable = original.st_mode & (copy.st_mode >> 2) & 0111;
    return !runnable || chmod(path, (copy.st_mode & 0777) | runnable) == 0 ||
           file_failed(error, "write", path);
}
