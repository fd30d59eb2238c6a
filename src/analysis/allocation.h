/* What a kernel is given when it starts, by its descriptor and its metadata. */
#ifndef ANALYSIS_ALLOCATION_H
#define ANALYSIS_ALLOCATION_H

#include "object/code_object.h"

struct allocation {
    const struct code_object *object;
    uint64_t address;           /* of the entry */
    struct registers registers; /* on gfx9, the SGPRs include those that have names */
    bool has_lds;               /* or may get some at its launch */
    bool has_scratch;
    bool has_scratch_buffer; /* a descriptor of scratch, in s[0:3] */
};

/* The kernel must have a descriptor. */
struct allocation allocation_of_kernel(const struct code_object *object,
                                       const struct kernel *kernel);

#endif
