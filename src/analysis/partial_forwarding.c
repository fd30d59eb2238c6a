/* In wave64, gfx11 may forward a wrong value to a VALU that reads two fresh VGPRs, if EXEC changed
 * between their writes. Source: fixVALUPartialForwardingHazard in LLVM 22. */
#include "analysis/checks.h"
#include "analysis/counters.h"

/* A search back from the reader for such a pair of writes. */
struct search {
    const struct graph *graph;
    const struct step *reader;
    unsigned steps_left;
    const struct step *found;
};

/* One path of that search. */
struct trail {
    unsigned valus;    /* passed so far */
    unsigned later_at; /* the value of that at the nearest write of a source */
    uint32_t written;  /* a bit for each of the reader's touches whose write has been passed */
    bool exec_was_written;
};

static uint32_t sources_written_by(const struct search *search, const struct step *step) {
    const struct touch *const sources = graph_touches(search->graph, search->reader);
    uint32_t written = 0;
    FOR_EACH_TOUCH (result, search->graph, step)
        for (unsigned i = 0; (result->roles & ROLE_WRITE) && i < search->reader->touch_count; i++)
            if (sources[i].file == FILE_VGPR &&
                (sources[i].roles & (ROLE_READ | ROLE_KEEPS_LANES)) &&
                (sources[i].halves & result->halves) &&
                touch_overlaps(result, sources[i].first, sources[i].count))
                written |= 1U << i;
    return written;
}

/* False where the path ends. At most four VALUs follow the later write, and two part the writes. */
static bool look_at(struct search *search, const struct step *step, struct trail *trail) {
    if (!search->steps_left || (step->kinds & (KIND(VMEM) | KIND(DS) | KIND(EXPORT) | KIND(CALL) |
                                               KIND(UNKNOWN) | KIND(WAIT_VA_VDST))))
        return false;
    search->steps_left--;
    if (!(step->kinds & KIND(VALU))) {
        trail->exec_was_written |=
            trail->written && graph_find_touch(search->graph, step, ROLE_WRITE, FILE_EXEC);
        return true;
    }
    const uint32_t written = sources_written_by(search, step) & ~trail->written;
    if (written && trail->exec_was_written) {
        search->found = step;
        return false;
    }
    if (written && !trail->written)
        trail->later_at = trail->valus;
    trail->written |= written;
    return ++trail->valus <= (trail->written ? trail->later_at + 3 : 4);
}

static void search_back(struct search *search, uint32_t block_index, uint32_t end,
                        struct trail trail) {
    const struct graph *const graph = search->graph;
    const struct block *const block = graph_block(graph, block_index);
    for (uint32_t i = end; i-- > block->first;)
        if (search->found || !look_at(search, graph_step(graph, i), &trail))
            return;
    if (block_index && block[-1].next == block_index)
        search_back(search, block_index - 1, block->first, trail);
    for (uint32_t source = block->first_source; source != NOWHERE && search->steps_left;
         source = graph_block(graph, source)->next_source) {
        search->steps_left--;
        search_back(search, source, graph_block(graph, source)->end, trail);
    }
}

static void check_reader(struct linter *linter, const struct step *step, uint32_t block) {
    enum { LONGEST_SEARCH = 128 };
    const struct graph *const graph = &linter->graph;
    struct search search = {graph, step, LONGEST_SEARCH};
    search_back(&search, block, graph_index_of(graph, step), (struct trail){0});
    if (!search.found)
        return;
    struct defect defect = defect_at(linter, RULE_PARTIAL_FORWARD, step,
                                     "hazard: $s reads one VGPR that $o wrote just before EXEC "
                                     "changed, and one that was written just after");
    defect.origin = graph_index_of(graph, search.found);
    cure_add_alu_wait(&defect, graph->isa.target, KIND(WAIT_VA_VDST));
    linter_add(linter, &defect);
}

void check_partial_forwarding(struct linter *linter) {
    const struct graph *const graph = &linter->graph;
    if (!target_in(graph->isa.target, GFX11XX) || graph->isa.wave != 64)
        return;
    for (uint32_t index = 0; index < graph_block_count(graph); index++) {
        const struct block *const block = graph_block(graph, index);
        if (!block->is_reached)
            continue;
        for (uint32_t i = block->first; i < block->end; i++)
            if (graph_step(graph, i)->kinds & KIND(VALU))
                check_reader(linter, graph_step(graph, i), index);
    }
}
