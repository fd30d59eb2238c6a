/* What an access is predicted to cost, and which of its lanes collide. */
#ifndef BANKS_PREDICT_H
#define BANKS_PREDICT_H

#include "banks/access.h"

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
    struct phase phases[4 * MAX_LANES];
};

/* A table for wave32 serves each half of a wave64. Phases with no active lane are left out. */
void predict(const struct lds_access *access, const struct phase_table *table,
             struct prediction *prediction);

/* What one bank serves in a phase: for each cycle, the lanes that share a word. */
struct bank_queue {
    unsigned length;
    uint64_t lanes[MAX_LANES];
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
