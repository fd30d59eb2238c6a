/* LDS, and where the lanes of a DS instruction land in it. */
#ifndef MODEL_LDS_H
#define MODEL_LDS_H

#include "model/races.h"
#include "model/registers.h"

/* An access that straddles the end of LDS leaves its tail in the spare bytes. */
enum { LDS_CAPACITY = 327680, LDS_SPARE = 24 };

/* The active lanes of one access, sorted by what their addresses do. */
struct access {
    uint32_t addresses[MAX_LANES];
    uint32_t size;
    uint32_t alignment; /* that the hardware needs; 1 for most loads and stores */
    lane_mask inside;   /* aligned, and within the allocation */
    lane_mask cut;      /* the inside lanes whose last bytes are not */
    lane_mask beyond;   /* reads give 0, and writes vanish */
    lane_mask unknown;  /* with a cause below: misaligned, at the edge, or undefined */
    lane_mask misaligned;
    lane_mask anywhere; /* the unknown lanes whose address is undefined */
    uint8_t causes[MAX_LANES];
    bool rising; /* each lane's bytes lie above the last one's, so that none collide */
};

/* Makes all of LDS unwritten, without touching it. */
void lds_reset(struct lds *lds, const struct target *target, uint32_t size);

/* Sorts the lanes for the addresses `base` + `offset`. `part` says which of an instruction's two
 * addresses this is. */
void lds_resolve(struct model *model, const struct insn *insn, struct view base, uint32_t offset,
                 unsigned part, struct access *access);

/* The base addresses of an instruction: a register, or M0 and the lane's index. */
struct view lds_base(struct model *model, const struct insn *insn, struct vector *scratch);

/* Read and write up to eight bytes at an address inside LDS, with races in mind. `reads` is false
 * when the value goes to no register, as in an atomic without return. */
struct scalar lds_read(struct model *model, uint32_t address, uint32_t size, bool reads);
void lds_write(struct model *model, const struct update *update, struct scalar value);

/* Makes undefined whatever the unknown lanes of a write might have changed. */
void lds_spoil(struct model *model, const struct access *access);

/* The end of what is surely allocated. No hardware allocates part of a word. */
static inline uint32_t lds_end(const struct lds *lds) {
    return round_up(lds->size, 4);
}

/* The lanes that share their address with this one, itself included. */
lane_mask lanes_sharing(const struct access *access, lane_mask lanes, uint32_t address);

#endif
