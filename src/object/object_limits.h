/* The most that cop takes of other people's files. docs/limits.md states these for users. */
#ifndef OBJECT_OBJECT_LIMITS_H
#define OBJECT_OBJECT_LIMITS_H

#include "base/input_limits.h"

#define LIMIT_UNPACKED_BUNDLE (1024 * MIB)          /* one compressed bundle, decompressed */
#define LIMIT_UNPACKED_FILE (UINT64_C(16384) * MIB) /* all those of one file */
#define LIMIT_PIPED_FILE (2048 * MIB)               /* a file that cannot be mapped */

enum {
    LIMIT_MEMBERS = 1 << 20,
    LIMIT_MEMBER_ID = 4096, /* bytes */
};

#endif
