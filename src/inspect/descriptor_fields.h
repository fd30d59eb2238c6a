/* A descriptor, decoded into named numbers. */
#ifndef INSPECT_DESCRIPTOR_FIELDS_H
#define INSPECT_DESCRIPTOR_FIELDS_H

#include "object/descriptor.h"

/* Fields of one group come together, in this order. */
enum field_group {
    GROUP_SIZES,
    GROUP_REGISTERS,
    GROUP_MODES,
    GROUP_SETUP,
    GROUP_ENABLES,
    GROUP_WORDS,
    GROUP_COUNT
};

struct descriptor_field {
    const char *name;
    enum field_group group;
    uint32_t value;
    const char *meaning; /* of a mode's value, or NULL */
};

enum { MOST_DESCRIPTOR_FIELDS = 64 };

/* Lists the fields that the target has, and returns their number. */
size_t descriptor_fields(const struct target *target, const struct descriptor *descriptor,
                         struct descriptor_field fields[MOST_DESCRIPTOR_FIELDS]);

#endif
