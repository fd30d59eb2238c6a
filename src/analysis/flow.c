#include "analysis/flow.h"

/* Limits for each step of the graph, and an allowance for small graphs. Compiled code needs about
 * two visits and less than one item. */
enum { VISITS_PER_STEP = 64, ITEMS_PER_STEP = 16, ALLOWANCE = 1 << 20 };

struct start {
    uint64_t marks[2];
    size_t first; /* in the flow's `items` */
    uint16_t count;
    uint16_t capacity;
    bool is_reached;
    bool is_queued;
    bool has_found;
};

void flow_free(struct flow *flow) {
    buffer_free(&flow->starts);
    buffer_free(&flow->items);
    buffer_free(&flow->queue);
}

static uint64_t key_of(const struct pending *item) {
    return load64(item);
}
_Static_assert(offsetof(struct pending, origin) == sizeof(uint64_t), "the key comes first");

void facts_add(struct facts *facts, struct pending item) {
    uint32_t at = facts->count;
    while (at && key_of(&facts->items[at - 1]) > key_of(&item))
        at--;
    if (at && key_of(&facts->items[at - 1]) == key_of(&item)) {
        if (item.age <= facts->items[at - 1].age)
            facts->items[at - 1] = item;
    } else if (facts->count == MOST_PENDING) {
        facts->has_overflowed = true;
    } else {
        for (uint32_t i = facts->count++; i > at; i--)
            facts->items[i] = facts->items[i - 1];
        facts->items[at] = item;
    }
}

void facts_sort(struct facts *facts) {
    const uint32_t count = facts->count;
    facts->count = 0;
    for (uint32_t i = 0; i < count; i++)
        facts_add(facts, facts->items[i]);
}

/* The queue is a heap, which gives the earliest block first: most branches go forward. */
static void queue_push(struct buffer *queue, uint32_t block) {
    if (!buffer_extend(queue, sizeof block))
        return;
    uint32_t *const heap = queue->data;
    size_t at = queue->size / sizeof block - 1;
    for (; at && heap[(at - 1) / 2] > block; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = block;
}

static uint32_t queue_pop(struct buffer *queue) {
    uint32_t *const heap = queue->data;
    const uint32_t earliest = heap[0];
    const size_t count = (queue->size -= sizeof *heap) / sizeof *heap;
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * child + 1) {
        child += child + 1 < count && heap[child + 1] < heap[child];
        if (heap[child] >= heap[count])
            break;
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return earliest;
}

static struct pending *items_of(const struct flow *flow, const struct start *start) {
    return (struct pending *)flow->items.data + start->first;
}

/* Merges two sorted lists, and tells whether the result differs from the first. */
static bool merge(const struct pending *known, uint32_t count, const struct facts *arriving,
                  struct facts *merged) {
    const struct pending *const known_end = known + count;
    const struct pending *new = arriving->items;
    const struct pending *const new_end = new + arriving->count;
    bool changed = false;
    facts_clear(merged);
    while (known < known_end || new < new_end) {
        const bool takes_known =
            new == new_end || (known < known_end && key_of(known) <= key_of(new));
        const bool takes_new =
            known == known_end || (new < new_end && key_of(new) <= key_of(known));
        const bool is_news = !takes_known || (takes_new && new->age < known->age);
        facts_add(merged, is_news ? *new : *known);
        changed |= is_news;
        known += takes_known;
        new += takes_new;
    }
    return changed;
}

/* Blocks in a row often start with the same items, and then share them. A shared list has no
 * capacity, so that whichever block changes it makes a copy. */
static bool share_items(struct flow *flow, struct start *start, const struct facts *facts) {
    struct start *const last = (struct start *)flow->starts.data + flow->last_stored;
    if (last->count != facts->count ||
        memcmp(items_of(flow, last), facts->items, facts->count * sizeof(struct pending)) != 0)
        return false;
    start->first = last->first;
    start->count = last->count;
    start->capacity = last->capacity = 0;
    return true;
}

static void store_items(struct flow *flow, struct start *start, const struct facts *facts) {
    if (!start->capacity && share_items(flow, start, facts))
        return;
    flow->last_stored = (uint32_t)(start - (struct start *)flow->starts.data);
    if (facts->count > start->capacity) {
        const uint16_t capacity = (uint16_t)MAX(facts->count, 2U * start->capacity);
        const size_t first = flow->items.size / sizeof(struct pending);
        if (!buffer_extend(&flow->items, capacity * sizeof(struct pending)))
            return;
        start->first = first;
        start->capacity = capacity;
    }
    start->count = (uint16_t)facts->count;
    memcpy(items_of(flow, start), facts->items, facts->count * sizeof(struct pending));
}

/* False if there is more than the facts can hold. */
static bool join(struct flow *flow, uint32_t block, const struct facts *arriving) {
    if (block == NOWHERE)
        return true;
    struct start *const start = (struct start *)flow->starts.data + block;
    struct facts merged;
    bool changed = !start->is_reached || (arriving->marks[0] & ~start->marks[0]) ||
                   (arriving->marks[1] & ~start->marks[1]);
    start->is_reached = true;
    start->marks[0] |= arriving->marks[0];
    start->marks[1] |= arriving->marks[1];
    if (arriving->count && merge(items_of(flow, start), start->count, arriving, &merged)) {
        if (merged.has_overflowed)
            return false;
        store_items(flow, start, &merged);
        changed = true;
    }
    if (changed && !start->is_queued)
        queue_push(&flow->queue, block);
    start->is_queued |= changed;
    return true;
}

static void load(const struct flow *flow, const struct start *start, struct facts *facts) {
    facts_clear(facts);
    memcpy(facts->marks, start->marks, sizeof facts->marks);
    facts->count = start->count;
    memcpy(facts->items, items_of(flow, start), start->count * sizeof(struct pending));
}

/* False if a limit was met. */
static bool settle(struct flow *flow, const struct graph *graph, flow_visitor *visit,
                   void *context) {
    const uint64_t steps = graph_step_count(graph);
    struct facts facts;
    uint64_t visits = 0;
    bool is_complete = true;
    while (flow->queue.size) {
        if (visits > ALLOWANCE + VISITS_PER_STEP * steps ||
            flow->items.size / sizeof(struct pending) > ALLOWANCE + ITEMS_PER_STEP * steps)
            return false;
        const uint32_t index = queue_pop(&flow->queue);
        const struct block *const block = graph_block(graph, index);
        struct start *const start = (struct start *)flow->starts.data + index;
        start->is_queued = false;
        load(flow, start, &facts);
        flow->has_found = false;
        visit(context, block, &facts);
        start->has_found = flow->has_found;
        is_complete &= join(flow, block->next, &facts);
        is_complete &= join(flow, block->taken, &facts) && !facts.has_overflowed;
        visits += block->end - block->first;
    }
    return is_complete;
}

enum flow_end flow_run(struct flow *flow, const struct graph *graph, flow_visitor *visit,
                       void *context, const struct facts *at_entry) {
    const uint32_t count = graph_block_count(graph);
    struct start *const starts = buffer_resize(&flow->starts, count * sizeof *starts);
    struct facts facts;
    buffer_clear(&flow->queue);
    flow->last_stored = 0;
    if (!starts || !buffer_resize(&flow->items, 0))
        return FLOW_NO_MEMORY;
    memset(starts, 0, count * sizeof *starts);
    facts_clear(&facts);
    for (uint32_t i = 0; i < count; i++)
        if (graph_block(graph, i)->is_entry)
            join(flow, i, i == 0 ? at_entry : &facts);
    flow->is_settling = true;
    const bool is_complete = settle(flow, graph, visit, context);
    flow->is_settling = false;
    if (flow->items.failed || flow->queue.failed)
        return FLOW_NO_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        if (!starts[i].has_found)
            continue;
        load(flow, &starts[i], &facts);
        visit(context, graph_block(graph, i), &facts);
    }
    return is_complete ? FLOW_DONE : FLOW_TOO_TANGLED;
}
