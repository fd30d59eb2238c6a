/* MD5 (RFC 1321), by which a compressed bundle names its content. Not for secrets. */
#ifndef OBJECT_MD5_H
#define OBJECT_MD5_H

#include "base/util.h"

/* The digest's first eight bytes, as a little-endian number. */
uint64_t md5_prefix(const void *bytes, size_t size);

#endif
