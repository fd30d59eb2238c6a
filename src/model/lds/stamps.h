/* Which accesses to a byte of LDS are ordered by named barriers, at which only some waves meet. */
#ifndef MODEL_STAMPS_H
#define MODEL_STAMPS_H

#include "model/machine.h"

typedef uint32_t wave_mask;

enum access_kind { ACCESS_READ, ACCESS_WRITE, ACCESS_KINDS };

/* For each byte, kind of access and wave, the number of the DS instruction that made the last. */
static inline size_t stamps_index(const struct model *model, uint32_t address,
                                  enum access_kind kind) {
    return ((size_t)address * ACCESS_KINDS + kind) * model->wave_count;
}

static inline void stamps_set(const struct model *model, uint32_t *stamps, uint32_t address,
                              enum access_kind kind) {
    stamps[stamps_index(model, address, kind) + model->wave->index] =
        model->wave->flights[QUEUE_DS].next;
}

/* Whether the last such access by any other of these waves may be unfinished for the current one.
 */
static inline bool stamps_clash(const struct model *model, const uint32_t *stamps, uint32_t address,
                                enum access_kind kind, wave_mask waves) {
    const uint32_t *const last = stamps + stamps_index(model, address, kind);
    FOR_EACH_LANE (other, waves & ~(UINT32_C(1) << model->wave->index))
        if (last[other] >= model->wave->clock.accesses[other])
            return true;
    return false;
}

#endif
