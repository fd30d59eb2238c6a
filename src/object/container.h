/* A file of code objects: one on its own, offload bundles, or a host file with those. */
#ifndef OBJECT_CONTAINER_H
#define OBJECT_CONTAINER_H

#include "object/compression.h"
#include "object/file_kind.h"

/* A bundle's place in the file. */
struct bundle_place {
    size_t at;
    size_t size;
    size_t room; /* up to the next bundle or the section's end; SIZE_MAX at the end of a file */
    struct compression form;
};

struct member {
    size_t id_at;  /* in the container's `ids` */
    size_t bundle; /* from 0 */
    size_t entry;  /* in that bundle's table */
    size_t at;     /* in that bundle, decompressed */
    size_t size;
    bool is_code_object; /* and not bitcode, say, or code for another machine */
};

struct container {
    const uint8_t *bytes;
    size_t size;
    enum file_kind kind;
    struct buffer bundles; /* of struct bundle_place; empty for FILE_AMDGPU */
    struct buffer members; /* of struct member */
    struct buffer ids;     /* terminated strings of printable ASCII */

    /* One bundle at a time is kept decompressed. */
    struct buffer unpacked;
    size_t unpacked_bundle;
};

/* `bytes` must outlast the container. After a failure there is nothing to close. */
bool container_open(struct container *container, const void *bytes, size_t size,
                    cop_message *error);
void container_close(struct container *container);

static inline size_t container_count(const struct container *container) {
    return container->members.size / sizeof(struct member);
}

static inline const struct member *container_member(const struct container *container,
                                                    size_t index) {
    return (const struct member *)container->members.data + index;
}

static inline const char *container_id(const struct container *container, size_t index) {
    return (const char *)container->ids.data + container_member(container, index)->id_at;
}

static inline size_t container_bundle_count(const struct container *container) {
    return container->bundles.size / sizeof(struct bundle_place);
}

/* The bundle that holds a member; NULL for a code object on its own. */
static inline const struct bundle_place *container_bundle_of(const struct container *container,
                                                             size_t index) {
    const struct bundle_place *const bundles = container->bundles.data;
    return bundles ? bundles + container_member(container, index)->bundle : NULL;
}

/* The end of a member's ID, such as "gfx90a:xnack-"; empty if it names no AMD GPU. */
const char *container_target(const struct container *container, size_t index);

/* A member's bytes, or NULL. Those of a compressed bundle last until another's are asked for. */
const uint8_t *container_bytes(struct container *container, size_t index, cop_message *error);

/* Replaces `copy` with the whole file, in which one member has new content that is no shorter. */
bool container_replace(struct container *container, size_t index, const struct buffer *content,
                       struct buffer *copy, cop_message *error);

#endif
