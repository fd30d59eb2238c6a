/* Once a VALU has read an SGPR, a later write of it may not reach the next reader without a wait.
 * gfx11 has this in wave64, for an SGPR read as a lane mask (fixVALUMaskWriteHazard in LLVM 22's
 * GCNHazardRecognizer). gfx120x has it for any read, by pairs of SGPRs (AMDGPUWaitSGPRHazards).
 *
 * The marks are the SGPRs that a VALU has read. An item is a write of one, and its row the kind of
 * wait that it needs. */
#include "analysis/checks.h"
#include "analysis/counters.h"

enum { WATCHED_FILES = FILE_SGPR | FILE_VCC };

static bool is_marked(const struct facts *facts, unsigned code) {
    return facts->marks[code / 64] >> code % 64 & 1;
}

static void set_marks(struct facts *facts, unsigned first, unsigned count, bool value) {
    for (unsigned code = first; code < MIN(first + count, SCALAR_REGISTERS); code++) {
        facts->marks[code / 64] &= ~(UINT64_C(1) << code % 64);
        facts->marks[code / 64] |= (uint64_t)value << code % 64;
    }
}

static void end_writes(struct facts *facts, uint64_t waits) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < facts->count; i++)
        if (!(waits >> facts->items[i].row & 1))
            facts->items[kept++] = facts->items[i];
    facts->count = kept;
}

/* Of VCC, only the last write counts. */
static void forget_vcc(struct facts *facts) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < facts->count; i++)
        if ((facts->items[i].first & ~1U) != REG_VCC)
            facts->items[kept++] = facts->items[i];
    facts->count = kept;
}

static void start_write(struct facts *facts, const struct step *step, uint32_t index,
                        const struct touch *touch) {
    const enum kind wait = !(step->kinds & KIND(VALU)) ? KIND_WAIT_SA_SDST
                           : touch->file == FILE_VCC   ? KIND_WAIT_VA_VCC
                                                       : KIND_WAIT_VA_SDST;
    facts_add(facts, (struct pending){(uint8_t)wait, .first = touch->first, .count = touch->count,
                                      .origin = index});
}

/* A SALU needs no wait for a VALU's write, since the hardware stalls it. With `everything`, all
 * writes must land: the step jumps to code that cannot know of them. */
static void check_reads(struct linter *linter, uint32_t index, struct facts *facts,
                        bool everything) {
    const struct graph *const graph = &linter->graph;
    const struct step *const step = graph_step(graph, index);
    const bool is_gfx11 = target_in(graph->isa.target, GFX11XX);
    struct defect defect = {is_gfx11 ? RULE_MASK_WRITE : RULE_SGPR_READ, index};
    uint64_t waits = 0;
    for (const struct pending *item = facts->items; item < facts->items + facts->count; item++) {
        if (everything && !waits) {
            defect.origin = item->origin;
            defect.wording = "hazard: $s leaves the code before the write by $o has landed";
        }
        waits |= (uint64_t)everything << item->row;
        FOR_EACH_TOUCH (touch, graph, step) {
            if (!(touch->roles & ROLE_READ) || !touch_overlaps(touch, item->first, item->count) ||
                (item->row != KIND_WAIT_SA_SDST && !(step->kinds & KIND(VALU))))
                continue;
            waits |= UINT64_C(1) << item->row;
            defect.origin = item->origin;
            defect.touch = *touch;
            defect.wording = "hazard: $s may read the old value of $r, which $o wrote after a "
                             "vector instruction had read it";
        }
    }
    if (!waits)
        return;
    cure_add_alu_wait(&defect, graph->isa.target, waits);
    linter_add(linter, &defect);
    end_writes(facts, waits);
}

static void visit_gfx11_step(struct linter *linter, uint32_t index, struct facts *facts) {
    const struct step *const step = graph_step(&linter->graph, index);
    const bool is_alu = (step->kinds & (KIND(VALU) | KIND(SALU) | KIND(CONTROL))) != 0;
    if (facts->count && is_alu)
        check_reads(linter, index, facts, false);
    FOR_EACH_TOUCH (touch, &linter->graph, step) {
        if (!(touch->roles & ROLE_WRITE) || !(touch->file & WATCHED_FILES))
            continue;
        if (is_alu && (is_marked(facts, touch->first) ||
                       (touch->count > 1 && is_marked(facts, touch->first + 1U))))
            start_write(facts, step, index, touch);
        set_marks(facts, touch->first, touch->count, false);
    }
    const struct touch *const mask =
        graph_find_touch(&linter->graph, step, ROLE_MASK_READ, WATCHED_FILES);
    if (mask && (step->kinds & KIND(VALU)))
        set_marks(facts, mask->first, mask->count, true);
}

/* While a SALU waits for a VALU's write, the other writes of VALUs land too. */
static void note_reads(const struct graph *graph, const struct step *step, struct facts *facts) {
    FOR_EACH_TOUCH (touch, graph, step) {
        if (!(touch->roles & ROLE_READ) || !(touch->file & WATCHED_FILES))
            continue;
        if (step->kinds & KIND(VALU))
            set_marks(facts, touch->first & ~1U, 2, true);
        else if (is_marked(facts, touch->first))
            end_writes(facts, touch->file == FILE_VCC ? KIND(WAIT_VA_VCC) : KIND(WAIT_VA_SDST));
    }
}

static void visit_gfx12_step(struct linter *linter, uint32_t index, struct facts *facts) {
    const struct graph *const graph = &linter->graph;
    const struct step *const step = graph_step(graph, index);
    if ((step->kinds & (KIND(SMEM) | KIND(VMEM))) && !(step->kinds & KIND(FLAT_FORMAT)))
        facts->count = 0;
    if (!(step->kinds & (KIND(VALU) | KIND(SALU) | KIND(CONTROL))))
        return;
    if (facts->count)
        check_reads(linter, index, facts, step->exit == EXIT_JUMPS || (step->kinds & KIND(CALL)));
    note_reads(graph, step, facts);
    if (step->kinds & KIND(CALL)) {
        set_marks(facts, 0, SCALAR_REGISTERS, true);
        return;
    }
    FOR_EACH_TOUCH (touch, graph, step) {
        if (!(touch->roles & ROLE_WRITE) || !(touch->file & WATCHED_FILES) ||
            !is_marked(facts, touch->first))
            continue;
        if (touch->file == FILE_VCC)
            forget_vcc(facts);
        start_write(facts, step, index, touch);
    }
}

static void visit_block(void *context, const struct block *block, struct facts *facts) {
    struct linter *const linter = context;
    const bool is_gfx11 = target_in(linter->graph.isa.target, GFX11XX);
    /* This many ds_nop in a row make gfx120x forget what its VALUs have read. */
    const unsigned enough_nops = linter->graph.isa.wave / 8;
    unsigned nops = 0;
    for (uint32_t i = block->first; i < block->end; i++) {
        const struct step *const step = graph_step(&linter->graph, i);
        nops = step_is(step, OP_DS_NOP) ? nops + 1 : 0;
        if (!is_gfx11 && nops >= enough_nops)
            set_marks(facts, 0, SCALAR_REGISTERS, false);
        if (step->kinds & KIND(UNKNOWN))
            facts->count = 0;
        else if (step->kinds & KIND(WAIT))
            end_writes(facts, step->kinds);
        if (is_gfx11)
            visit_gfx11_step(linter, i, facts);
        else
            visit_gfx12_step(linter, i, facts);
    }
}

void check_sgpr_hazards(struct linter *linter) {
    const struct isa isa = linter->graph.isa;
    const bool is_gfx12 = target_in(isa.target, GFX120X);
    struct facts facts;
    facts_clear(&facts);
    if (is_gfx12 && linter->request.code == CODE_FUNCTION)
        set_marks(&facts, 0, SCALAR_REGISTERS, true);
    if (is_gfx12 || (target_in(isa.target, GFX11XX) && isa.wave == 64))
        linter_follow(linter, visit_block, linter, &facts);
}
