/* The hazards that depend on the neighbours of one instruction: clauses, and instructions that need
 * something straight before or after them. */
#include "analysis/checks.h"
#include "analysis/counters.h"

/* The step so many places on in the code, or one of no kind. */
static const struct step *beside(const struct graph *graph, const struct step *step, int places) {
    static const struct step none = {0};
    const int64_t index = (int64_t)graph_index_of(graph, step) + places;
    return index >= 0 && index < graph_step_count(graph) ? step + places : &none;
}

static const struct touch *result_read_by(const struct graph *graph, const struct step *writer,
                                          const struct step *reader) {
    FOR_EACH_TOUCH (result, graph, writer)
        FOR_EACH_TOUCH (source, graph, reader)
            if ((result->roles & ROLE_WRITE) && (source->roles & ROLE_READ) &&
                touch_overlaps(source, result->first, result->count))
                return result;
    return NULL;
}

/* With XNACK, a run of accesses of one unit is replayed as a whole. So none may write what any
 * reads, and no store may follow a load. Like LLVM, this looks five instructions back. `start` is
 * where the last clause was cured. */
static bool check_clause(struct linter *linter, const struct step *step, const struct step *start) {
    enum { LONGEST = 5 };
    const struct graph *const graph = &linter->graph;
    const uint64_t unit = step->kinds & (KIND(SMEM) | KIND(VMEM));
    const struct step *first = step;
    const struct step *load = NULL;
    for (; first > start && step - first < LONGEST && (first[-1].kinds & unit); first--)
        if (!load && graph_find_touch(graph, first - 1, ROLE_WRITE, ANY_SCALAR | ANY_VECTOR))
            load = first - 1;
    if (!load)
        return false;
    struct defect defect = {RULE_CLAUSE, graph_index_of(graph, step), graph_index_of(graph, load)};
    if (step->kinds & (KIND(STORE) | KIND(LDS_COPY)))
        defect.wording = "hazard: $s stores in one clause with $o, which XNACK may replay after it";
    for (const struct step *writer = first; writer <= step && !defect.wording; writer++) {
        for (const struct step *reader = first; reader <= step && !defect.wording; reader++) {
            const struct touch *const touch = result_read_by(graph, writer, reader);
            if (!touch)
                continue;
            defect.touch = *touch;
            defect.wording = "hazard: $s and $o are in one clause, which XNACK may replay, and "
                             "which both reads and writes $r";
        }
    }
    if (!defect.wording)
        return false;
    cure_add(&defect, "s_nop 0");
    linter_add(linter, &defect);
    return true;
}

static void check_async_barrier(struct linter *linter, const struct step *step) {
    for (int side = -1; side <= 1; side += 2) {
        struct defect defect = defect_at(linter, RULE_STANDS_APART, step,
                                         "hazard: $m must have a wait on either side");
        if (beside(&linter->graph, step, side)->kinds & KIND(WAIT_VM_VSRC))
            continue;
        defect.cure_follows = side > 0;
        cure_add_alu_wait(&defect, linter->graph.isa.target, KIND(WAIT_VM_VSRC));
        linter_add(linter, &defect);
    }
}

/* These hardware registers change as earlier instructions finish. */
static void check_status_read(struct linter *linter, const struct step *step) {
    const uint64_t changing = 1 << HWREG_STATUS | 1 << HWREG_STATE_PRIV |
                              1 << HWREG_EXCP_FLAG_PRIV | 1 << HWREG_EXCP_FLAG_USER;
    const uint64_t idle = KIND(WAIT_VM_VSRC) | KIND(WAIT_VA_VDST) | KIND(WAIT_SDST);
    if (!(changing >> step_hardware_register(step) & 1) ||
        (beside(&linter->graph, step, -1)->kinds & idle) == idle)
        return;
    struct defect defect = defect_at(linter, RULE_STANDS_APART, step,
                                     "hazard: $s reads a status while the ALUs may be busy");
    cure_add(&defect, "s_wait_alu 0");
    linter_add(linter, &defect);
}

/* Like LLVM 22, this compares the whole operand, and so finds only a write of bit 0 alone. llc puts
 * nothing before a write of any other field, so a wider rule would flag its code. */
static void check_mode_write(struct linter *linter, const struct step *step) {
    struct defect defect = defect_at(linter, RULE_STANDS_APART, step,
                                     "hazard: $s writes MODE, which needs two v_nop before it");
    int nops = 0;
    while (nops < 2 && (beside(&linter->graph, step, -1 - nops)->kinds & KIND(V_NOP)))
        nops++;
    if (step->immediate != HWREG_MODE || nops == 2)
        return;
    for (; nops < 2; nops++)
        cure_add(&defect, "v_nop");
    linter_add(linter, &defect);
}

static void check_release(struct linter *linter, const struct step *step) {
    if (!step_is(step, OP_S_SENDMSG) || step->immediate != MESSAGE_DEALLOC_VGPRS ||
        step_is(beside(&linter->graph, step, -1), OP_S_NOP))
        return;
    struct defect defect = defect_at(linter, RULE_STANDS_APART, step,
                                     "hazard: $s releases the VGPRs, which needs an s_nop first");
    cure_add(&defect, "s_nop 0");
    linter_add(linter, &defect);
}

static void check_gds_wait(struct linter *linter, const struct step *step) {
    if (beside(&linter->graph, step, 1)->kinds & KIND(WAIT_LGKM))
        return;
    struct defect defect =
        defect_at(linter, RULE_WAIT_GDS, step, "$m must be over before the next instruction");
    defect.cure_follows = true;
    cure_add(&defect, "s_waitcnt lgkmcnt(0)");
    linter_add(linter, &defect);
}

static void check_branch_distance(struct linter *linter, const struct step *step) {
    if (step->immediate != 0x3f)
        return;
    struct defect defect = defect_at(linter, RULE_BRANCH_3F, step,
                                     "hazard: $s goes 0x3f words on, which gfx101x gets wrong");
    defect.cure_follows = true;
    cure_add(&defect, "s_nop 0");
    linter_add(linter, &defect);
}

/* Each names its source in LLVM 22. */
static const struct {
    unsigned families;
    uint64_t kinds;
    void (*check)(struct linter *linter, const struct step *step);
} single_checks[] = {
    {GFX125X, KIND(ASYNC_BARRIER), check_async_barrier}, /* fixDsAtomicAsyncBarrierArriveB64 */
    {GFX125X, KIND(GETREG), check_status_read},          /* fixGetRegWaitIdle */
    {GFX125X, KIND(SETREG), check_mode_write},           /* fixSetRegMode */
    {GFX11XX | GFX120X, KIND(CONTROL), check_release},   /* requiresNopBeforeDeallocVGPRs */
    {UNTIL_GFX11, KIND(GDS_ONLY), check_gds_wait},       /* insertForcedWaitAfter */
    {GFX101X, KIND(BRANCH), check_branch_distance},      /* FeatureOffset3fBug */
};

static void check_block(struct linter *linter, uint32_t index, uint64_t single_kinds) {
    const struct graph *const graph = &linter->graph;
    const struct target *const target = graph->isa.target;
    const struct block *const block = graph_block(graph, index);
    /* checkSoftClauseHazards */
    const uint64_t clause_kinds = linter->request.may_replay
                                      ? KIND(SMEM) | (target_in(target, ANY_GFX9) ? KIND(VMEM) : 0)
                                      : 0;
    const struct step *clause_start = graph_step(graph, block->first);
    for (uint32_t i = block->first; i < block->end; i++) {
        const struct step *const step = graph_step(graph, i);
        if ((step->kinds & clause_kinds) && check_clause(linter, step, clause_start))
            clause_start = step;
        for (size_t j = 0; (step->kinds & single_kinds) && j < COUNT_OF(single_checks); j++)
            if ((step->kinds & single_checks[j].kinds) &&
                target_in(target, single_checks[j].families))
                single_checks[j].check(linter, step);
    }
}

void check_sequences(struct linter *linter) {
    uint64_t single_kinds = 0;
    for (size_t i = 0; i < COUNT_OF(single_checks); i++)
        if (target_in(linter->graph.isa.target, single_checks[i].families))
            single_kinds |= single_checks[i].kinds;
    for (uint32_t i = 0; i < graph_block_count(&linter->graph); i++)
        if (graph_block(&linter->graph, i)->is_reached)
            check_block(linter, i, single_kinds);
}
