/* msgpack-c allocates for a list's stated length before it reads the list: up to 192 GiB for five
 * damaged bytes. */
#ifndef OBJECT_MSGPACK_COUNTS_H
#define OBJECT_MSGPACK_COUNTS_H

#include "base/util.h"

/* Whether the bytes start with a whole value: one that has all the items that it counts. */
bool msgpack_counts_hold(const uint8_t *bytes, size_t size);

#endif
