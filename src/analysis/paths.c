/* Where the paths through the code lead. */
#include "analysis/checks.h"

/* For a branch that lands on no instruction. Only a function may jump out, to another. */
static void check_destination(struct linter *linter, const struct step *step) {
    const int64_t end = graph_word_count(&linter->graph);
    const bool is_body = linter_has_body(linter);
    if (step->destination >= 0 && step->destination < end)
        linter_report(
            linter, RULE_BRANCH_TARGET, step,
            "this branch lands inside an instruction: its number counts words\nbranch to a label "
            "instead");
    else if (is_body && step->destination != end)
        linter_report(linter, RULE_BRANCH_TARGET, step,
                      "this branch leaves the body\nbranch to a label instead");
    else if (!is_body && (linter->request.code == CODE_KERNEL || step_has(step, BRANCHES)))
        linter_report(
            linter, RULE_BRANCH_TARGET, step,
            "this branch leaves the code\nbranch to a label within it, or correct the symbol's "
            ".size");
}

static bool is_padding(const struct graph *graph, const struct step *step) {
    return step_is(step, OP_S_NOP) || step_is(step, OP_S_CODE_END) ||
           ((const uint32_t *)graph->words.data)[step->at] == 0;
}

/* The defect lies at the last instruction that is not padding. A call there never returns. */
static void report_open_end(struct linter *linter, const struct step *step) {
    const struct graph *const graph = &linter->graph;
    while (step->at && is_padding(graph, step) && step[-1].exit <= EXIT_BRANCHES_OR_GOES_ON)
        step--;
    if (!(step->kinds & KIND(CALL)))
        linter_report(linter, RULE_RUNS_OFF_END, step,
                      linter->request.code == CODE_KERNEL
                          ? "a path goes on after $s, where the code ends\nend it with s_endpgm"
                          : "a path goes on after $s, where the code ends\nend it with a return");
}

static void check_block_end(struct linter *linter, const struct block *block) {
    const struct graph *const graph = &linter->graph;
    const struct step *const last = graph_step(graph, block->end - 1);
    if (last->exit == EXIT_JUMPS && !linter_is_return(linter, last))
        linter_report(linter, RULE_NOT_FOLLOWED, last,
                      "$s goes to an address that cop cannot work out, so the paths through it are "
                      "unchecked\n");
    if ((last->exit == EXIT_BRANCHES || last->exit == EXIT_BRANCHES_OR_GOES_ON) &&
        block->taken == NOWHERE)
        check_destination(linter, last);
    if (!linter_has_body(linter) &&
        (step_is(last, OP_S_CODE_END) ||
         (block->next == NOWHERE && last->exit <= EXIT_BRANCHES_OR_GOES_ON)))
        report_open_end(linter, last);
}

static void check_decoding(struct linter *linter) {
    FOR_EACH_REACHED_STEP (step, &linter->graph) {
        if (step->op)
            continue;
        linter_report(
            linter, RULE_NOT_DECODED, step,
            "cop cannot decode $s, so it checks nothing across it, or across later ones\n");
        return;
    }
}

void check_paths(struct linter *linter) {
    const struct graph *const graph = &linter->graph;
    for (uint32_t i = 0; i < graph_block_count(graph); i++)
        if (graph_block(graph, i)->is_reached)
            check_block_end(linter, graph_block(graph, i));
    if ((graph->kinds & KIND(UNKNOWN)) && !linter_has_body(linter))
        check_decoding(linter);
}
