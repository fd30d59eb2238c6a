/* The msgpack metadata in a code object's notes. */
#ifndef OBJECT_METADATA_H
#define OBJECT_METADATA_H

#include "object/code_object.h"

extern const char *const meta_key_names[META_KEY_COUNT];

/* Fills in the object's notes, and starts its kernels from their entries. */
bool metadata_read(struct code_object *object, cop_message *error);

/* Tells whether the note sections hold other metadata than the object's. False without memory. */
bool metadata_sections_differ(const struct code_object *object, bool *differ);

/* A map's value for a key; NULL if it has none, or is not a map, or is NULL. */
const msgpack_object *metadata_get(const msgpack_object *map, const char *key);

/* A map's string for a key; empty if it has none. */
struct text metadata_string(const msgpack_object *map, const char *key);

/* A map's integer for a key; 0 if it has none. */
uint64_t metadata_number(const msgpack_object *map, const char *key);

/* An array's length; 0 if it is not an array, or is NULL. */
static inline uint32_t metadata_length(const msgpack_object *list) {
    return list && list->type == MSGPACK_OBJECT_ARRAY ? list->via.array.size : 0;
}

/* The bytes that open a kernel's entry, with its number of keys as the value. The size is 0 if they
 * cannot be found. */
struct meta_field metadata_entry_header(const struct code_object *object,
                                        const struct kernel *kernel);

/* Whether the field, as wide as it is now, can hold the value. */
bool meta_field_holds(struct meta_field field, uint32_t value);

/* Stores a value that the field can hold, without changing its width. */
void meta_field_store(uint8_t *bytes, struct meta_field field, uint32_t value);

/* A packer that appends to `out`. */
msgpack_packer metadata_packer(struct buffer *out);

#endif
