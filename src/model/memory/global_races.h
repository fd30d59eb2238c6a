/* Races on global memory. Nothing orders two workgroups, and only the workgroup's barrier orders
 * its waves. For each byte that the body touches, the model notes which workgroups use it, and
 * which waves in each phase between barriers. As with LDS, a race may show only after its loser has
 * read, so the launch runs again until nothing more is learned. */
#ifndef MODEL_MEMORY_GLOBAL_RACES_H
#define MODEL_MEMORY_GLOBAL_RACES_H

#include "model/memory/update.h"

/* Returns NULL without memory. */
struct global_races *global_races_new(void);
void global_races_free(struct global_races *races);

/* Sets `*again` if the pass learned something. Fails if it lost count. */
bool global_races_end_pass(struct model *model, bool *again);

/* Notes a read, and says whether another wave may or may not have written the byte by then. */
bool global_races_read(struct model *model, uint32_t place);

struct noted_write {
    bool is_racy;         /* the byte's final value depends on the order of the waves */
    bool is_groups_first; /* the workgroup has not written it before */
};

/* Notes an update of one of its bytes. `old` is what all of them held. */
struct noted_write global_races_write(struct model *model, const struct update *update,
                                      unsigned byte, uint64_t old);

#endif
