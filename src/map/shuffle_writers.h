/* The instructions that can move data between lanes. Each writer appends a body that gives the map,
 * from the register numbered `from` to v10, or returns false and appends nothing. */
#ifndef MAP_SHUFFLE_WRITERS_H
#define MAP_SHUFFLE_WRITERS_H

#include "map/shuffle.h"

typedef bool shuffle_writer(const struct shuffle *shuffle, unsigned from, struct buffer *body);

shuffle_writer write_move, write_dpp, write_dpp_pair, write_dpp8;
shuffle_writer write_permlane16, write_permlane_group, write_permlane_variable, write_permlane_swap;
shuffle_writer write_readlane;
shuffle_writer write_swizzle, write_bpermute, write_through_lds;

/* Whether the map lets `lane` read `source`. */
static inline bool shuffle_allows(const struct shuffle *shuffle, unsigned lane, unsigned source) {
    return shuffle->sources[lane] == NO_VALUE || shuffle->sources[lane] == (int32_t)source;
}

/* Whether each lane's source differs from it by `flips`, apart from the lowest `bits`. */
bool shuffle_stays_within(const struct shuffle *shuffle, unsigned bits, unsigned flips);

/* Finds the one pattern that every group of 2^bits lanes follows, in the low `bits` of its sources.
 * It has `bits` bits for each lane, lowest first. */
bool shuffle_find_pattern(const struct shuffle *shuffle, unsigned bits, uint64_t *pattern);

/* Appends instructions that put the low `bits` of each lane's source in those of v3. */
void write_sources(const struct shuffle *shuffle, unsigned bits, struct buffer *body);

#endif
