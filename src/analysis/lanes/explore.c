#include "analysis/lanes/explore.h"

#include <stdlib.h>

/* A loop's second turn shows what changes in it, and its third that this goes on. */
enum { TURNS = 3, VISITS_PER_STEP = 32, MOST_BYTES = 1 << 29 };

struct place {
    struct lane_state *waiting; /* of the paths that have come here, together */
    struct lane_state *last;    /* with which a loop's last turn began */
    uint8_t arrivals;
    uint8_t turns;
    bool starts_loop;
};

struct exploration {
    struct lane_wave wave;
    uint64_t kinds;
    lane_visitor *visit;
    void *context;
    struct place *places; /* for each block */
    uint32_t next;        /* no earlier block has a state waiting */
    uint64_t visits;
    size_t states;
    bool has_failed;
};

static struct lane_state *copy_state(struct exploration *run, const struct lane_state *state) {
    struct lane_state *const copy = malloc(sizeof *copy);
    run->has_failed |= !copy;
    run->states += copy != NULL;
    return copy ? memcpy(copy, state, sizeof *copy) : NULL;
}

static void drop_state(struct exploration *run, struct lane_state **state) {
    run->states -= *state != NULL;
    free(*state);
    *state = NULL;
}

/* Joins a path to those that wait at a block. Each trial takes all its registers from one path, so
 * that they belong together. */
static void arrive(struct exploration *run, uint32_t block, const struct lane_state *state) {
    /* The trials, a bit each, that the second, the third and any later path take over. */
    static const uint8_t trials_for_arrival[] = {1 << 1 | 1 << 3, 1 << 2, 1 << 3};
    struct place *const place = &run->places[block];
    run->next = MIN(run->next, block);
    if (!place->waiting) {
        place->waiting = copy_state(run, state);
        place->arrivals = 0;
        return;
    }
    for (unsigned code = 0; code < REGISTER_CODES; code++)
        place->waiting->values[code] =
            value_either(&run->wave.store, place->waiting->values[code], state->values[code],
                         trials_for_arrival[place->arrivals], UNIFORM_PATH);
    place->arrivals = (uint8_t)MIN(place->arrivals + 1U, COUNT_OF(trials_for_arrival) - 1);
}

/* What differs from the last turn is a counter. Its trials go on with their real values. EXEC only
 * loses lanes from turn to turn, so it stays as it is. */
static void begin_turn(struct exploration *run, struct place *place, struct lane_state *state) {
    for (unsigned code = 0; place->last && place->turns && code < REGISTER_CODES; code++) {
        const uint32_t last = place->last->values[code];
        if (state->values[code] != last && (code & ~1U) != REG_EXEC &&
            store_value(&run->wave.store, last).views[0] != ALL_UNKNOWN)
            state->values[code] = value_either(&run->wave.store, last, state->values[code],
                                               (1U << TRIALS) - 1, UNIFORM_COUNTER);
    }
    drop_state(run, &place->last);
    place->last = copy_state(run, state);
}

static void go_back(struct exploration *run, uint32_t from, uint32_t to,
                    const struct lane_state *state) {
    const uint64_t most_visits = VISITS_PER_STEP * (uint64_t)graph_step_count(run->wave.graph);
    if (run->places[to].turns >= (run->visits < most_visits ? TURNS : 1))
        return;
    if (run->places[to].turns) {
        for (uint32_t inner = to + 1; inner <= from; inner++)
            run->places[inner].turns = 0;
        run->visits += from - to;
    }
    arrive(run, to, state);
}

enum decision { GOES_ON = 1, BRANCHES_OFF = 2, EITHER_WAY = GOES_ON | BRANCHES_OFF };

static enum decision decide(const struct exploration *run, const struct step *step,
                            const struct lane_state *state) {
    const struct contents *const scc =
        store_view(&run->wave.store, state->values[SOURCE_SCC], CERTAIN);
    struct possible_lanes mask = {scc->values[0] & 1, !(scc->unknown[0] & 1)};
    const bool on_vcc = step_is(step, OP_S_CBRANCH_VCCZ) || step_is(step, OP_S_CBRANCH_VCCNZ);
    const bool on_exec = step_is(step, OP_S_CBRANCH_EXECZ) || step_is(step, OP_S_CBRANCH_EXECNZ);
    const bool if_zero = step_is(step, OP_S_CBRANCH_VCCZ) || step_is(step, OP_S_CBRANCH_EXECZ) ||
                         step_is(step, OP_S_CBRANCH_SCC0);
    if (on_vcc || on_exec)
        mask = wave_read_mask(&run->wave, state, on_vcc ? REG_VCC : REG_EXEC);
    else if (!if_zero && !step_is(step, OP_S_CBRANCH_SCC1))
        return EITHER_WAY;
    if (!mask.is_certain)
        return EITHER_WAY;
    return (mask.lanes == 0) == if_zero ? BRANCHES_OFF : GOES_ON;
}

static void run_block(struct exploration *run, uint32_t index) {
    const struct graph *const graph = run->wave.graph;
    const struct block *const block = graph_block(graph, index);
    struct place *const place = &run->places[index];
    struct lane_state state = *place->waiting;
    drop_state(run, &place->waiting);
    if (place->starts_loop)
        begin_turn(run, place, &state);
    place->turns = (uint8_t)MIN(place->turns + 1, TURNS);
    for (uint32_t i = block->first; i < block->end && run->wave.store.contents.size < MOST_BYTES;
         i++) {
        if (graph_step(graph, i)->kinds & run->kinds)
            run->visit(run->context, &run->wave, graph_step(graph, i), &state);
        lanes_execute(&run->wave, graph_step(graph, i), &state);
    }
    run->visits += block->end - block->first;
    const enum decision decision = decide(run, graph_step(graph, block->end - 1), &state);
    if (block->next != NOWHERE && (decision & GOES_ON))
        arrive(run, block->next, &state);
    if (block->taken != NOWHERE && (decision & BRANCHES_OFF)) {
        if (block->taken > index)
            arrive(run, block->taken, &state);
        else
            go_back(run, index, block->taken, &state);
    }
}

/* False if it met the limit of memory. */
static bool run_wave(struct exploration *run) {
    const uint32_t count = graph_block_count(run->wave.graph);
    const struct value_store *const store = &run->wave.store;
    struct lane_state state;
    bool fits = true;
    run->visits = 0;
    wave_enter(&run->wave, &state);
    arrive(run, 0, &state);
    while (run->next < count && fits) {
        if (run->places[run->next].waiting)
            run_block(run, run->next);
        else
            run->next++;
        fits = store->contents.size + store->values.size + run->states * sizeof state < MOST_BYTES;
    }
    for (uint32_t i = 0; i < count; i++) {
        drop_state(run, &run->places[i].waiting);
        drop_state(run, &run->places[i].last);
        run->places[i].turns = 0;
    }
    run->has_failed |= store->contents.failed || store->values.failed;
    return fits;
}

bool explore_lanes(const struct graph *graph, const struct launch *launch, uint64_t kinds,
                   lane_visitor *visit, void *context, bool *is_complete, cop_message *error) {
    const uint32_t count = graph_block_count(graph);
    struct exploration run = {
        {graph, launch, calculator_new(&launch->object->target, &launch->descriptor)},
        kinds,
        visit,
        context,
        calloc(count, sizeof(struct place))};
    run.has_failed = !run.wave.calculator || !run.places;
    for (uint32_t i = 0; !run.has_failed && i < count; i++)
        if (graph_block(graph, i)->taken <= i)
            run.places[graph_block(graph, i)->taken].starts_loop = true;
    *is_complete = true;
    while (!run.has_failed && *is_complete &&
           run.wave.index * graph->isa.wave < launch_lanes(launch)) {
        run.has_failed = !store_reset(&run.wave.store);
        *is_complete = run.has_failed || run_wave(&run);
        run.wave.index++;
    }
    calculator_free(run.wave.calculator);
    store_free(&run.wave.store);
    free(run.places);
    return !run.has_failed || out_of_memory(error);
}
