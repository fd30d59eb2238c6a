/* The labels and named values of one text. */
#ifndef ISA_SOURCE_SYMBOLS_H
#define ISA_SOURCE_SYMBOLS_H

#include "base/message.h"
#include "base/text.h"

struct symbol {
    enum { SYMBOL_UNDEFINED, SYMBOL_LABEL, SYMBOL_VALUE } kind;
    int64_t value;            /* a label's is its place, in words */
    uint32_t waiting;         /* the last branch that waits for it, counted from 1; else 0 */
    bool may_move;            /* a label after a branch that is not settled */
    uint32_t earlier_movable; /* the one before it that may, counted from 1; else 0 */
    uint32_t name_at;
    uint32_t name_length;
};

struct symbols {
    struct buffer entries; /* of struct symbol */
    struct buffer names;
    struct buffer buckets; /* of uint32_t: an entry's number from 1, or 0 */
    uint32_t last_movable; /* counted from 1; else 0 */
};

static inline size_t symbols_count(const struct symbols *symbols) {
    return symbols->entries.size / sizeof(struct symbol);
}

void symbols_clear(struct symbols *symbols);
void symbols_free(struct symbols *symbols);

/* NULL if the name was never seen. A symbol moves when another is added. */
struct symbol *symbols_find(const struct symbols *symbols, struct text name);

/* Finds it, or adds it as undefined. NULL on an error. */
struct symbol *symbols_intern(struct symbols *symbols, struct text name, cop_message *error);

#endif
