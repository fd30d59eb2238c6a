#include "object/bundle.h"

#include "object/object_limits.h"

enum { MAGIC_SIZE = sizeof BUNDLE_MAGIC - 1, PAGE = 4096 };

/* What comes before each entry's ID. */
struct entry_header {
    uint64_t at;
    uint64_t size;
    uint64_t id_size;
};

static bool refuse_damaged(const char *problem, cop_message *error) {
    return refuse(error,
                  "the offload bundle is truncated or inconsistent: %s\ncopy or build it again",
                  problem);
}

/* Leaves the bundle's size at the end of its table. */
static bool read_table(struct bundle *bundle, size_t size, cop_message *error) {
    const uint64_t count = load64(bundle->bytes + MAGIC_SIZE);
    if (count > size / sizeof(struct entry_header) || count > LIMIT_MEMBERS)
        return refuse_damaged("it counts more entries than it can hold", error);
    for (uint64_t i = 0; i < count; i++) {
        struct entry_header header;
        const size_t id_at = bundle->size + sizeof header;
        if (id_at > size)
            return refuse_damaged("it ends within its table of entries", error);
        memcpy(&header, bundle->bytes + bundle->size, sizeof header);
        if (header.id_size > LIMIT_MEMBER_ID || !span_fits(id_at, header.id_size, size))
            return refuse_damaged("the ID of an entry is too long", error);
        const struct bundle_entry entry = {{(const char *)bundle->bytes + id_at, header.id_size},
                                           bundle->size,
                                           header.at,
                                           header.size};
        if (entry.size && !span_fits(header.at, header.size, size))
            return refuse(
                error,
                "the offload bundle is truncated or inconsistent: '" QUOTE
                "' needs %zu bytes at offset %zu, but there are %zu in all\ncopy or build it again",
                QUOTED(entry.id), entry.size, entry.at, size);
        buffer_append(&bundle->entries, &entry, sizeof entry);
        bundle->size = id_at + header.id_size;
    }
    return !bundle->entries.failed || out_of_memory(error);
}

bool bundle_parse(struct bundle *bundle, const uint8_t *bytes, size_t size, cop_message *error) {
    *bundle = (struct bundle){.bytes = bytes, .size = MAGIC_SIZE + sizeof(uint64_t)};
    if (size < bundle->size || memcmp(bytes, BUNDLE_MAGIC, MAGIC_SIZE) != 0)
        return refuse_damaged("it has no whole header", error);
    if (!read_table(bundle, size, error))
        return false;
    const size_t table_size = bundle->size;
    uint64_t filled = table_size;
    for (size_t i = 0; i < bundle_entry_count(bundle); i++) {
        const struct bundle_entry *const entry = bundle_entry(bundle, i);
        if (!entry->size)
            continue;
        if (entry->at < table_size)
            return refuse_damaged("an entry lies within the table", error);
        bundle->size = MAX(bundle->size, entry->at + entry->size);
        filled += entry->size;
    }
    return filled <= bundle->size || refuse_damaged("its entries overlap", error);
}

bool bundle_replace(const struct bundle *bundle, size_t index, const struct buffer *content,
                    struct buffer *copy, cop_message *error) {
    const struct bundle_entry *const old = bundle_entry(bundle, index);
    const size_t end = old->at + content->size;
    size_t next = bundle->size;
    for (size_t i = 0; i < bundle_entry_count(bundle); i++) {
        const struct bundle_entry *const other = bundle_entry(bundle, i);
        if (i == index || !other->size || other->at + other->size <= old->at)
            continue;
        if (other->at < old->at + old->size)
            return refuse_damaged("its entries overlap", error);
        next = MIN(next, other->at);
    }
    const size_t overrun = end > next ? end - next : 0;
    const size_t shift = next == bundle->size ? overrun : (overrun + PAGE - 1) / PAGE * PAGE;
    uint8_t *const bytes = buffer_resize(copy, bundle->size + shift);
    if (!bytes)
        return out_of_memory(error);
    memcpy(bytes, bundle->bytes, next);
    memset(bytes + next, 0, shift);
    memcpy(bytes + next + shift, bundle->bytes + next, bundle->size - next);
    memcpy(bytes + old->at, content->data, content->size);
    store64(bytes + old->header_at + offsetof(struct entry_header, size), content->size);
    for (size_t i = 0; i < bundle_entry_count(bundle); i++)
        if (bundle_entry(bundle, i)->at >= next)
            store64(bytes + bundle_entry(bundle, i)->header_at,
                    bundle_entry(bundle, i)->at + shift);
    return true;
}
