/* The kernels and the device functions of a code object. */
#ifndef INSPECT_ROUTINES_H
#define INSPECT_ROUTINES_H

#include "inspect/code_map.h"

struct routine {
    const struct code_object *object;
    const struct kernel *kernel; /* NULL for a function */
    struct text name;
    struct code code; /* a function has the wave size of the object's first kernel */
    uint64_t address;
    size_t member; /* of its file */
    size_t index;  /* among the object's routines */
};

/* Replaces `routines`, of struct routine, with those that have code, in the order of their places.
 * False without memory. */
bool routines_list(const struct code_object *object, size_t member, struct buffer *routines);

#endif
