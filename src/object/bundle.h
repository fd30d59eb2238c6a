/* A plain offload bundle, as Clang's ClangOffloadBundler.rst describes it. */
#ifndef OBJECT_BUNDLE_H
#define OBJECT_BUNDLE_H

#include "base/message.h"
#include "base/text.h"

#define BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"

/* Offsets count from the bundle's start. */
struct bundle_entry {
    struct text id;
    size_t header_at;
    size_t at;
    size_t size;
};

struct bundle {
    const uint8_t *bytes;
    size_t size;           /* up to the end of its last entry */
    struct buffer entries; /* of struct bundle_entry */
};

/* Reads the bundle that `size` bytes start with. The caller frees `entries`, even on an error. */
bool bundle_parse(struct bundle *bundle, const uint8_t *bytes, size_t size, cop_message *error);

static inline size_t bundle_entry_count(const struct bundle *bundle) {
    return bundle->entries.size / sizeof(struct bundle_entry);
}

static inline const struct bundle_entry *bundle_entry(const struct bundle *bundle, size_t index) {
    return (const struct bundle_entry *)bundle->entries.data + index;
}

/* Replaces `copy` with the bundle, in which one entry has new content that is no shorter. Later
 * entries move only if they must, and then keep their alignment. */
bool bundle_replace(const struct bundle *bundle, size_t index, const struct buffer *content,
                    struct buffer *copy, cop_message *error);

#endif
