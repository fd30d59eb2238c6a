#include "analysis/live.h"

#include <stdlib.h>

/* What every path to a place has overwritten. A vector write reaches only the active lanes. Once
 * EXEC has changed, it therefore hides the old value only until EXEC gains lanes again. */
struct progress {
    struct register_set for_good;
    struct register_set for_now;
    bool exec_has_changed;
    bool is_reached;
    bool is_queued;
};

static bool may_read_anything(const struct step *step) {
    return (step->kinds & (KIND(UNKNOWN) | KIND(CALL))) || step->exit == EXIT_JUMPS ||
           step_has(step, RELATIVE) || step_is(step, OP_S_SET_GPR_IDX_ON);
}

static bool only_narrows_exec(const struct step *step) {
    return (step->kinds & KIND(CMPX)) || step_is(step, OP_S_AND_SAVEEXEC_B32) ||
           step_is(step, OP_S_AND_SAVEEXEC_B64);
}

static bool writes_all_bits(const struct step *step, const struct touch *touch) {
    return touch->halves == BOTH_HALVES && !(touch->roles & ROLE_KEEPS_LANES) &&
           !(step->kinds & KIND(PART_WRITE));
}

static void read_everything(const struct progress *progress, struct register_set *live) {
    for (size_t i = 0; i < COUNT_OF(live->bits); i++)
        live->bits[i] |= ~progress->for_now.bits[i];
}

static void read_sources(const struct graph *graph, const struct step *step,
                         const struct progress *progress, struct register_set *live) {
    /* These also read lanes that are not active. */
    const bool reads_any_lane = step_has(step, CROSSES_LANES | MATRIX) || (step->kinds & KIND(DPP));
    const struct register_set *const hidden =
        reads_any_lane ? &progress->for_good : &progress->for_now;
    if (may_read_anything(step))
        read_everything(progress, live);
    FOR_EACH_TOUCH (touch, graph, step) {
        const unsigned end = MIN((unsigned)touch->first + touch->count, REGISTER_CODES);
        for (unsigned code = touch->first; (touch->roles & ROLE_READ) && code < end; code++)
            if (!register_set_has(hidden, code))
                register_set_add(live, code);
    }
}

static void write_results(const struct graph *graph, const struct step *step,
                          struct progress *progress) {
    FOR_EACH_TOUCH (touch, graph, step) {
        const unsigned end = MIN((unsigned)touch->first + touch->count, REGISTER_CODES);
        if (!(touch->roles & ROLE_WRITE) || !writes_all_bits(step, touch))
            continue;
        for (unsigned code = touch->first; code < end; code++) {
            register_set_add(&progress->for_now, code);
            if (!(touch->file & ANY_VECTOR) || !progress->exec_has_changed)
                register_set_add(&progress->for_good, code);
        }
    }
    if (!graph_find_touch(graph, step, ROLE_WRITE, FILE_EXEC))
        return;
    progress->exec_has_changed = true;
    if (!only_narrows_exec(step))
        progress->for_now = progress->for_good;
}

static bool intersect(struct register_set *set, const struct register_set *other) {
    bool changed = false;
    for (size_t i = 0; i < COUNT_OF(set->bits); i++) {
        changed |= (set->bits[i] & ~other->bits[i]) != 0;
        set->bits[i] &= other->bits[i];
    }
    return changed;
}

/* Returns whether the block must be queued. */
static bool join(struct progress *known, const struct progress *arriving) {
    const bool was_queued = known->is_queued;
    bool changed = !known->is_reached;
    if (changed)
        *known = *arriving;
    changed |= intersect(&known->for_good, &arriving->for_good);
    changed |= intersect(&known->for_now, &arriving->for_now);
    changed |= arriving->exec_has_changed && !known->exec_has_changed;
    known->exec_has_changed |= arriving->exec_has_changed;
    known->is_reached = true;
    known->is_queued = was_queued || changed;
    return changed && !was_queued;
}

static void run_block(const struct graph *graph, const struct block *block, uint32_t from,
                      struct progress *progress, struct register_set *live) {
    for (uint32_t i = from; i < block->end; i++) {
        read_sources(graph, graph_step(graph, i), progress, live);
        write_results(graph, graph_step(graph, i), progress);
    }
    if (graph_step(graph, block->end - 1)->destination != NO_DESTINATION && block->taken == NOWHERE)
        read_everything(progress, live);
}

bool live_registers(const struct graph *graph, uint32_t step, struct register_set *live) {
    const uint32_t count = graph_block_count(graph);
    struct progress *const at_block = calloc(count, sizeof *at_block);
    uint32_t *const queue = malloc(count * sizeof *queue); /* a ring */
    const struct block *block = graph_block(graph, graph_block_of(graph, step));
    struct progress progress = {0};
    const bool ok = at_block && queue;
    *live = (struct register_set){0};
    for (uint64_t head = 0, tail = 0; ok; head++) {
        const uint32_t successors[] = {block->next, block->taken};
        run_block(graph, block, step, &progress, live);
        for (size_t i = 0; i < COUNT_OF(successors); i++)
            if (successors[i] != NOWHERE && join(&at_block[successors[i]], &progress))
                queue[tail++ % count] = successors[i];
        if (head == tail)
            break;
        const uint32_t index = queue[head % count];
        at_block[index].is_queued = false;
        progress = at_block[index];
        block = graph_block(graph, index);
        step = block->first;
    }
    free(at_block);
    free(queue);
    return ok;
}
