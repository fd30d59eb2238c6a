/* Follows each instruction that may start a hazard until it is far enough behind. An item's row is
 * the hazard's, and its age the distance so far. Its stage is 1 once an instruction of the row's
 * `via` or `ends_twice` has passed. */
#include "analysis/checks.h"
#include "analysis/counters.h"
#include "analysis/hazard.h"
#include "isa/generated/sets.h"

struct pass {
    struct linter *linter;
    const struct graph *graph;
    uint8_t rows[MOST_HAZARDS]; /* those that this code can have */
    unsigned row_count;
    uint64_t first_kinds; /* of all those rows together */
};

/* What comes between two instructions: a step, or a cure. */
struct interval {
    uint64_t kinds;
    unsigned wait_states;
    unsigned valus;
};

/* Copies to LDS issue as vector ALU instructions do. */
static struct interval interval_of(const struct step *step) {
    const bool is_valu = (step->kinds & (KIND(VALU) | KIND(LDS_COPY))) != 0;
    return (struct interval){step->kinds | (is_valu ? KIND(VALU) : 0), step_wait_states(step),
                             is_valu};
}

static unsigned distance_of(const struct hazard *hazard, struct interval interval) {
    switch ((enum measure)hazard->measure) {
    case WAIT_STATES: return interval.wait_states;
    case VALUS: return interval.valus;
    case SGPR_WRITES: return (interval.kinds & (KIND(SALU_TO_SGPR) | KIND(VALU_TO_SGPR))) != 0;
    default: return 0;
    }
}

static void pass_over(struct facts *facts, struct interval interval) {
    uint32_t kept = 0;
    bool stages_changed = false;
    for (uint32_t i = 0; i < facts->count; i++) {
        struct pending item = facts->items[i];
        const struct hazard *const hazard = &hazards[item.row];
        item.age += distance_of(hazard, interval);
        if (item.age >= hazard->distance || filter_matches(hazard->ends, interval.kinds) ||
            (item.stage && (interval.kinds & hazard->ends_twice)))
            continue;
        if (!item.stage && (interval.kinds & (hazard->via | hazard->ends_twice))) {
            item.stage = 1;
            stages_changed = true;
        }
        facts->items[kept++] = item;
    }
    facts->count = kept;
    if (stages_changed)
        facts_sort(facts);
}

/* The hazard that a step is furthest from clearing. */
struct clash {
    const struct pending *item;
    const struct touch *touch;
    unsigned needs;
};

static void weigh(const struct pass *pass, const struct step *step, struct clash clash,
                  struct clash *worst) {
    const struct pending *const item = clash.item;
    const struct hazard *const hazard = &hazards[item->row];
    clash.needs = hazard->distance;
    if (hazard->needs)
        clash.needs = hazard->needs(&(struct meeting){
            pass->graph->isa.target, graph_step(pass->graph, item->origin), step, clash.touch,
            clash.touch && clash.touch->first == item->first && clash.touch->count == item->count});
    if (clash.needs > item->age &&
        (!worst->item || clash.needs - item->age > worst->needs - worst->item->age))
        *worst = clash;
}

static bool is_hidden(const struct facts *facts, const struct pending *item,
                      const struct touch *touch) {
    for (const struct pending *other = facts->items; other < facts->items + facts->count; other++)
        if (other->row == item->row && other->age < item->age && pending_meets(other, touch))
            return true;
    return false;
}

static struct clash find_clash(const struct pass *pass, const struct step *step,
                               const struct facts *facts) {
    struct clash worst = {0};
    for (const struct pending *item = facts->items; item < facts->items + facts->count; item++) {
        const struct hazard *const hazard = &hazards[item->row];
        if (!filter_matches(hazard->second, step->kinds) || (hazard->via && !item->stage))
            continue;
        if (!hazard->second_roles)
            weigh(pass, step, (struct clash){item}, &worst);
        FOR_EACH_TOUCH (touch, pass->graph, step)
            if ((touch->roles & hazard->second_roles) && pending_meets(item, touch) &&
                !(hazard->only_nearest && is_hidden(facts, item, touch)))
                weigh(pass, step, (struct clash){item, touch}, &worst);
    }
    return worst;
}

/* Writes an instruction of this kind that leaves every register as it is. */
static void write_instruction(const struct graph *graph, uint64_t kind, struct defect *defect) {
    const struct touch *const source =
        graph_find_touch(graph, graph_step(graph, defect->step), ROLE_READ, FILE_VGPR);
    const unsigned ready = source ? source->first % 256U : 0;
    if (kind == KIND(VALU))
        cure_add(defect, "v_mov_b32 v%u, v%u", ready, ready);
    else if (kind == KIND(SALU))
        cure_add(defect, "s_mov_b32 null, 0");
    else if (kind == KIND(WRITES_VCC))
        cure_add(defect, "s_mov_b64 vcc, vcc");
    else if (kind == KIND(WAIT_STORES))
        cure_add(defect, "s_waitcnt_vscnt null, 0");
    else
        cure_add_alu_wait(defect, graph->isa.target, kind);
}

/* Returns what the cure puts between the two instructions. */
static struct interval write_cure(const struct pass *pass, const struct hazard *hazard,
                                  struct defect *defect) {
    enum { LONGEST_NOP = 16 };
    const unsigned missing = defect->needs - defect->has;
    if (hazard->cure) {
        write_instruction(pass->graph, hazard->cure, defect);
        return (struct interval){hazard->cure, 1, hazard->cure == KIND(VALU)};
    }
    if (hazard->measure == VALUS) {
        for (unsigned i = 0; i < missing; i++)
            cure_add(defect, "v_nop");
        return (struct interval){KIND(VALU) | KIND(V_NOP), missing, missing};
    }
    for (unsigned done = 0; done < missing; done += LONGEST_NOP)
        cure_add(defect, "s_nop %u", MIN(missing - done, LONGEST_NOP) - 1);
    defect->missing_wait_states = (uint8_t)missing;
    return (struct interval){KIND(CONTROL), missing};
}

/* Goes on as if each cure were there, so that one missing NOP gives one defect. */
static void check_step(const struct pass *pass, const struct step *step, struct facts *facts) {
    for (struct clash clash; (clash = find_clash(pass, step, facts)).item;) {
        const struct hazard *const hazard = &hazards[clash.item->row];
        struct defect defect = {hazard->rule,           graph_index_of(pass->graph, step),
                                clash.item->origin,     hazard->wording,
                                .has = clash.item->age, .needs = clash.needs};
        if (clash.touch)
            defect.touch = *clash.touch;
        const struct interval cure = write_cure(pass, hazard, &defect);
        linter_add(pass->linter, &defect);
        pass_over(facts, cure);
    }
}

static void start_hazard(const struct pass *pass, const struct step *step, uint8_t row,
                         struct facts *facts) {
    const struct hazard *const hazard = &hazards[row];
    struct pending item = {row, .origin = graph_index_of(pass->graph, step)};
    /* Where the distance depends on the first instruction, one of them cannot stand for another. */
    item.tag = hazard->needs ? (uint16_t)item.origin : 0;
    if (!hazard->first_roles) {
        facts_add(facts, item);
        return;
    }
    FOR_EACH_TOUCH (touch, pass->graph, step) {
        if (!(touch->roles & hazard->first_roles) || !(touch->file & hazard->files))
            continue;
        pending_cover(&item, touch);
        facts_add(facts, item);
    }
}

static void visit_block(void *context, const struct block *block, struct facts *facts) {
    const struct pass *const pass = context;
    for (uint32_t i = block->first; i < block->end; i++) {
        const struct step *const step = graph_step(pass->graph, i);
        if (facts->count) {
            check_step(pass, step, facts);
            pass_over(facts, interval_of(step));
        }
        if (step->kinds & (KIND(CALL) | KIND(UNKNOWN)))
            facts->count = 0;
        for (unsigned j = 0; (step->kinds & pass->first_kinds) && j < pass->row_count; j++)
            if (filter_matches(hazards[pass->rows[j]].first, step->kinds))
                start_hazard(pass, step, pass->rows[j], facts);
    }
}

static bool can_arise(const struct linter *linter, const struct hazard *hazard) {
    const struct target *const target = linter->graph.isa.target;
    const uint64_t kinds = linter->graph.kinds;
    return target_in(target, hazard->families) && (kinds & hazard->first.any) &&
           (kinds & hazard->second.any) && (!hazard->via || (kinds & hazard->via)) &&
           !(hazard->spares_gfx115x && target->set == SET_GFX1150) &&
           linter_wants(linter, hazard->rule);
}

void check_hazards(struct linter *linter) {
    struct pass pass = {linter, &linter->graph};
    struct facts facts;
    for (size_t i = 0; i < hazard_count; i++) {
        if (can_arise(linter, &hazards[i])) {
            pass.rows[pass.row_count++] = (uint8_t)i;
            pass.first_kinds |= hazards[i].first.any;
        }
    }
    facts_clear(&facts);
    if (pass.row_count)
        linter_follow(linter, visit_block, &pass, &facts);
}
