/* One wave on its way through a kernel, with what is known of each lane's registers. */
#ifndef ANALYSIS_LANES_WAVE_H
#define ANALYSIS_LANES_WAVE_H

#include "analysis/lanes/values.h"
#include "object/code_object.h"

/* How the code is launched. */
struct launch {
    const struct code_object *object;
    const struct kernel *kernel; /* NULL for a function */
    struct descriptor descriptor;
    uint32_t group[3];
    bool group_is_unknown; /* `group` then only says which lanes to follow */
};

static inline uint32_t launch_lanes(const struct launch *launch) {
    return launch->group[0] * launch->group[1] * launch->group[2];
}

/* The value of each register, by its code. */
struct lane_state {
    uint32_t values[REGISTER_CODES];
};

struct lane_wave {
    const struct graph *graph;
    const struct launch *launch;
    struct calculator *calculator;
    struct value_store store;
    uint32_t index; /* in its workgroup */
};

/* The lanes that may run. */
struct possible_lanes {
    uint64_t lanes;
    bool is_certain;
};

/* Reads a mask, such as EXEC or VCC. */
struct possible_lanes wave_read_mask(const struct lane_wave *wave, const struct lane_state *state,
                                     unsigned code);

/* Gives the registers the values that they have at the entry. */
void wave_enter(struct lane_wave *wave, struct lane_state *state);

/* The value of a word of the arguments or of the dispatch packet, or of any other uniform load. */
uint32_t wave_load(struct lane_wave *wave, uint32_t address, unsigned bytes);

void lanes_execute(struct lane_wave *wave, const struct step *step, struct lane_state *state);

#endif
