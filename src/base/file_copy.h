/* Writing a changed copy of a file. */
#ifndef BASE_FILE_COPY_H
#define BASE_FILE_COPY_H

#include "base/file.h"

/* As file_replace. If the copy is new and `input` is a program, those who may read the copy may
 * also run it. */
bool file_write_copy(const char *input, const char *path, const void *bytes, size_t size,
                     cop_message *error);

#endif
