/* Makes room within a linked code object, and keeps its ELF structure true. What the code itself
 * says of places is for the caller to correct. */
#ifndef OBJECT_GROWTH_H
#define OBJECT_GROWTH_H

#include "object/code_object.h"

/* Where several changes have one place, they come in this order. */
enum growth_rank {
    GROWTH_AFTER,   /* belongs to what ends there: a branch to the place passes over it */
    GROWTH_PADDING, /* keeps what starts there aligned */
    GROWTH_BEFORE,  /* belongs to what starts there: a branch to the place comes to it */
};

struct growth {
    size_t at; /* in the file */
    uint64_t address;
    enum growth_rank rank;
    uint32_t removed;  /* bytes before the place */
    uint32_t added;    /* bytes */
    const void *words; /* that are added; NULL for NOPs */
    int64_t shift;     /* of what follows, by this change and all before it; see growths_settle */
};

/* Sorts a list of struct growth, of which equal ones keep their order, and sums up the shifts. */
bool growths_settle(struct buffer *growths);

/* Where an address or an offset ends up, counting the changes at that very place up to a rank. So
 * GROWTH_AFTER gives a thing's end, GROWTH_PADDING a label, and GROWTH_BEFORE an instruction. */
uint64_t grown_address(const struct buffer *growths, uint64_t address, enum growth_rank rank);
size_t grown_offset(const struct buffer *growths, size_t at, enum growth_rank rank);

/* The shifts after each changed routine must be multiples of this. */
uint64_t growth_unit(const struct code_object *object);

/* Replaces `copy` with the grown object: its headers, symbols, relocations, dynamic table and
 * descriptors. Debug sections become empty, which `*drops_debug` tells. */
bool object_grow(const struct code_object *object, const struct buffer *growths,
                 struct buffer *copy, bool *drops_debug, cop_message *error);

#endif
