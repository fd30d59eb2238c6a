#include "base/message.h"

#include "base/input_limits.h"
#include "base/utf8.h"

#include <stdio.h>

void message_vformat(cop_message *message, cop_status status, const char *format, va_list values) {
    char whole[4096];
    vsnprintf(whole, sizeof whole, format, values);
    char *const split = strchr(format, '\n') ? strrchr(whole, '\n') : NULL;
    if (split)
        *split = '\0';
    message->status = status;
    message->line = 0;
    message->column = 0;
    /* Messages quote what users wrote, which may be cut inside a character or not be text at all.
     */
    copy_printable(message->text, sizeof message->text, text_of(whole));
    copy_printable(message->remedy, sizeof message->remedy, text_of(split ? split + 1 : ""));
}

void message_format(cop_message *message, cop_status status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    message_vformat(message, status, format, values);
    va_end(values);
}

const cop_message *messages_at(const struct messages *list, size_t index) {
    return index < messages_count(list) ? (const cop_message *)list->items.data + index : NULL;
}

void messages_push(struct messages *list, const cop_message *message) {
    if (messages_count(list) < LIMIT_MESSAGES)
        buffer_append(&list->items, message, sizeof *message);
}

void messages_extend(struct messages *list, const struct messages *more) {
    for (size_t i = 0; i < messages_count(more); i++)
        messages_push(list, messages_at(more, i));
    list->items.failed |= more->items.failed;
}

void messages_add(struct messages *list, uint32_t line, uint32_t column, const char *format, ...) {
    cop_message message;
    va_list values;
    va_start(values, format);
    message_vformat(&message, COP_OK, format, values);
    va_end(values);
    message.line = line;
    message.column = column;
    messages_push(list, &message);
}

bool messages_conclude(struct messages *list, bool strict, cop_message *error) {
    cop_message *const all = list->items.data;
    if (list->items.failed)
        return out_of_memory(error);
    for (size_t i = 1; i < messages_count(list); i++) { /* stable, and without allocation */
        const cop_message moved = all[i];
        size_t at = i;
        for (; at > 0 && all[at - 1].line > moved.line; at--)
            all[at] = all[at - 1];
        all[at] = moved;
    }
    if (!strict || !messages_count(list))
        return true;
    *error = all[0];
    error->status = COP_REFUSED;
    list->items.size -= sizeof *all;
    memmove(all, all + 1, list->items.size);
    return false;
}
