/* What cop inspect prints, in each format. A library can have a hundred thousand kernels, so both
 * print a member at a time. */
#ifndef CLI_INSPECT_OUTPUT_H
#define CLI_INSPECT_OUTPUT_H

#include "inspect/code_map.h"
#include "inspect/file.h"

struct listing {
    const char *path;
    const struct container *container;
    const char *kernel; /* the only one to show, or NULL */
    bool disassemble;
    bool brief;
    unsigned width;

    struct buffer out;
    struct buffer sleds; /* of the kernel being written */
    struct buffer item;  /* scratch */

    /* Of what has been written so far. */
    size_t members;
    size_t kernels;
    size_t faults;
    size_t unreadable;
};

/* One member. Without an object, it has either a problem or a description. */
struct listed_member {
    size_t index;
    const cop_object *object;
    const cop_message *problem;
    const char *description;
};

struct listing_format {
    void (*begin)(struct listing *listing);
    void (*member)(struct listing *listing, const struct listed_member *member);
    void (*end)(struct listing *listing, const struct findings *of_file);
};

extern const struct listing_format inspect_table, inspect_json;

static inline bool listing_shows(const struct listing *listing, const cop_object *object,
                                 size_t kernel) {
    return kernel == COP_NONE || !listing->kernel ||
           strcmp(listing->kernel, cop_object_kernel(object, kernel)) == 0;
}

/* Some of an object's findings. */
struct finding_range {
    const struct findings *findings;
    size_t first;
    size_t end;
};

/* Moves on to the findings that follow, as far as they are about this kernel. */
static inline void finding_range_next(struct finding_range *range, size_t kernel) {
    range->first = range->end;
    while (range->end < findings_count(range->findings) &&
           findings_at(range->findings, range->end)->kernel == kernel)
        range->end++;
}

static inline const char *feature_state_name(enum feature_state state) {
    static const char *const names[] = {"unsupported", "any", "off", "on"};
    return names[state];
}

/* Appends a value of the metadata as JSON. */
void json_add_msgpack(struct buffer *out, const char *key, const msgpack_object *value);

#endif
