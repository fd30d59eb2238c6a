/* LDS, and where the lanes of a DS instruction land in it. */
#ifndef MODEL_LDS_H
#define MODEL_LDS_H

#include "model/lds/ds.h"
#include "model/lds/races.h"
#include "model/memory/access.h"

/* An access that straddles the end of LDS leaves its tail in the spare bytes. */
enum { LDS_CAPACITY = 327680, LDS_SPARE = 24 };

extern const struct space lds_space;

/* Makes all of LDS unwritten, without touching it. */
void lds_reset(struct lds *lds, const struct target *target, uint32_t size);

enum { NO_FOOTPRINT = 2 }; /* a `part` that races.c does not follow */

/* Sorts the lanes for the addresses `base` + `offset`. `part` says which of an instruction's two
 * addresses this is. */
void lds_resolve(struct model *model, const struct prepared_insn *prepared, struct view base,
                 uint32_t offset, unsigned part, struct access *access);

/* The base addresses of an instruction: a register, or M0 and the lane's index. */
struct view lds_base(struct model *model, const struct prepared_insn *prepared,
                     struct vector *scratch);

/* Makes undefined whatever the unknown lanes of a write might have changed. */
void lds_spoil(struct model *model, const struct access *access);

/* The end of what is surely allocated. No hardware allocates part of a word. */
static inline uint32_t lds_end(const struct lds *lds) {
    return round_up(lds->size, 4);
}

#endif
