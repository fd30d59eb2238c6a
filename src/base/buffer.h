/* A growing run of bytes, for text and for arrays. All zeros is an empty buffer. A failed
 * allocation sets `failed`, so a writer checks once, at its end. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/util.h"

struct buffer {
    void *data;
    size_t size;
    size_t capacity;
    bool failed;
};

bool buffer_grow(struct buffer *buffer, size_t more);
void buffer_free(struct buffer *buffer);
void buffer_append(struct buffer *buffer, const void *bytes, size_t size);
void buffer_puts(struct buffer *buffer, const char *text);
PRINTF_LIKE(2, 3) void buffer_printf(struct buffer *buffer, const char *format, ...);

/* Appends a name to the list "a, b" that begins at offset `start`, unless it is there already. */
void buffer_list_once(struct buffer *buffer, size_t start, const char *name);

/* Keeps the memory, so that a reused buffer does not allocate. */
static inline void buffer_clear(struct buffer *buffer) {
    buffer->size = 0;
    buffer->failed = false;
}

/* Returns room for `more` bytes and a terminator after the content, or NULL. */
static inline void *buffer_reserve(struct buffer *buffer, size_t more) {
    if (buffer->capacity - buffer->size <= more && !buffer_grow(buffer, more))
        return NULL;
    return (char *)buffer->data + buffer->size;
}

/* Counts what was written into reserved room, up to `end`. */
static inline void buffer_commit(struct buffer *buffer, const char *end) {
    buffer->size = (size_t)(end - (const char *)buffer->data);
}

/* Adds `more` uninitialised bytes and returns them, or NULL. */
static inline void *buffer_extend(struct buffer *buffer, size_t more) {
    void *const room = buffer_reserve(buffer, more);
    if (room)
        buffer->size += more;
    return room;
}

/* Replaces the content with `size` uninitialised bytes and returns them, or NULL. */
static inline void *buffer_resize(struct buffer *buffer, size_t size) {
    buffer_clear(buffer);
    return buffer_extend(buffer, size);
}

/* Replaces the content; false without memory. */
static inline bool buffer_assign(struct buffer *buffer, const void *bytes, size_t size) {
    buffer_clear(buffer);
    buffer_append(buffer, bytes, size);
    return !buffer->failed;
}

/* False without memory, also if `from` has lacked it. */
static inline bool buffer_copy(struct buffer *to, const struct buffer *from) {
    return buffer_assign(to, from->data, from->size) && !from->failed;
}

static inline void buffer_swap(struct buffer *a, struct buffer *b) {
    const struct buffer held = *a;
    *a = *b;
    *b = held;
}

/* The content as a string. It needs the terminator that append, assign, puts and printf write. */
static inline const char *buffer_text(const struct buffer *buffer) {
    return buffer->size ? buffer->data : "";
}

#endif
