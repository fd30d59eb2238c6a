/* Corrects what code says of places, when an object grows: the distances of branches, the lengths
 * of clauses, and the addresses that it works out from its PC. */
#ifndef INSPECT_REFERENCES_H
#define INSPECT_REFERENCES_H

#include "inspect/routines.h"
#include "object/growth.h"

/* Reads a routine of the old object, and corrects it in `copy`, the grown one. Refuses a reference
 * that it cannot follow or cannot keep. `nops`, of struct growth, gets a NOP for each branch that
 * now has the distance that gfx101x mishandles. An unnamed routine is what lies between others. */
bool references_correct(const struct routine *routine, const struct buffer *growths, uint8_t *copy,
                        struct buffer *nops, cop_message *error);

#endif
