#include "base/options.h"

bool options_copy(void *to, size_t size, const void *from, cop_message *error) {
    size_t given = 0;
    memset(to, 0, size);
    if (!from)
        return true;
    memcpy(&given, from, sizeof given);
    if (given < sizeof given)
        return refuse(error, "the options do not state their size\nset .size to their sizeof");
    for (size_t i = size; i < given; i++)
        if (((const uint8_t *)from)[i])
            return refuse(error, "the options set a field that libcop %s lacks\nuse a newer libcop",
                          cop_version());
    memcpy(to, from, MIN(given, size));
    return true;
}
