/* Code for the other wave size. The words do not say how wide a VALU's masks are, but the SALU's
 * work on EXEC and VCC does. */
#include "analysis/checks.h"

/* Code that names the upper half of EXEC or VCC works on halves on purpose. */
static unsigned files_split_in_halves(const struct graph *graph) {
    unsigned files = 0;
    FOR_EACH_REACHED_STEP (step, graph)
        FOR_EACH_TOUCH (touch, graph, step)
            if (touch->first == REG_EXEC + 1 || touch->first == REG_VCC + 1)
                files |= touch->file;
    return files;
}

static bool vcc_is_next_used_as_mask(const struct graph *graph, const struct step *step) {
    enum { NEARBY = 16 };
    const uint32_t index = graph_index_of(graph, step);
    for (uint32_t i = index + 1; i < MIN(index + NEARBY, graph_step_count(graph)); i++) {
        const struct touch *const vcc =
            graph_find_touch(graph, graph_step(graph, i), ROLE_READ | ROLE_WRITE, FILE_VCC);
        if (vcc || graph_step(graph, i)->exit != EXIT_GOES_ON)
            return vcc && (vcc->roles & ROLE_MASK_READ);
    }
    return false;
}

static bool vcc_was_just_made_a_mask(const struct graph *graph, const struct step *step) {
    enum { NEARBY = 16 };
    for (uint32_t back = 1; back <= MIN(graph_index_of(graph, step), NEARBY); back++) {
        const struct touch *const vcc = graph_find_touch(graph, step - back, ROLE_WRITE, FILE_VCC);
        if (vcc || step[-(int)back].exit != EXIT_GOES_ON)
            return vcc && vcc->slot == SLOT_MASK;
    }
    return false;
}

/* The file that a SALU instruction takes for a mask of the wrong width, or 0. A plain move of EXEC
 * does no harm in either size, and nor does a look at one half. */
static unsigned misread_file(const struct graph *graph, const struct step *step) {
    const unsigned wrong_count = graph->isa.wave == 32 ? 2 : 1;
    const struct touch *const result = graph_find_touch(graph, step, ROLE_NAMED_WRITE, ANY_SCALAR);
    const struct touch *const exec = graph_find_touch(graph, step, ROLE_READ, FILE_EXEC);
    const struct touch *const vcc = graph_find_touch(graph, step, ROLE_READ, FILE_VCC);
    if (!result || result->count != wrong_count)
        return 0;
    if (exec && (exec->slot == SLOT_COUNT || exec->count == wrong_count) &&
        !step_is(step, OP_S_MOV_B32) && !step_is(step, OP_S_MOV_B64) &&
        graph_find_touch(graph, step, ROLE_WRITE, FILE_EXEC | FILE_VCC))
        return FILE_EXEC;
    const bool misreads_vcc =
        graph->isa.wave == 32 ? vcc && vcc->count == 2 && vcc_was_just_made_a_mask(graph, step)
                              : result->first == REG_VCC && vcc_is_next_used_as_mask(graph, step);
    return misreads_vcc ? FILE_VCC : 0;
}

/* A mask of 64 lanes cannot start at an odd register. */
static bool has_odd_mask(const struct graph *graph, const struct step *step) {
    FOR_EACH_TOUCH (touch, graph, step)
        if ((touch->slot == SLOT_MASK || (touch->roles & ROLE_MASK_READ)) && touch->count == 2 &&
            touch->first % 2)
            return true;
    return false;
}

void check_wave_size(struct linter *linter) {
    const struct graph *const graph = &linter->graph;
    const unsigned wave = graph->isa.wave;
    unsigned split = UINT32_MAX; /* until it is needed */
    if (!target_in(graph->isa.target, WITH_WAVE32))
        return;
    FOR_EACH_REACHED_STEP (step, graph) {
        const unsigned file = step->kinds & KIND(SALU_TO_SGPR) ? misread_file(graph, step) : 0;
        if (file && split == UINT32_MAX)
            split = files_split_in_halves(graph);
        if (!(file & ~split) && !(wave == 64 && has_odd_mask(graph, step)))
            continue;
        linter_add(linter,
                   &(struct defect){RULE_WAVE_SIZE, graph_index_of(graph, step), NOWHERE,
                                    "$s works on a mask of $h lanes, but the descriptor asks for "
                                    "wave$n\nmake the code and .amdhsa_wavefront_size32 agree",
                                    .has = wave == 32 ? 64 : 32, .needs = wave});
        return;
    }
}
