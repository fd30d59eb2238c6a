/* Names for parts of registers, short enough for the cell of a chart. */
#ifndef CLI_SLOT_NAME_H
#define CLI_SLOT_NAME_H

#include "map/map.h"

/* Names the bits of a slot: "v1", "v1.h", "v1.b2", "v1.n7", "v[2:3]" or "v[0:1][35:30]". */
struct slot_name {
    char text[32];
};
struct slot_name slot_name(unsigned bit, unsigned width);

#endif
