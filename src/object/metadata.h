/* The msgpack metadata in a code object's notes. */
#ifndef OBJECT_METADATA_H
#define OBJECT_METADATA_H

#include "object/code_object.h"

extern const char *const meta_key_names[META_KEY_COUNT];

/* Fills in the object's notes, and starts its kernels from their entries. */
bool metadata_read(struct code_object *object, cop_message *error);

/* A map's value for a key; NULL if it has none, or is not a map, or is NULL. */
const msgpack_object *metadata_get(const msgpack_object *map, const char *key);

/* A map's string for a key; empty if it has none. */
struct text metadata_string(const msgpack_object *map, const char *key);

/* Whether the field, as wide as it is now, can hold the value. */
bool meta_field_holds(struct meta_field field, uint32_t value);

/* Stores a value that the field can hold, without changing its width. */
void meta_field_store(uint8_t *bytes, struct meta_field field, uint32_t value);

#endif
