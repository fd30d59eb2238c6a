/* What a register holds in each lane, as far as the code alone tells.
 *
 * Each value has several views. A quantity that is unknown but the same in all lanes, such as an
 * argument, is tried with a few values, one in each trial. The certain view leaves it unknown, and
 * so shows what depends on it. Loaded data is unknown in every view. */
#ifndef ANALYSIS_LANES_VALUES_H
#define ANALYSIS_LANES_VALUES_H

#include "analysis/graph.h"
#include "model/calculator.h"

enum { TRIALS = 4, CERTAIN = TRIALS, VIEWS };

/* The uniform quantities that a value may rest on. */
enum uniform {
    UNIFORM_ARGUMENT = 1 << 0,
    UNIFORM_LOADED = 1 << 1,
    UNIFORM_LAUNCH = 1 << 2, /* a workgroup's id, or other state of the wave */
    UNIFORM_COUNTER = 1 << 3,
    UNIFORM_PATH = 1 << 4, /* which way a branch went */
};

/* Why the trials have unknown bits. */
enum obstacle {
    OBSTACLE_UNWRITTEN,
    OBSTACLE_LOADED,
    OBSTACLE_UNMODELLED,
    OBSTACLE_CALL,
    OBSTACLE_DIVERGENCE,
};

struct value {
    uint32_t views[VIEWS]; /* in the store's `contents` */
    uint32_t origin;       /* the step at the root of the obstacle */
    uint8_t obstacle;      /* enum obstacle */
    uint8_t uniforms;      /* of enum uniform */
    bool is_partial;       /* it was written while EXEC was not certain */
};

/* Values never change, and have numbers in the order of their making. Without memory, a new one
 * is UNWRITTEN, and the buffer remembers. */
struct value_store {
    struct buffer values;
    struct buffer contents;
};

enum { UNWRITTEN = 0, ALL_UNKNOWN = 0 }; /* the first value, and the first contents */

/* Empties the store. False without memory. */
bool store_reset(struct value_store *store);
void store_free(struct value_store *store);

uint32_t store_add_contents(struct value_store *store, const struct contents *contents);
uint32_t store_add(struct value_store *store, struct value value);

static inline struct value store_value(const struct value_store *store, uint32_t number) {
    return ((const struct value *)store->values.data)[number];
}

/* It lasts until more contents are added. */
static inline const struct contents *store_view(const struct value_store *store, uint32_t number,
                                                unsigned view) {
    return (const struct contents *)store->contents.data + store_value(store, number).views[view];
}

uint32_t value_known(struct value_store *store, const struct contents *contents);
uint32_t value_unknown(struct value_store *store, enum obstacle obstacle, uint32_t origin);

/* The same in all lanes. The bits of `open` are not known, and `salt` varies their trials. */
uint32_t value_uniform(struct value_store *store, uint32_t bits, uint32_t open,
                       enum uniform uniform, uint32_t salt);

/* Whether a trial has unknown bits in any of these lanes. */
bool value_is_obstructed(const struct value_store *store, uint32_t number, uint64_t lanes);

/* Either of two values: `second` in the trials whose bits are set, and `first` in the others. */
uint32_t value_either(struct value_store *store, uint32_t first, uint32_t second, unsigned trials,
                      enum uniform uniform);

#endif
