/* A file's bytes, without reading more of a large one than is looked at. */
#ifndef OBJECT_MAPPED_FILE_H
#define OBJECT_MAPPED_FILE_H

#include "base/message.h"

struct mapped_file {
    void *bytes;
    size_t size;
    struct buffer read; /* holds them for a pipe, and for an empty file */
};

/* The path "-" is standard input. Close the file even after a failure. */
bool mapped_file_open(struct mapped_file *file, const char *path, cop_message *error);
void mapped_file_close(struct mapped_file *file);

#endif
