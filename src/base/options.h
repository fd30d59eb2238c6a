/* Option structs that start with their size, so that they can grow. */
#ifndef BASE_OPTIONS_H
#define BASE_OPTIONS_H

#include "base/message.h"

/* Copies a caller's struct, which may be NULL, into one of `size` bytes. Fields that an older
 * caller lacks become zero; a newer caller's further fields must be zero. */
bool options_copy(void *to, size_t size, const void *from, cop_message *error);

#endif
