/* What a kernel is given when it starts, by its descriptor and its metadata. */
#ifndef ANALYSIS_ALLOCATION_H
#define ANALYSIS_ALLOCATION_H

#include "object/code_object.h"

#define ANY_SIZE UINT32_MAX

struct allocation {
    const struct code_object *object;
    const struct kernel *kernel;
    struct descriptor descriptor;
    struct registers registers; /* on gfx9, the SGPRs include those that have names */
    uint32_t lds;               /* in bytes; ANY_SIZE if a launch may add to it */
    uint32_t scratch;           /* likewise, for each lane */
    bool has_scratch_buffer;    /* a descriptor of scratch, in s[0:3] */
};

/* The kernel must have a descriptor. */
struct allocation allocation_of_kernel(const struct code_object *object,
                                       const struct kernel *kernel);

#endif
