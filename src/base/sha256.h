/* SHA-256 (FIPS 180-4), by which hw-oracle's reports name their further input. */
#ifndef BASE_SHA256_H
#define BASE_SHA256_H

#include "base/util.h"

struct sha256_text {
    char text[65]; /* in lower-case hex */
};

struct sha256_text sha256_text(const void *bytes, size_t size);

#endif
