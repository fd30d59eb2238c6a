/* The LDS accesses of a kernel or function, with each lane's address worked out from its code. */
#ifndef BANKS_KERNEL_H
#define BANKS_KERNEL_H

#include "analysis/lanes/values.h"
#include "banks/suggest.h"
#include "inspect/routines.h"

enum verdict {
    VERDICT_PREDICTED,
    VERDICT_UNREACHED,  /* no lane of the workgroup comes to it */
    VERDICT_OBSTRUCTED, /* the address is not known */
    VERDICT_VARIES,     /* the cost depends on a uniform quantity */
    VERDICT_NO_TABLE,
    VERDICT_UNFINISHED, /* the analysis met its limit */
    VERDICT_IN_SUBROUTINE,
    VERDICT_AFTER_JUMP, /* only a jump to an unknown address could lead to it */
};

struct kernel_access {
    uint32_t offset; /* in bytes from the entry */
    enum verdict verdict;
    struct tile_access worst; /* the wave that takes the most cycles, with uniform unknowns as 0 */
    uint32_t wave;
    unsigned cycles;
    unsigned ways;
    unsigned fewest_ways, most_ways; /* of all trials */
    uint32_t lowest, highest;        /* the bytes that all waves touch */
    uint8_t uniforms;                /* of enum uniform: what the address rests on */
    bool is_reshaped;                /* those do more than move all lanes alike */
    bool assumes_lanes;              /* EXEC is not certain, so every lane that may run counts */
    enum obstacle obstacle;
    uint32_t obstacle_step;
};

/* All zeros is a new one. It keeps its memory from one routine to the next. */
struct kernel_banks {
    struct graph graph;
    uint32_t group[3];
    bool group_is_guessed;
    struct buffer accesses; /* of struct kernel_access, the worst first and the unknown last */
    struct buffer spare;
};

/* `group` is the workgroup's size. All zeros stands for the one that the kernel requires, or else
 * one row of as many lanes as it allows, up to 256. */
bool kernel_banks_find(struct kernel_banks *banks, const struct routine *routine,
                       const uint32_t group[3], struct phase_tables from, cop_message *error);
void kernel_banks_free(struct kernel_banks *banks);

static inline size_t kernel_banks_count(const struct kernel_banks *banks) {
    return banks->accesses.size / sizeof(struct kernel_access);
}

static inline const struct kernel_access *kernel_banks_at(const struct kernel_banks *banks,
                                                          size_t index) {
    return (const struct kernel_access *)banks->accesses.data + index;
}

/* Whether the active lanes, at least one, are all the same distance apart in both lists. */
bool addresses_move_alike(const uint32_t *a, const uint32_t *b, uint64_t active);

/* Append why there is no prediction, and what one assumes. The second may append nothing. */
void kernel_access_explain(const struct kernel_banks *banks, const struct kernel_access *access,
                           struct buffer *text);
void kernel_access_assumptions(const struct kernel_access *access, struct buffer *text);

/* A tile is the predicted accesses whose bytes overlap. This gives the first that starts at or
 * after `*start`, and moves that past it. Each access has its offsets added to its addresses, as
 * the source has them. Returns how many there are, and 0 after the last tile. */
size_t kernel_banks_next_tile(const struct kernel_banks *banks, struct phase_tables from,
                              uint32_t *start, struct tile_access accesses[LIMIT_ACCESSES]);

#endif
