/* Why a byte is undefined. Beside each byte of data the model keeps the number of a cause, which is
 * 0 while the byte is defined. */
#ifndef MODEL_CAUSES_H
#define MODEL_CAUSES_H

#include <stddef.h>
#include <stdint.h>

/* A `struct cause` has one of these, and for some kinds a detail. */
enum cause_kind {
    CAUSE_UNWRITTEN_LDS,
    CAUSE_UNWRITTEN_REGISTER, /* the detail is the register */
    CAUSE_READ_EARLY,         /* the detail is the pc of the load */
    CAUSE_OVERWRITTEN_EARLY,  /* likewise */
    CAUSE_SCALAR_EARLY,       /* likewise, from gfx12, where those have a wait of their own */
    CAUSE_SCC_OVERWRITTEN,    /* likewise */
    CAUSE_UNWRITTEN_MEMORY,
    CAUSE_UNPASSED_ARGUMENT,
    CAUSE_INDEX_BEYOND,
    CAUSE_COPY_EARLY, /* the pc is the copy's; the detail is 1 for a write */
    CAUSE_BARRIER_TIMING,
    CAUSE_LANES_RACE,
    CAUSE_WAVES_RACE, /* the detail is the pc of the other wave's write */
    CAUSE_MEMORY_RACE,
    CAUSE_MISALIGNED, /* the detail is the alignment */
    CAUSE_LDS_EDGE,
    CAUSE_STRADDLING,
    CAUSE_PARTIAL_TRANSPOSE,
    CAUSE_SRAM_ECC,
    CAUSE_DISPUTED_FLOAT,
    CAUSE_SRC2_FORM,
    CAUSE_LONE_WAVE,
    CAUSE_ODD_ARRIVAL,
    CAUSE_HARDWARE_STATE,
    CAUSE_DOUBT,  /* the detail is an enum doubt */
    CAUSE_MISUSE, /* the detail is an enum misuse */
    CAUSE_BRANCH, /* the detail is the cause of its condition */
};

/* Uses of barriers after which nothing can be said of a workgroup. */
enum misuse {
    MISUSE_UNINITIALISED,
    MISUSE_COUNT,
    MISUSE_UNORDERED,
    MISUSE_NOT_JOINED,
    MISUSE_MISSED_ROUND,
    MISUSE_EARLY_LEAVE,
    MISUSE_ASYNC_ARRIVAL,
};

/* The numbers of causes that need no entry in the list. */
enum {
    CAUSE_UNWRITTEN = 1,    /* until a read turns it into a cause with a line */
    CAUSE_NEVER_STORED = 2, /* what a launch's output_causes should hold before it */
    /* Hardware only approximates this byte's value, or one that it was computed from. The byte
     * holds what correct rounding would give. */
    CAUSE_APPROXIMATE = 3,
    FIRST_LISTED_CAUSE = 4,
    CAUSE_UNLISTED = 255, /* once the list is full */
};

struct cause {
    enum cause_kind kind;
    uint32_t pc;
    uint32_t detail;
};

struct causes {
    struct cause list[CAUSE_UNLISTED - FIRST_LISTED_CAUSE];
    uint32_t count;
};

/* Returns its number, which is the old one if it is listed already. */
uint8_t causes_add(struct causes *causes, struct cause cause);

/* NULL for a number that stands for no entry of the list. */
static inline const struct cause *causes_find(const struct causes *causes, uint8_t number) {
    return number < FIRST_LISTED_CAUSE || number == CAUSE_UNLISTED
               ? NULL
               : &causes->list[number - FIRST_LISTED_CAUSE];
}

/* Undefined is worse than approximate, and that is worse than 0. Of two alike, the first wins. */
static inline uint8_t worse_cause(uint8_t first, uint8_t second) {
    return !first || (first == CAUSE_APPROXIMATE && second) ? second : first;
}

/* The same among the causes of a value's bytes. */
static inline uint8_t first_cause(uint64_t causes) {
    uint8_t cause = 0;
    for (; causes; causes >>= 8)
        cause = worse_cause(cause, (uint8_t)causes);
    return cause;
}

/* A mask of the bytes that are not zero. Adding 0x7f to a byte's low bits carries into its top bit
 * if any is set, so all eight bytes are tested at once. */
static inline uint64_t nonzero_bytes(uint64_t bytes) {
    const uint64_t low = UINT64_C(0x7f7f7f7f7f7f7f7f);
    return (((((bytes & low) + low) | bytes) & ~low) >> 7) * 0xff;
}

/* The cause in every byte that has an unknown bit. */
static inline uint64_t causes_for(uint64_t unknown, uint8_t cause) {
    return nonzero_bytes(unknown) & cause * UINT64_C(0x0101010101010101);
}

/* Gives each byte that is merely "unwritten" this cause instead. */
static inline uint32_t name_unwritten(uint32_t causes, uint8_t cause) {
    const uint32_t others =
        (uint32_t)nonzero_bytes(causes ^ CAUSE_UNWRITTEN * UINT32_C(0x01010101));
    return (causes & others) | (uint32_t)causes_for(~others, cause);
}

#endif
