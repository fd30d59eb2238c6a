/* The fast path of global accesses: whole words in every lane, loaded from the input or stored to
 * the workgroup's own output. Each returns false for any other access. */
#ifndef MODEL_MEMORY_FAST_PATH_H
#define MODEL_MEMORY_FAST_PATH_H

#include "model/registers.h"

/* Lane i has `words` words, from 1 to 4, at start + offsets[i]. */
struct word_access {
    uint64_t start;
    const uint32_t *offsets;
    size_t lanes;
    unsigned words;
};

bool try_fast_load(const struct model *model, const struct word_access *access,
                   uint32_t *const into[4]);

/* A store to bytes that were stored before makes the launch restart, to follow races. */
bool try_fast_store(struct model *model, const struct word_access *access,
                    const struct view data[4]);

#endif
