/* Races on global memory. Nothing orders two workgroups, and only the workgroup's barrier orders
 * its waves. For each byte that the body touches, one tally notes the workgroups that use it, and
 * one for each phase between barriers the waves. As with LDS, a race may show only after its loser
 * has read, so the launch runs again until nothing more is learned. */
#ifndef MODEL_MEMORY_TALLIES_H
#define MODEL_MEMORY_TALLIES_H

#include "model/memory/update.h"

/* Returns NULL without memory. */
struct tallies *tallies_new(void);
void tallies_free(struct tallies *tallies);

/* Sets `*again` if the pass learned something. Fails if it lost count. */
bool tallies_end_pass(struct model *model, bool *again);

/* Notes a read, and says whether another wave may or may not have written the byte by then. */
bool tallies_read(struct model *model, uint32_t place);

struct tallied {
    bool is_racy;         /* the byte's final value depends on the order of the waves */
    bool is_groups_first; /* the workgroup has not written it before */
};

/* Notes an update of one of its bytes. `old` is what all of them held. */
struct tallied tallies_write(struct model *model, const struct update *update, unsigned byte,
                             uint64_t old);

#endif
