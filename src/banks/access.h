/* One wave's access to LDS, and what it is predicted to cost. */
#ifndef BANKS_ACCESS_H
#define BANKS_ACCESS_H

#include "banks/phases.h"

struct lds_access {
    struct isa isa;
    struct insn insn;
    uint64_t active;                /* lanes, a bit each */
    uint32_t addresses[MOST_LANES]; /* before the instruction's offsets */
};

/* Reads a mnemonic, perhaps with offsets, or a whole instruction. The access's `isa` must be set.
 */
bool access_parse_insn(struct lds_access *access, const char *text, cop_message *error);

static inline unsigned access_parts(const struct lds_access *access) {
    return opcode_has_two_addresses(access->insn.op) ? 2 : 1;
}

static inline uint32_t access_alignment(const struct opcode *op) {
    return opcode_access_size(op) == 12 ? 16 : opcode_access_size(op);
}

/* The least distance at which lanes have aligned words of their own. */
static inline uint32_t access_pitch(const struct opcode *op) {
    return MAX(access_alignment(op), BANK_BYTES);
}

static inline bool access_has_lane(const struct lds_access *access, unsigned lane) {
    return access->active >> lane & 1;
}

/* The first byte past all that the access touches. */
uint64_t access_reach(const struct lds_access *access);

/* The first lane whose address is not aligned, or -1. */
int access_misaligned_lane(const struct lds_access *access);

/* A phase of the access. Each address of a two-address instruction has phases of its own. */
struct phase {
    uint64_t lanes; /* the active ones */
    unsigned part;  /* which address */
    unsigned ways;  /* the most words that one bank must serve */
};

struct prediction {
    unsigned banks;
    unsigned cycles; /* summed over the phases */
    unsigned ways;   /* of the worst phase */
    unsigned phase_count;
    struct phase phases[4 * MOST_LANES];
};

/* A table for wave32 serves each half of a wave64. Phases with no active lane are left out. */
void predict(const struct lds_access *access, const struct phase_table *table,
             struct prediction *prediction);

/* What one bank serves in a phase: for each cycle, the lanes that share a word. */
struct bank_queue {
    unsigned length;
    uint64_t lanes[MOST_LANES];
};
void bank_queue(const struct lds_access *access, const struct phase *phase, unsigned banks,
                unsigned bank, struct bank_queue *queue);

/* Neighbouring banks on which the same lanes collide. */
struct conflict {
    unsigned first_bank, last_bank;
    unsigned ways;
    uint64_t lanes;
};

/* Steps to a phase's next conflict; start with all zeros. False after the last. */
bool next_conflict(const struct lds_access *access, const struct phase *phase, unsigned banks,
                   struct conflict *conflict);

#endif
