/* A hash table of what is known of single bytes of memory, for following races. */
#ifndef MODEL_MEMORY_BYTE_TABLE_H
#define MODEL_MEMORY_BYTE_TABLE_H

#include "base/util.h"

/* Every entry starts with one. It may not be all zeros, which marks a free entry. */
struct byte_key {
    uint32_t address;
    uint32_t group;
    uint32_t phase;
};

/* A new one has only its first two fields set. */
struct byte_table {
    size_t entry_size;
    size_t most_entries; /* a power of two */
    uint8_t *entries;
    size_t capacity;
    size_t count;
    bool has_overflowed; /* an entry was refused, for that limit or for lack of memory */
};

/* NULL if there is no such entry. */
void *byte_table_find(const struct byte_table *table, struct byte_key key);

/* Adds an entry that is not there yet, with zeros after its key. NULL once the table has
 * overflowed. Earlier entries may move. */
void *byte_table_add(struct byte_table *table, struct byte_key key);

/* Makes it a new one again. */
void byte_table_free(struct byte_table *table);

#endif
