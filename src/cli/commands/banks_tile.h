/* cop banks --access: several accesses to one tile. */
#ifndef CLI_BANKS_TILE_H
#define CLI_BANKS_TILE_H

#include "banks/access.h"
#include "cli/options/command.h"

enum exit_status banks_examine_tile(const struct arguments *arguments, struct isa isa);

#endif
