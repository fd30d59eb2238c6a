/* The compressed form of an offload bundle, as Clang's ClangOffloadBundler.rst describes it. */
#ifndef OBJECT_COMPRESSION_H
#define OBJECT_COMPRESSION_H

#include "base/message.h"

#define COMPRESSED_MAGIC "CCOB"

enum method { METHOD_ZLIB, METHOD_ZSTD };
extern const char *const method_names[2];

struct compression {
    uint16_t version; /* 1 to 3; 0 for a plain bundle */
    uint16_t method;  /* enum method */
};

/* Replaces `plain` with the content of the compressed bundle that `size` bytes start with, and
 * tells how many of them it takes. */
bool compression_unpack(const uint8_t *bytes, size_t size, struct compression *form, size_t *taken,
                        struct buffer *plain, cop_message *error);

/* Replaces `packed` with a compressed bundle. It tries harder if that is longer than `room`. */
bool compression_pack(struct compression form, const struct buffer *plain, size_t room,
                      struct buffer *packed, cop_message *error);

#endif
