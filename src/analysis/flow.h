/* Carries what is still under way along every path of a graph, until nothing changes. */
#ifndef ANALYSIS_FLOW_H
#define ANALYSIS_FLOW_H

#include "analysis/graph.h"

/* Something that a step has begun, such as a load or a hazard. Each pass says what `row`, `stage`,
 * `tag` and `age` mean to it. Two items are the same if they differ only in `origin` and `age`.
 * Where paths meet, the younger is kept, since it lasts longer. */
struct pending {
    uint8_t row; /* in the pass's own table */
    uint8_t stage;
    uint16_t tag;
    uint16_t first; /* register */
    uint8_t count;
    uint8_t halves;  /* of enum half */
    uint32_t origin; /* the step */
    uint32_t age;
};

static inline void pending_cover(struct pending *item, const struct touch *touch) {
    item->first = touch->first;
    item->count = touch->count;
    item->halves = touch->halves;
}

static inline bool pending_meets(const struct pending *item, const struct touch *touch) {
    return touch_overlaps(touch, item->first, item->count) && (touch->halves & item->halves);
}

enum { MOST_PENDING = 768 };

/* What holds on some path to a place. */
struct facts {
    uint64_t marks[2]; /* the pass's own; where paths meet, a bit that either has is kept */
    uint32_t count;
    bool has_overflowed;
    struct pending items[MOST_PENDING]; /* sorted */
};

static inline void facts_clear(struct facts *facts) {
    facts->marks[0] = facts->marks[1] = 0;
    facts->count = 0;
    facts->has_overflowed = false;
}

/* Adds an item, or replaces the same one. */
void facts_add(struct facts *facts, struct pending item);

/* Puts the items in order again, after a pass has changed their stages. */
void facts_sort(struct facts *facts);

/* Turns the facts at the start of a block into those at its end. */
typedef void flow_visitor(void *context, const struct block *block, struct facts *facts);

/* All zeros is a new one. */
struct flow {
    bool is_settling; /* the visitor's facts are not final, so it must only set `has_found` */
    bool has_found;
    struct buffer starts; /* the facts at the start of each block */
    struct buffer items;  /* of struct pending, for those */
    uint32_t last_stored; /* the block whose items were written last */
    struct buffer queue;
};

enum flow_end { FLOW_DONE, FLOW_TOO_TANGLED, FLOW_NO_MEMORY };

/* Visits blocks until their facts settle, and then once more those where the visitor found
 * something. Time and memory have limits in step with the graph's size. Where one is met, what was
 * found is true, but there may be more. */
enum flow_end flow_run(struct flow *flow, const struct graph *graph, flow_visitor *visit,
                       void *context, const struct facts *at_entry);
void flow_free(struct flow *flow);

#endif
