#include "model/memory/byte_table.h"

#include "base/hash.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 1024 };

static struct byte_key *key_at(const struct byte_table *table, size_t index) {
    return (void *)(table->entries + index * table->entry_size);
}

static bool is_free(const struct byte_key *key) {
    return !key->address && !key->group && !key->phase;
}

/* The entry with this key, or else the free one where it belongs. */
static struct byte_key *place_for(const struct byte_table *table, struct byte_key key) {
    const uint64_t hash = hash_mix(hash_mix((uint64_t)key.group << 32 | key.phase) ^ key.address);
    for (size_t index = hash;; index++) {
        struct byte_key *const found = key_at(table, index & (table->capacity - 1));
        if (is_free(found) || memcmp(found, &key, sizeof key) == 0)
            return found;
    }
}

void *byte_table_find(const struct byte_table *table, struct byte_key key) {
    struct byte_key *const found = table->count ? place_for(table, key) : NULL;
    return found && !is_free(found) ? found : NULL;
}

static bool grow(struct byte_table *table) {
    struct byte_table grown = *table;
    grown.capacity = MAX(FIRST_CAPACITY, 2 * table->capacity);
    grown.entries =
        table->count < table->most_entries ? calloc(grown.capacity, table->entry_size) : NULL;
    if (!grown.entries)
        return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (!is_free(key_at(table, i)))
            memcpy(place_for(&grown, *key_at(table, i)), key_at(table, i), table->entry_size);
    free(table->entries);
    *table = grown;
    return true;
}

void *byte_table_add(struct byte_table *table, struct byte_key key) {
    if (!table->has_overflowed && 2 * table->count >= table->capacity)
        table->has_overflowed = !grow(table);
    if (table->has_overflowed)
        return NULL;
    struct byte_key *const entry = place_for(table, key);
    *entry = key;
    table->count++;
    return entry;
}

void byte_table_free(struct byte_table *table) {
    free(table->entries);
    *table = (struct byte_table){table->entry_size, table->most_entries};
}
