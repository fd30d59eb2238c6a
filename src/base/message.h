/* Making errors, warnings and notes. A format may hold one '\n': what follows is the remedy. */
#ifndef BASE_MESSAGE_H
#define BASE_MESSAGE_H

#include "base/buffer.h"

#include <cop/status.h>
#include <stdarg.h>

PRINTF_LIKE(3, 0) void message_vformat(cop_message *message, cop_status status, const char *format,
                                       va_list values);
PRINTF_LIKE(3, 4) void message_format(cop_message *message, cop_status status, const char *format,
                                      ...);

/* Each fills the error and is false, so that a function can `return refuse(...)`. They are macros
 * so that compilers and analysers see that value. */
#define fail(error, status, ...) (message_format(error, status, __VA_ARGS__), failed())
#define refuse(error, ...) fail(error, COP_REFUSED, __VA_ARGS__)
#define out_of_memory(error) fail(error, COP_NO_MEMORY, "out of memory")

static inline bool failed(void) {
    return false;
}

/* Turns the internal convention into the public one. */
static inline cop_status status_of(bool ok, const cop_message *error) {
    return ok ? COP_OK : error->status;
}

/* Warnings or notes. Those past LIMIT_MESSAGES are dropped. */
struct messages {
    struct buffer items;
};

static inline size_t messages_count(const struct messages *list) {
    return list->items.size / sizeof(cop_message);
}

/* Returns NULL past the end. */
const cop_message *messages_at(const struct messages *list, size_t index);
void messages_push(struct messages *list, const cop_message *message);
void messages_extend(struct messages *list, const struct messages *more);
PRINTF_LIKE(4, 5) void messages_add(struct messages *list, uint32_t line, uint32_t column,
                                    const char *format, ...);

/* Puts the messages in the order of their lines. With `strict`, the first becomes the error. It
 * also fails if the list has lacked memory. */
bool messages_conclude(struct messages *list, bool strict, cop_message *error);

#endif
