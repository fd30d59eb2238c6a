/* What the accesses of a tile cost as they are. */
#ifndef BANKS_COST_H
#define BANKS_COST_H

#include "banks/suggest.h"

struct tile_cost {
    unsigned cycles; /* summed over the accesses */
    unsigned ways;   /* of the worst one */
};
struct tile_cost tile_cost(const struct tile *tile);

/* Names each table that the tile's accesses use, once. */
void tile_put_bases(const struct tile *tile, struct buffer *text);

#endif
