/* From a wanted lane map to the instructions that give it. */
#ifndef MAP_SHUFFLE_H
#define MAP_SHUFFLE_H

#include "isa/insn.h"
#include "map/formula.h"

struct shuffle {
    struct isa isa;
    int32_t sources[64]; /* the lane that each lane reads; NO_VALUE where any will do */
};

/* Reads a list of lanes, or an expression in `lane`. The shuffle's `isa` must be set. */
bool shuffle_parse(struct shuffle *shuffle, const char *text, cop_message *error);

enum shuffle_method {
    BY_MOVE,
    BY_DPP,
    BY_DPP8,
    BY_PERMLANE,
    BY_READLANE,
    BY_SWIZZLE, /* from here on, the data moves by DS instructions alone */
    BY_BPERMUTE,
    THROUGH_LDS,
    SHUFFLE_METHODS
};

extern const char *const shuffle_method_names[SHUFFLE_METHODS + 1]; /* ends with NULL */

struct shuffle_way {
    enum shuffle_method method;
    unsigned cost;
    struct buffer body; /* of a probe that moves v4 to v10 as wanted, in every wave */
};

struct shuffle_ways {
    struct shuffle_way items[SHUFFLE_METHODS];
    unsigned count;
};

/* Finds the cheapest body of each method that the target has, and sorts them by cost. There is
 * always one. The caller frees the ways, after a failure too. */
bool shuffle_find_ways(const struct shuffle *shuffle, struct shuffle_ways *ways,
                       cop_message *error);

/* Runs each way on the model, and drops those that do not give the map there, or get a warning. */
bool shuffle_check_ways(const struct shuffle *shuffle, struct shuffle_ways *ways,
                        cop_message *error);

void shuffle_free_ways(struct shuffle_ways *ways);

/* The offset with which ds_swizzle_b32 gives the map, or NO_VALUE. One that has a macro is
 * preferred. */
int32_t shuffle_swizzle_offset(const struct shuffle *shuffle);

#endif
