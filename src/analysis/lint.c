#include "analysis/checks.h"

#include <stdlib.h>

void linter_free(struct linter *linter) {
    graph_free(&linter->graph);
    callees_free(&linter->callees);
    flow_free(&linter->flow);
    buffer_free(&linter->defects);
}

void linter_add(struct linter *linter, const struct defect *defect) {
    if (!linter_wants(linter, defect->rule))
        return;
    linter->flow.has_found = true;
    if (!linter->flow.is_settling)
        buffer_append(&linter->defects, defect, sizeof *defect);
}

void linter_follow(struct linter *linter, flow_visitor *visit, void *context,
                   const struct facts *at_entry) {
    const enum flow_end end = flow_run(&linter->flow, &linter->graph, visit, context, at_entry);
    linter->defects.failed |= end == FLOW_NO_MEMORY;
    if (end == FLOW_TOO_TANGLED)
        linter_add(linter, &(struct defect){RULE_NOT_FOLLOWED, 0, NOWHERE,
                                            "too much is under way across the branches for cop to "
                                            "follow every path\nwait for results sooner"});
}

static int compare_defects(const void *first, const void *second) {
    const struct defect *const a = first;
    const struct defect *const b = second;
    if (a->step != b->step)
        return a->step < b->step ? -1 : 1;
    if (a->rule != b->rule)
        return a->rule < b->rule ? -1 : 1;
    return a->origin != b->origin ? (a->origin < b->origin ? -1 : 1)
                                  : a->cure_follows - b->cure_follows;
}

bool lint_code(struct linter *linter, struct isa isa, const void *code, size_t words,
               const struct lint_request *request, cop_message *error) {
    linter->request = *request;
    buffer_clear(&linter->defects);
    if (!graph_build(&linter->graph, isa, code, words, error))
        return false;
    if (!words)
        return true;
    check_paths(linter);
    check_waits(linter);
    check_unset_m0(linter);
    check_hazards(linter);
    check_sgpr_hazards(linter);
    check_sequences(linter);
    check_partial_forwarding(linter);
    if (!linter_has_body(linter)) /* there the assembler has checked the masks */
        check_wave_size(linter);
    if (request->allocation)
        check_scratch_use(linter);
    if (request->allocation && request->allocation->kernel &&
        !(check_lds_use(linter, error) && check_register_use(linter, error)))
        return false;
    if (linter->defects.failed)
        return out_of_memory(error);
    if (linter_count(linter) > 1)
        qsort(linter->defects.data, linter_count(linter), sizeof(struct defect), compare_defects);
    return true;
}
