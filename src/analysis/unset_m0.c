/* Instructions that need M0, on a path that never sets it. */
#include "analysis/checks.h"

enum { M0_IS_UNSET = 1 }; /* the only mark */

static void visit_block(void *context, const struct block *block, struct facts *facts) {
    struct linter *const linter = context;
    const struct graph *const graph = &linter->graph;
    for (uint32_t i = block->first; i < block->end && (facts->marks[0] & M0_IS_UNSET); i++) {
        const struct step *const step = graph_step(graph, i);
        if (step->kinds & KIND(NEEDS_M0))
            linter_report(linter, RULE_UNSET_M0, step,
                          target_in(graph->isa.target, ANY_GFX9)
                              ? "$m needs M0, which is never set before it\nput "
                                "'s_mov_b32 m0, 0' and 's_nop 0' first"
                              : "$m needs M0, which is never set before it\nput "
                                "'s_mov_b32 m0, 0' first");
        if ((step->kinds & (KIND(CALL) | KIND(UNKNOWN))) ||
            graph_find_touch(graph, step, ROLE_WRITE, FILE_M0))
            facts->marks[0] = 0;
    }
}

void check_unset_m0(struct linter *linter) {
    struct facts facts;
    if (linter->request.code == CODE_PATCH || !(linter->graph.kinds & KIND(NEEDS_M0)))
        return;
    facts_clear(&facts);
    facts.marks[0] = M0_IS_UNSET;
    linter_follow(linter, visit_block, linter, &facts);
}
