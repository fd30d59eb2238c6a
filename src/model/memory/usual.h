/* The usual global accesses: whole words in every lane, loaded from the input or stored to the
 * workgroup's own output. Each returns false, for an access that is not of that kind. */
#ifndef MODEL_MEMORY_USUAL_H
#define MODEL_MEMORY_USUAL_H

#include "model/registers.h"

/* Lane i has `words` words, from 1 to 4, at start + offsets[i]. */
struct strands {
    uint64_t start;
    const uint32_t *offsets;
    size_t lanes;
    unsigned words;
};

bool load_usually(const struct model *model, const struct strands *strands,
                  uint32_t *const into[4]);

/* A store to bytes that were stored before makes the launch need care. */
bool store_usually(struct model *model, const struct strands *strands, const struct view data[4]);

#endif
