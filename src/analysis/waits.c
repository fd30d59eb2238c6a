/* Follows every access until a wait covers it. An item's row is its queue, and its age the number
 * of younger accesses in that queue. In an ordered queue an access is over once the counter is no
 * higher than its age, whatever else shares the counter. */
#include "analysis/checks.h"
#include "analysis/queues.h"

/* No counter goes higher, so an access with this many after it is over. */
enum { OLDEST = 63 };

/* Items about LDS have one of these in place of a register. They are codes of constants, which no
 * touch has. */
enum { LDS_IN_USE = CONSTANT_ZERO, FIRST_LDS_COPY };

/* The first word of the marks has these bits. The second has a bit for each queue that has had no
 * copy into LDS, on a path where LDS is still empty. */
enum { FLAGS, QUEUES_WITHOUT_COPY };
enum flag { IS_EXPERT = 1 << 0, LDS_WAS_STORED = 1 << 1 };

/* Loads of different tags may write their results out of order. */
enum tag { TAG_PLAIN, TAG_SAMPLE, TAG_BVH, TAG_STORE };

enum { EXPERT_MODE = 2, ARGUMENT_SGPRS = 30 };

/* One step's look at the facts. */
struct visit {
    struct linter *linter;
    const struct graph *graph;
    const struct target *target;
    struct facts *facts;
    const struct step *step;
    uint32_t index;
    uint32_t queues; /* that the step joins */
};

/* The waits that one rule asks for before a step, and the access that needs the strictest. */
struct demand {
    struct counts counts;
    const struct pending *strictest;
    struct touch touch;
};

static enum tag tag_of(const struct step *step) {
    if (step_has(step, SAMPLES) || step_is(step, OP_IMAGE_MSAA_LOAD))
        return TAG_SAMPLE;
    return step_has(step, TRACES) ? TAG_BVH : TAG_PLAIN;
}

static unsigned count_that_covers(const struct pending *item) {
    return queue_traits[item->row].is_ordered ? item->age : 0;
}

/* An access that is over has also read its sources. */
static bool is_covered(const struct pending *item, const struct counts *counts) {
    const enum counter counter = queue_traits[item->row].counter;
    unsigned most = counts->most[counter];
    if (item->row == IN_SCALAR_REPLAYS)
        most = MIN(most, counts->most[COUNTER_KM]);
    else if (item->row == IN_REPLAYS && item->tag != TAG_STORE)
        most = MIN(most, counts->most[COUNTER_LOAD]);
    for (enum counter other = 0; counter == COUNTER_VM_VSRC && other <= COUNTER_DS; other++)
        most = other == COUNTER_EXP ? most : MIN(most, counts->most[other]);
    return most <= count_that_covers(item);
}

/* Notes that LDS is no longer empty. A read may then be meant for what is there, so it need not
 * wait for the first copy. */
static void fill_lds(struct facts *facts) {
    uint32_t kept = 0;
    facts->marks[QUEUES_WITHOUT_COPY] = 0;
    for (uint32_t i = 0; i < facts->count; i++)
        if (facts->items[i].first != FIRST_LDS_COPY)
            facts->items[kept++] = facts->items[i];
    facts->count = kept;
}

static void apply_wait(struct facts *facts, struct counts counts) {
    uint32_t kept = 0;
    bool copy_landed = false;
    for (uint32_t i = 0; i < facts->count; i++) {
        if (is_covered(&facts->items[i], &counts))
            copy_landed |= facts->items[i].first == FIRST_LDS_COPY;
        else
            facts->items[kept++] = facts->items[i];
    }
    facts->count = kept;
    if (copy_landed)
        fill_lds(facts);
}

static void demand_wait(const struct visit *visit, struct demand *demand,
                        const struct pending *item, struct touch touch) {
    const enum counter counter = queue_traits[item->row].counter;
    const unsigned count = MIN(count_that_covers(item), counter_limit(visit->target, counter));
    if (!demand->strictest)
        demand->counts = counts_any();
    if (!demand->strictest || count_that_covers(item) < count_that_covers(demand->strictest)) {
        demand->strictest = item;
        demand->touch = touch;
        demand->touch.first = MAX(touch.first, item->first);
        demand->touch.count = 1;
    }
    demand->counts.most[counter] = (uint8_t)MIN(demand->counts.most[counter], count);
}

/* Goes on as if the wait were there, so that one missing wait gives one defect. */
static void report(const struct visit *visit, const struct demand *demand, struct defect defect) {
    defect.step = visit->index;
    defect.origin = demand->strictest->origin;
    defect.touch = demand->touch;
    cure_add_waits(&defect, visit->target, demand->counts);
    linter_add(visit->linter, &defect);
    struct counts counts = demand->counts;
    if (!target_in(visit->target, FROM_GFX12))
        counts.most[COUNTER_DS] = counts.most[COUNTER_KM] =
            MIN(counts.most[COUNTER_DS], counts.most[COUNTER_KM]);
    apply_wait(visit->facts, counts);
}

/* A later result may overwrite an earlier one if they land in order. */
static bool lands_after(const struct visit *visit, const struct pending *item) {
    if (!(visit->queues >> item->row & 1) || (visit->step->kinds & KIND(FLAT)) ||
        item->origin == NOWHERE)
        return false;
    return item->row == IN_LDS || (item->row == IN_LOADS && item->tag == tag_of(visit->step) &&
                                   loads_write_in_order(visit->target));
}

/* A load of one half keeps the other, but does not need its value. */
static bool clashes_with_result(const struct visit *visit, const struct pending *item,
                                const struct touch *touch) {
    const uint64_t kinds = visit->step->kinds;
    const bool is_result = touch->slot == SLOT_RESULT && !(kinds & KIND(STORE));
    if ((halves_are_apart(visit->target, kinds & KIND(VALU)) && !(touch->halves & item->halves)) ||
        (queue_traits[item->row].counter == COUNTER_VA_VDST && (kinds & KIND(VALU))))
        return false;
    return ((touch->roles & ROLE_READ) && !is_result) || !lands_after(visit, item);
}

/* Addresses are translated in order, so another access may overwrite the sources of one. */
static bool clashes_with_source(const struct visit *visit, const struct pending *item,
                                const struct touch *touch) {
    return (touch->roles & ROLE_WRITE) &&
           !(queue_traits[item->row].counter == COUNTER_X && (visit->step->kinds & KIND(VMEM)));
}

static bool clashes(const struct visit *visit, const struct pending *item,
                    const struct touch *touch) {
    return queue_traits[item->row].holds_sources ? clashes_with_source(visit, item, touch)
                                                 : clashes_with_result(visit, item, touch);
}

static struct demand demand_for_registers(const struct visit *visit, bool of_sources) {
    struct demand demand = {.strictest = NULL};
    const struct pending *const end = visit->facts->items + visit->facts->count;
    FOR_EACH_TOUCH (touch, visit->graph, visit->step) {
        for (const struct pending *item = visit->facts->items; item < end; item++) {
            if (touch_overlaps(touch, item->first, item->count) &&
                (touch->roles & (ROLE_READ | ROLE_WRITE)) &&
                queue_traits[item->row].holds_sources == of_sources && clashes(visit, item, touch))
                demand_wait(visit, &demand, item, *touch);
        }
    }
    return demand;
}

static const char *wording_for_result(const struct visit *visit, const struct pending *item) {
    const bool is_load = item->origin == NOWHERE || (graph_step(visit->graph, item->origin)->kinds &
                                                     (KIND(DS) | KIND(VMEM) | KIND(SMEM)));
    return item->origin == NOWHERE ? "$s $v $r, which $o may still be loading"
           : is_load               ? "$s $v $r, which $o is still loading"
                                   : "$s uses $r, which $o has yet to write";
}

static void check_registers(const struct visit *visit) {
    struct demand demand = demand_for_registers(visit, false);
    if (demand.strictest)
        report(visit, &demand,
               (struct defect){RULE_WAIT_RESULT,
                               .wording = wording_for_result(visit, demand.strictest)});
    const uint32_t count = visit->facts->count;
    bool holds_sources = false;
    for (uint32_t i = 0; i < count; i++)
        holds_sources |= queue_traits[visit->facts->items[i].row].holds_sources;
    if (holds_sources && (demand = demand_for_registers(visit, true)).strictest)
        report(visit, &demand,
               (struct defect){RULE_WAIT_SOURCE,
                               .wording = "hazard: $s writes $r while $o may still read it"});
}

typedef bool item_test(const struct pending *item);

/* Reports the step unless every item that passes the test is over. */
static void require_over(const struct visit *visit, item_test *matters, enum lint_rule rule,
                         const char *wording) {
    struct demand demand = {.strictest = NULL};
    if (!linter_wants(visit->linter, rule))
        return;
    for (uint32_t i = 0; i < visit->facts->count; i++)
        if (matters(&visit->facts->items[i]))
            demand_wait(visit, &demand, &visit->facts->items[i], (struct touch){0});
    if (demand.strictest)
        report(visit, &demand, (struct defect){rule, .wording = wording});
}

static bool is_lds_in_use(const struct pending *item) {
    return item->first == LDS_IN_USE;
}

static bool is_first_copy(const struct pending *item) {
    return item->first == FIRST_LDS_COPY;
}

static bool is_vector_load(const struct pending *item) {
    return queue_traits[item->row].counter == COUNTER_LOAD;
}

static bool is_late_result(const struct pending *item) {
    return item->row <= IN_PARAMETERS && !is_lds_in_use(item) && !is_first_copy(item);
}

/* A probe's kernel waits for LDS and loads after the body, but for nothing else. Code around a
 * patch waits for its own loads, which the patch may have replaced, so there only barriers count.
 */
static void check_body_end(const struct visit *visit) {
    const bool is_probe = visit->linter->request.code == CODE_PROBE_BODY;
    uint32_t reported = NOWHERE;
    for (uint32_t i = 0; i < visit->facts->count; i++) {
        const struct pending *const item = &visit->facts->items[i];
        const enum counter counter = queue_traits[item->row].counter;
        const bool is_awaited = counter == COUNTER_DS || counter == COUNTER_LOAD ||
                                (counter == COUNTER_KM && !target_in(visit->target, FROM_GFX12));
        if (!is_late_result(item) || is_awaited || item->origin == reported ||
            !(is_probe || step_has(graph_step(visit->graph, item->origin), BARRIER)))
            continue;
        reported = item->origin;
        struct defect defect = {RULE_WAIT_RETURN, item->origin, NOWHERE,
                                "the result of $m may land after the body has ended",
                                .cure_follows = true};
        struct counts counts = counts_any();
        counts.most[counter] = 0;
        cure_add_waits(&defect, visit->target, counts);
        linter_add(visit->linter, &defect);
    }
}

/* A tensor store stays behind the tensor loads before it. */
static bool may_overtake_copy(const struct step *step) {
    if (step->kinds & KIND(LDS_COPY))
        return (step->kinds & KIND(STORE)) && !step_has(step, TENSOR);
    return (step->kinds & KIND(DS)) && (step->kinds & KIND(LOAD)) && !(step->kinds & KIND(GDS)) &&
           !step_has(step, ASYNC);
}

static bool invalidates_vector_cache(const struct step *step) {
    return step_is(step, OP_BUFFER_WBINVL1) || step_is(step, OP_BUFFER_WBINVL1_VOL) ||
           step_is(step, OP_BUFFER_GL0_INV) || step_is(step, OP_BUFFER_GL1_INV);
}

static void check_step(const struct visit *visit) {
    const struct step *const step = visit->step;
    check_registers(visit);
    if (step->kinds & KIND(BARRIER))
        require_over(visit, is_lds_in_use, RULE_WAIT_BARRIER,
                     "this barrier has no wait before it, so $o may still be under way when other "
                     "waves go on");
    if (may_overtake_copy(step))
        require_over(visit, is_first_copy, RULE_WAIT_LDS_COPY,
                     "$s reads LDS while the first copy into it, by $o, is still under way");
    /* The load of an acquire must be over first, or it could bring stale lines back. */
    if ((step->kinds & KIND(VMEM)) && invalidates_vector_cache(step))
        require_over(visit, is_vector_load, RULE_WAIT_CACHE,
                     "$s invalidates the cache while $o is still loading");
    /* A function's caller takes every register to be ready. */
    if (linter_is_return(visit->linter, step))
        require_over(visit, is_late_result, RULE_WAIT_RETURN,
                     "$s returns while a result of $o may be still to come");
}

/* The wait for a barrier also brings the answer to s_barrier_signal_isfirst. */
static bool is_answered(const struct visit *visit, const struct pending *item) {
    struct insn signal;
    if (item->row != IN_BARRIERS || !step_is(visit->step, OP_S_BARRIER_WAIT) ||
        !graph_decode(visit->graph, graph_step(visit->graph, item->origin), &signal))
        return false;
    return insn_mnemonic(&signal) == OP_S_BARRIER_SIGNAL_ISFIRST &&
           is_inline_constant(signal.operands[SLOT_SOURCE0].code) &&
           (uint16_t)insn_constant(&signal, SLOT_SOURCE0) == visit->step->immediate;
}

/* The hardware ends the replays of one kind before it starts an access of the other. */
static bool replay_has_ended(const struct visit *visit, const struct pending *item) {
    return (item->row == IN_REPLAYS && (visit->queues >> IN_SCALAR_REPLAYS & 1)) ||
           (item->row == IN_SCALAR_REPLAYS && (visit->queues >> IN_REPLAYS & 1));
}

static void age_items(const struct visit *visit) {
    struct facts *const facts = visit->facts;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < facts->count; i++) {
        struct pending item = facts->items[i];
        item.age += (visit->queues >> item.row & 1) && queue_traits[item.row].is_ordered &&
                    item.origin != NOWHERE;
        if (item.age < OLDEST && !replay_has_ended(visit, &item) && !is_answered(visit, &item))
            facts->items[kept++] = item;
    }
    facts->count = kept;
}

/* Addresses are translated in order. So when this access may overwrite the source of an earlier
 * one, that one and all before it can no longer be replayed. */
static void end_overtaken_replays(const struct visit *visit) {
    const struct touch *const result =
        graph_find_touch(visit->graph, visit->step, ROLE_WRITE, ANY_VECTOR);
    struct counts counts = counts_any();
    for (uint32_t i = 0; result && i < visit->facts->count; i++) {
        const struct pending *const item = &visit->facts->items[i];
        if (item->row == IN_REPLAYS && touch_overlaps(result, item->first, item->count))
            counts.most[COUNTER_X] = (uint8_t)MIN(counts.most[COUNTER_X], item->age);
    }
    apply_wait(visit->facts, counts);
}

static unsigned files_held_in(enum access_queue queue) {
    switch (queue_traits[queue].counter) {
    case COUNTER_VA_VDST:
    case COUNTER_VM_VSRC: return ANY_VECTOR;
    case COUNTER_EXP: return ANY_VECTOR | FILE_EXEC;
    default: return ANY_VECTOR | ANY_SCALAR | FILE_SCC;
    }
}

static void join_queue(const struct visit *visit, enum access_queue queue) {
    const uint64_t kinds = visit->step->kinds;
    const bool holds_sources = queue_traits[queue].holds_sources;
    struct pending item = {(uint8_t)queue, .count = 1, .origin = visit->index};
    /* A kernel may read one buffer while the other waves fill another, so only its stores must be
     * over at a barrier. */
    if (queue == IN_LDS && (kinds & KIND(DS)) &&
        (kinds & (KIND(STORE) | (linter_has_body(visit->linter) ? KIND(LOAD) : 0)))) {
        item.first = LDS_IN_USE;
        facts_add(visit->facts, item);
    }
    if ((kinds & KIND(LDS_COPY)) && (kinds & KIND(LOAD)) && !holds_sources &&
        (visit->facts->marks[QUEUES_WITHOUT_COPY] >> queue & 1)) {
        item.first = FIRST_LDS_COPY;
        facts_add(visit->facts, item);
        visit->facts->marks[QUEUES_WITHOUT_COPY] &= ~(UINT64_C(1) << queue);
    }
    const bool is_store = queue == IN_REPLAYS && !(visit->queues >> IN_LOADS & 1);
    item.tag = (uint16_t)(is_store ? TAG_STORE : tag_of(visit->step));
    FOR_EACH_TOUCH (touch, visit->graph, visit->step) {
        const bool is_source = (touch->roles & ROLE_READ) && touch->slot != SLOT_RESULT;
        if (!(holds_sources ? is_source : touch->roles & ROLE_WRITE) ||
            !(touch->file & files_held_in(queue)))
            continue;
        pending_cover(&item, touch);
        facts_add(visit->facts, item);
    }
}

/* Past a barrier, LDS also holds what other waves have stored on other paths. */
static void note_lds_stores(uint64_t kinds, struct facts *facts) {
    const bool stores = (kinds & KIND(STORE)) && (kinds & (KIND(DS) | KIND(FLAT)));
    if (stores)
        facts->marks[FLAGS] |= LDS_WAS_STORED;
    if (stores || ((kinds & KIND(BARRIER)) && (facts->marks[FLAGS] & LDS_WAS_STORED)))
        fill_lds(facts);
}

static void start_accesses(const struct visit *visit) {
    if (visit->queues >> IN_REPLAYS & 1)
        end_overtaken_replays(visit);
    age_items(visit);
    for (uint32_t queues = visit->queues; queues; queues &= queues - 1)
        join_queue(visit, (enum access_queue)__builtin_ctz(queues));
}

static void set_scheduling_mode(const struct step *step, struct facts *facts) {
    if (step_hardware_register(step) != HWREG_SCHEDULING_MODE)
        return;
    facts->marks[FLAGS] &= ~(uint64_t)IS_EXPERT;
    facts->marks[FLAGS] |= (step->setting & 3) == EXPERT_MODE ? IS_EXPERT : 0;
}

static void visit_step(struct visit *visit) {
    const struct step *const step = visit->step;
    struct facts *const facts = visit->facts;
    visit->queues = queues_of(visit->target, step, facts->marks[FLAGS] & IS_EXPERT);
    if (facts->count && (step->kinds & KIND(WAIT)))
        apply_wait(facts, counts_after(visit->target, step));
    if (facts->count)
        check_step(visit);
    if (visit->graph->kinds & KIND(LDS_COPY))
        note_lds_stores(step->kinds, facts);
    if (visit->queues || step_is(step, OP_S_BARRIER_WAIT))
        start_accesses(visit);
    if ((step->kinds & KIND(SETREG)) && target_in(visit->target, FROM_GFX12))
        set_scheduling_mode(step, facts);
    /* A callee waits for everything. An unknown word may do so too. */
    if (step->kinds & (KIND(CALL) | KIND(UNKNOWN))) {
        facts->count = 0;
        fill_lds(facts);
    }
}

static void visit_block(void *linter, const struct block *block, struct facts *facts) {
    const struct graph *const graph = &((struct linter *)linter)->graph;
    struct visit visit = {linter, graph, graph->isa.target, facts};
    for (visit.index = block->first; visit.index < block->end; visit.index++) {
        visit.step = graph_step(graph, visit.index);
        visit_step(&visit);
    }
    const struct step *const last = graph_step(graph, block->end - 1);
    const bool goes_past_end =
        block->end == graph_step_count(graph) && last->exit <= EXIT_BRANCHES_OR_GOES_ON;
    if (linter_has_body(linter) &&
        (goes_past_end || last->destination == (int32_t)graph_word_count(graph)))
        check_body_end(&visit);
}

/* A caller does not wait for its loads: that is the first thing that a function does. */
static void add_callers_loads(struct facts *facts) {
    enum { RUN = 128 };
    struct pending item = {IN_SCALAR, .count = ARGUMENT_SGPRS, BOTH_HALVES, NOWHERE};
    facts_add(facts, item);
    item.count = RUN;
    for (unsigned first = REG_V0; first < REG_A0; first += RUN) {
        item.first = (uint16_t)first;
        item.row = IN_LOADS;
        facts_add(facts, item);
        item.row = IN_LDS;
        facts_add(facts, item);
    }
}

void check_waits(struct linter *linter) {
    const enum code_context code = linter->request.code;
    struct facts facts;
    facts_clear(&facts);
    if (code == CODE_KERNEL || code == CODE_PROBE_BODY)
        facts.marks[QUEUES_WITHOUT_COPY] = UINT64_MAX;
    if (code == CODE_FUNCTION)
        add_callers_loads(&facts);
    linter_follow(linter, visit_block, linter, &facts);
}
