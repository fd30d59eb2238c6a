/* When Jansson 2.14 cannot grow the buffer for a token, it drops the character and goes on: a
 * string comes out wrong or, without its closing quote, overruns the heap. That buffer never
 * shrinks. So the text is read as "[0.111...,TEXT]", where the number, which can lose digits
 * without harm, is as long as any string. Replacing Jansson's allocator would be simpler, but that
 * is the host's. */
#include "base/json_load.h"

#include <errno.h>

enum part { START, DIGITS, COMMA, TEXT, END, PART_COUNT };

struct feed {
    struct text parts[PART_COUNT];
    enum part part;
    bool lacked_memory; /* errno does not last: Jansson clears it for each number */
};

static size_t longest_string(struct text text) {
    const char *opened = NULL;
    size_t longest = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (text.start[i] == '"') {
            longest = opened ? MAX(longest, (size_t)(text.start + i + 1 - opened)) : longest;
            opened = opened ? NULL : text.start + i;
        }
        i += text.start[i] == '\\';
    }
    return longest;
}

static size_t give(void *room, size_t capacity, void *context) {
    struct feed *const feed = context;
    feed->lacked_memory |= errno == ENOMEM;
    while (feed->part < PART_COUNT && !feed->parts[feed->part].length)
        feed->part++;
    if (feed->lacked_memory || feed->part >= PART_COUNT)
        return 0;
    struct text *const rest = &feed->parts[feed->part];
    const size_t size = MIN(capacity, rest->length);
    if (feed->part == DIGITS) {
        memset(room, '1', size);
    } else {
        memcpy(room, rest->start, size);
        rest->start += size;
    }
    rest->length -= size;
    return size;
}

json_t *json_load_text(struct text text, size_t flags, json_error_t *problem) {
    /* The buffer doubles at a power of two, so the comma after such a number finds room. */
    size_t length = 64;
    for (const size_t longest = longest_string(text); length < longest;)
        length *= 2;
    struct feed feed = {{text_of("[0."), {NULL, length - 2}, text_of(","), text, text_of("]")}};
    errno = 0;
    json_t *const pair = json_load_callback(give, &feed, flags, problem);
    const bool lacked_memory = feed.lacked_memory || (!pair && errno == ENOMEM);
    const bool is_good = json_array_size(pair) == 2 && json_is_object(json_array_get(pair, 1));
    json_t *const value = is_good ? json_incref(json_array_get(pair, 1)) : NULL;
    json_decref(pair);
    errno = lacked_memory ? ENOMEM : 0;
    /* A fault is told in terms of the text alone. */
    return value || lacked_memory ? value : json_loadb(text.start, text.length, flags, problem);
}
