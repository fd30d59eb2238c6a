/* From a wanted lane map to the instructions that give it. */
#ifndef MAP_SHUFFLE_H
#define MAP_SHUFFLE_H

#include "isa/insn.h"
#include "map/formula.h"

struct shuffle {
    struct isa isa;
    int32_t sources[64]; /* the lane that each lane reads; NO_VALUE where any will do */
};

enum shuffle_method { BY_SWIZZLE, BY_BPERMUTE, THROUGH_LDS };

struct shuffle_plan {
    enum shuffle_method method;
    uint16_t offset; /* for BY_SWIZZLE */
};

/* Reads a list of lanes, or an expression in `lane`. The shuffle's `isa` must be set. */
bool shuffle_parse(struct shuffle *shuffle, const char *text, cop_message *error);

/* Picks the cheapest method that the target allows. */
struct shuffle_plan shuffle_plan(const struct shuffle *shuffle);

/* Appends a probe's body that moves v4 to v10 as wanted, in every wave. */
void shuffle_write(const struct shuffle *shuffle, struct shuffle_plan plan, struct buffer *body);

#endif
