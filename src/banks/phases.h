/* How LDS serves a wave: in phases of lanes, each of which takes one word a bank in a cycle. */
#ifndef BANKS_PHASES_H
#define BANKS_PHASES_H

#include "isa/insn.h"

enum { MOST_BANKS = 128, BANK_BYTES = 4 };

struct phase_table {
    struct isa isa;
    const struct opcode *op;
    unsigned banks;
    unsigned phase_count;
    uint64_t phases[MAX_LANES]; /* of lanes, a bit each */
    char source[160];           /* who measured it */
};

/* The table that a prediction rests on. */
struct basis {
    struct phase_table table; /* as it was measured */
    bool extrapolated;
};

static inline bool basis_equal(const struct basis *a, const struct basis *b) {
    return a->extrapolated == b->extrapolated && a->table.op == b->table.op &&
           a->table.isa.target == b->table.isa.target && a->table.isa.wave == b->table.isa.wave;
}

/* Appends a text such as "gfx942 ds_read_b128, wave64". */
void banks_put_basis(const struct basis *basis, struct buffer *text);

/* Tables to choose from. All zeros stands for the published ones. */
struct phase_tables {
    const struct phase_table *items;
    size_t count;
};

extern const size_t published_count;
void published_table(size_t index, struct phase_table *table);

/* Picks the nearest of `count` tables, or of the published ones if `tables` is NULL. */
bool basis_choose(struct basis *basis, struct isa isa, const struct opcode *op,
                  const struct phase_table *tables, size_t count, cop_message *error);

/* Finds a DS instruction by the name that any generation gives it; NULL if there is none. */
const struct opcode *ds_opcode_named(const struct target *target, struct text name);

/* Whether it is a load, a store or an atomic at each lane's LDS address. */
bool opcode_uses_banks(const struct opcode *op);

struct lane_range {
    unsigned first, last;
};

/* Takes the lowest run of lanes off a set that is not empty. */
struct lane_range lanes_take_range(uint64_t *lanes);

/* Appends lanes as in "0-3, 20-23". */
void put_ranges(struct buffer *text, uint64_t lanes);

#endif
