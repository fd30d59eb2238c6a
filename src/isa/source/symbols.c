#include "isa/source/symbols.h"

#include "base/hash.h"
#include "base/input_limits.h"

void symbols_clear(struct symbols *symbols) {
    buffer_clear(&symbols->entries);
    buffer_clear(&symbols->names);
    buffer_clear(&symbols->buckets);
    symbols->last_movable = 0;
}

void symbols_free(struct symbols *symbols) {
    buffer_free(&symbols->entries);
    buffer_free(&symbols->names);
    buffer_free(&symbols->buckets);
}

static struct text name_of(const struct symbols *symbols, size_t index) {
    const struct symbol *const symbol = (const struct symbol *)symbols->entries.data + index;
    return (struct text){(const char *)symbols->names.data + symbol->name_at, symbol->name_length};
}

/* The bucket that holds the name, or the empty one where it belongs. */
static uint32_t *bucket_of(const struct symbols *symbols, struct text name) {
    uint32_t *const buckets = symbols->buckets.data;
    const size_t mask = symbols->buckets.size / sizeof *buckets - 1;
    size_t at = hash_bytes(0, name.start, name.length) & mask;
    while (buckets[at] && text_compare(name_of(symbols, buckets[at] - 1), name) != 0)
        at = (at + 1) & mask;
    return &buckets[at];
}

struct symbol *symbols_find(const struct symbols *symbols, struct text name) {
    const uint32_t number = symbols->buckets.size ? *bucket_of(symbols, name) : 0;
    return number ? (struct symbol *)symbols->entries.data + number - 1 : NULL;
}

static bool make_room(struct symbols *symbols) {
    const size_t count = symbols_count(symbols);
    const size_t size = MAX(64, 2 * symbols->buckets.size);
    if (2 * count < symbols->buckets.size / sizeof(uint32_t))
        return true;
    if (!buffer_extend(&symbols->buckets, size - symbols->buckets.size))
        return false;
    memset(symbols->buckets.data, 0, size);
    for (size_t i = 0; i < count; i++)
        *bucket_of(symbols, name_of(symbols, i)) = (uint32_t)i + 1;
    return true;
}

static bool add(struct symbols *symbols, struct text name, cop_message *error) {
    const struct symbol symbol = {.name_at = (uint32_t)symbols->names.size,
                                  .name_length = (uint32_t)name.length};
    if (symbols_count(symbols) >= LIMIT_SYMBOLS || symbols->names.size > LIMIT_SYMBOL_NAMES)
        return refuse(error,
                      "more labels and names than the limit of %d, or %zu MiB\nsplit the text",
                      LIMIT_SYMBOLS, LIMIT_SYMBOL_NAMES / MIB);
    buffer_append(&symbols->names, name.start, name.length);
    if (symbols->names.failed || !make_room(symbols) ||
        !buffer_reserve(&symbols->entries, sizeof symbol))
        return out_of_memory(error);
    buffer_append(&symbols->entries, &symbol, sizeof symbol);
    *bucket_of(symbols, name) = (uint32_t)symbols_count(symbols);
    return true;
}

struct symbol *symbols_intern(struct symbols *symbols, struct text name, cop_message *error) {
    struct symbol *const found = symbols_find(symbols, name);
    return found || !add(symbols, name, error) ? found : symbols_find(symbols, name);
}
