/* What LDS and global memory have in common: the lanes of one access, and how they load, store
 * and collide. An address is one in LDS, or a place of memory/map.h. */
#ifndef MODEL_MEMORY_ACCESS_H
#define MODEL_MEMORY_ACCESS_H

#include "model/memory/update.h"
#include "model/registers.h"

/* Reads and writes up to eight bytes, with races between waves in mind. `reads` is false when the
 * value goes to no register, as in an atomic without return. */
struct space {
    struct scalar (*read)(struct model *model, uint32_t address, uint32_t size, bool reads);
    void (*write)(struct model *model, const struct update *update, struct scalar value);
    bool is_lds;
};

/* The active lanes of one access, sorted by what their addresses do. Only LDS has any lanes that
 * are not inside. */
struct access {
    const struct space *space;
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

/* Those of `lanes` that have this address. */
static inline lane_mask lanes_sharing(const struct access *access, lane_mask lanes,
                                      uint32_t address) {
    lane_mask sharing = 0;
    FOR_EACH_LANE (lane, lanes)
        sharing |= (lane_mask)(access->addresses[lane] == address) << lane;
    return sharing;
}

/* Extends the sign, and moves the value to the half that it is for. Returns the bytes written. */
uint32_t widen_load(struct model *model, const struct meaning *meaning, struct vector *loaded);

/* Widens or transposes the words that a load has fetched, writes them, and starts its flight.
 * Their causes may be stale only if it is a plain load of whole words, and `has_causes` false. */
void finish_load(struct model *model, const struct prepared_insn *prepared, struct vector loaded[4],
                 bool has_causes, enum queue queue);

/* One address of a store, with its data. */
struct store {
    struct access access;
    struct view data[4];
    struct vector scratch[4];
    unsigned shift; /* of the data in its register */
};

void store_read_data(struct model *model, const struct prepared_insn *prepared, enum slot slot,
                     struct store *store);

/* Stores the inside lanes of one or two addresses. Bytes in which they differ become undefined. */
void store_lanes(struct model *model, const struct store *stores, unsigned count);

/* One address of an atomic: each lane's update, and what it returns. */
struct atomic {
    struct access access;
    struct update updates[MAX_LANES];
    struct scalar returned[MAX_LANES];
    struct exec exec;
    bool returns;
};

/* Gives each lane's update its operands, from up to two registers each. */
void atomic_read_data(struct model *model, struct operand first, struct operand second,
                      struct atomic *atomic);

/* Performs the updates of the inside lanes. What depends on their order becomes undefined. */
void atomic_perform(struct model *model, const struct meaning *meaning, struct atomic *atomic);

void atomic_write_returned(struct model *model, unsigned first_register, enum queue queue,
                           const struct atomic *atomic);

#endif
