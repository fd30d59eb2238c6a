/* Puts instructions between those of a linked code object. */
#ifndef INSPECT_INSERT_H
#define INSPECT_INSERT_H

#include "inspect/routines.h"
#include "object/growth.h"

/* Appends to `insertions`, of struct growth. `offset` counts bytes from the routine's entry. The
 * words must last as long as the list. */
void insertion_add(struct buffer *insertions, const struct routine *routine, size_t offset,
                   enum growth_rank rank, const void *words, size_t size);

/* Replaces `copy` with the object that has them all. `insertions` may gain some NOPs. */
bool insertions_apply(const struct code_object *object, struct buffer *insertions,
                      struct buffer *copy, struct messages *warnings, cop_message *error);

#endif
