/* Reads a file line by line, in memory that grows with the longest line only. */
#ifndef BASE_LINES_H
#define BASE_LINES_H

#include "base/message.h"
#include "base/text.h"

struct lines {
    const char *path;
    int descriptor;
    size_t limit;
    struct buffer window;
    struct text whole; /* the whole lines in the window that are not yet handed out */
    size_t partial_at; /* where the window's unfinished line starts */
    bool started;
    bool ended;
    bool failed;     /* lines_next stopped on an error, not at the end */
    uint32_t number; /* of the last line handed out, from 1 */
};

/* `limit` is the longest line. The path "-" is standard input. */
bool lines_open(struct lines *lines, const char *path, size_t limit, cop_message *error);
void lines_close(struct lines *lines);

/* Gives the next line, without line end or byte-order mark; a line end or NUL follows it in memory.
 * It lasts until the next call. False at the end, and on an error, which sets `failed`. */
bool lines_next(struct lines *lines, struct text *line, cop_message *error);

/* Undoes the last lines_next on a block. `whole` is what that field held before it. */
static inline void lines_put_back(struct lines *block, struct text whole) {
    block->whole = whole;
    block->number--;
}

/* Passes a block's next line, which the caller has read from `whole`, leaving `rest`. False if it
 * is too long: lines_next then tells of that. */
static inline bool lines_pass(struct lines *block, struct text rest) {
    if (block->whole.length - rest.length > block->limit)
        return false;
    block->whole = rest;
    block->number++;
    return true;
}

/* Reads whole lines into `block`, as many as its window holds, from which lines_next takes them,
 * counting from 1. A fault is the block's, and ends `lines`. A block keeps its window for the next
 * call: free that, and do not close it. Do not mix this with lines_next on `lines`. */
void lines_take_block(struct lines *lines, struct lines *block, cop_message *error);

/* Refuses text that starts with a UTF-16 byte-order mark. */
bool check_not_utf16(struct text text, cop_message *error);

#endif
