/* What accesses cost as they are, and when that prediction is in doubt. */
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

/* Adds a warning if an address is misaligned, and one if the access reaches beyond LDS. */
void access_find_doubts(const struct lds_access *access, struct messages *warnings);

/* Refuses an access that no layout can change. */
bool access_check_movable(const struct lds_access *access, cop_message *error);

#endif
