#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool buffer_grow(struct buffer *buffer, size_t more) {
    const size_t needed = buffer->size + more + 1;
    const size_t capacity = MAX(needed, 2 * buffer->capacity + 64);
    void *const data = more < SIZE_MAX / 4 ? realloc(buffer->data, capacity) : NULL;
    if (!data) {
        buffer->failed = true;
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void buffer_free(struct buffer *buffer) {
    free(buffer->data);
    *buffer = (struct buffer){0};
}

void buffer_append(struct buffer *buffer, const void *bytes, size_t size) {
    char *const room = size ? buffer_extend(buffer, size) : NULL;
    if (room) {
        memcpy(room, bytes, size);
        room[size] = '\0';
    }
}

void buffer_puts(struct buffer *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

void buffer_printf(struct buffer *buffer, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, values);
    va_end(values);
    char *const room = buffer_extend(buffer, length);
    if (room) {
        va_start(values, format);
        vsnprintf(room, length + 1, format, values);
        va_end(values);
    }
}

void buffer_list_once(struct buffer *buffer, size_t start, const char *name) {
    const size_t length = strlen(name);
    for (const char *at = buffer_text(buffer) + MIN(start, buffer->size); *at;) {
        if (strncmp(at, name, length) == 0 && (at[length] == ',' || !at[length]))
            return;
        const char *const comma = strstr(at, ", ");
        at = comma ? comma + 2 : "";
    }
    buffer_printf(buffer, "%s%s", buffer->size > start ? ", " : "", name);
}
