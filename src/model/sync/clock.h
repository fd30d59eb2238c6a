/* What a wave is sure to come after, however the waves are timed: a vector clock. */
#ifndef MODEL_CLOCK_H
#define MODEL_CLOCK_H

#include "base/util.h"

enum { MAX_WAVES = 32 };

/* For each wave, how many of its barrier events and of its DS instructions have finished. */
struct clock {
    uint32_t events[MAX_WAVES];
    uint32_t accesses[MAX_WAVES];
};

static inline void clock_merge(struct clock *into, const struct clock *from) {
    for (size_t i = 0; i < MAX_WAVES; i++) {
        into->events[i] = MAX(into->events[i], from->events[i]);
        into->accesses[i] = MAX(into->accesses[i], from->accesses[i]);
    }
}

static inline bool clock_follows(const struct clock *later, const struct clock *earlier) {
    bool follows = true;
    for (size_t i = 0; i < MAX_WAVES; i++)
        follows &= later->events[i] >= earlier->events[i];
    return follows;
}

#endif
