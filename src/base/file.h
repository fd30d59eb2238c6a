/* Whole files. The path "-" is standard input or output. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/message.h"

static inline bool is_standard_stream(const char *path) {
    return strcmp(path, "-") == 0;
}

/* How messages name an input. */
static inline const char *input_name(const char *path) {
    return is_standard_stream(path) ? "<stdin>" : path;
}

/* Fills the error from errno: "cannot <verb> <path>: <reason>". Always false. */
bool file_failed(cop_message *error, const char *verb, const char *path);

/* Returns a descriptor that the caller closes, or -1. */
int file_open_input(const char *path, cop_message *error);

/* Appends one read's worth, and a terminator. `*ended` tells that there was no more. */
bool file_read_more(int descriptor, const char *path, struct buffer *content, bool *ended,
                    cop_message *error);

/* Replaces `content` with the file's, terminated. Refuses a file of more than `limit` bytes. */
bool file_read(const char *path, size_t limit, struct buffer *content, cop_message *error);

/* Whether writing `output` would destroy `input`, by whatever name. */
bool file_would_replace(const char *output, const char *input);

/* Whether two outputs, which need not exist yet, are one file. A device can take both. */
bool file_outputs_collide(const char *first, const char *second);

/* Writes all the bytes, or fails with errno set. */
bool file_write_all(int descriptor, const void *bytes, size_t size);

/* The file appears whole or not at all; one that exists keeps its permissions. A stream or a device
 * is written directly. It is no fault if the reader of standard output has left. */
bool file_replace(const char *path, const void *bytes, size_t size, cop_message *error);

/* The same for content that is not in memory. The writer fails with errno set. */
typedef bool file_writer(int descriptor, void *content);
bool file_replace_with(const char *path, file_writer *write, void *content, cop_message *error);

#endif
