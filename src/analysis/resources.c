/* Code that disagrees with its kernel's descriptor. Each disagreement is told once, at the first
 * instruction that shows it. */
#include "analysis/checks.h"

/* gfx9 keeps these at the top of the allocation, in this order downwards: VCC, XNACK_MASK and
 * FLAT_SCRATCH. */
enum { REG_FLAT_SCRATCH = 102 };

/* What the steps that can run do, as far as it takes all of them to tell. */
struct survey {
    struct registers used;
    const struct step *first_call;
    uint32_t named_sgprs;
    bool allocates_vgprs;  /* with s_alloc_vgpr */
    bool names_exec_hi;    /* on its own, as code that works on each half of a wave does */
    uint16_t scratch_base; /* the SGPR where the descriptor of scratch stays, or REG_NULL */
};

struct pass {
    struct linter *linter;
    const struct allocation *allocation;
    struct survey survey;
    struct registers limits;
    uint64_t told; /* a rule_bit for each */
};

/* Compilers move the descriptor's upper half in one piece, and then leave it alone. */
static void follow_scratch_base(const struct graph *graph, const struct step *step,
                                struct survey *survey) {
    const struct touch *const source = graph_find_touch(graph, step, ROLE_SOURCE0, FILE_SGPR);
    const struct touch *const result = graph_find_touch(graph, step, ROLE_WRITE, FILE_SGPR);
    if (result && source && step_is(step, OP_S_MOV_B64) && source->first == 2 &&
        survey->scratch_base == 0 && result->first % 4 == 2)
        survey->scratch_base = (uint16_t)(result->first - 2);
    else if (result && touch_overlaps(result, survey->scratch_base + 2U, 2))
        survey->scratch_base = REG_NULL;
}

static void survey_step(struct pass *pass, const struct step *step) {
    const struct graph *const graph = &pass->linter->graph;
    struct survey *const survey = &pass->survey;
    survey->allocates_vgprs |= step_is(step, OP_S_ALLOC_VGPR);
    if (!survey->first_call && (step->kinds & KIND(CALL)))
        survey->first_call = step;
    if (survey->scratch_base != REG_NULL)
        follow_scratch_base(graph, step, survey);
    FOR_EACH_TOUCH (touch, graph, step) {
        registers_cover_touch(graph->isa.target, &survey->used, touch);
        survey->names_exec_hi |= touch->first == REG_EXEC + 1;
        if (touch->first >= REG_FLAT_SCRATCH && touch->first < REG_TTMP0)
            survey->named_sgprs = MAX(survey->named_sgprs, REG_TTMP0 - (touch->first & ~1U));
    }
}

static void tell_once(struct pass *pass, const struct step *step, struct defect defect) {
    if (pass->told & rule_bit(defect.rule))
        return;
    pass->told |= rule_bit(defect.rule);
    defect.step = graph_index_of(&pass->linter->graph, step);
    defect.origin = NOWHERE;
    linter_add(pass->linter, &defect);
}

/* Tells of each file in which `used` exceeds the limit, and then lifts that limit. */
static void compare_counts(struct pass *pass, struct defect defect, struct registers used,
                           struct registers all) {
    const bool is_call = !defect.touch.count;
    const struct {
        uint32_t used, all, *limit;
        const char *wording, *for_call;
    } files[] = {
#define WORDINGS(file, remedy)                                                                     \
    "$s uses $r, but the descriptor allows $h " file "\nthe code needs $n: raise " remedy,         \
        "the functions that the kernel calls need $n " file                                        \
        ", but the descriptor allows $h\nraise " remedy
        {used.vgprs, all.vgprs, &pass->limits.vgprs,
         WORDINGS("VGPRs", ".amdhsa_next_free_vgpr, and .amdhsa_accum_offset if there is one")},
        {used.agprs, all.agprs, &pass->limits.agprs, WORDINGS("AGPRs", ".amdhsa_next_free_vgpr")},
        {used.sgprs, all.sgprs, &pass->limits.sgprs, WORDINGS("SGPRs", ".amdhsa_next_free_sgpr")},
#undef WORDINGS
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (files[i].used <= *files[i].limit)
            continue;
        defect.wording = is_call ? files[i].for_call : files[i].wording;
        defect.has = *files[i].limit;
        defect.needs = files[i].all;
        linter_add(pass->linter, &defect);
        *files[i].limit = UINT32_MAX;
    }
}

static void check_registers(struct pass *pass, const struct step *step) {
    const struct graph *const graph = &pass->linter->graph;
    FOR_EACH_TOUCH (touch, graph, step) {
        struct registers used = {0};
        registers_cover_touch(graph->isa.target, &used, touch);
        compare_counts(
            pass,
            (struct defect){RULE_REGISTERS, graph_index_of(graph, step), NOWHERE, .touch = *touch},
            used, pass->survey.used);
    }
}

static bool check_callees(struct pass *pass, cop_message *error) {
    const struct graph *const graph = &pass->linter->graph;
    const uint32_t call = graph_index_of(graph, pass->survey.first_call);
    struct registers need;
    if (!callees_need(&pass->linter->callees, pass->allocation->object, graph,
                      pass->allocation->address, &need, error))
        return false;
    compare_counts(pass, (struct defect){RULE_REGISTERS, call, NOWHERE}, need, need);
    return true;
}

static void check_memory(struct pass *pass, const struct step *step) {
    const uint64_t kinds = step->kinds;
    if (!(kinds & (KIND(LOAD) | KIND(STORE))))
        return;
    if (!pass->allocation->has_lds && (kinds & (KIND(DS) | KIND(LDS_COPY))) && !(kinds & KIND(GDS)))
        tell_once(pass, step,
                  (struct defect){RULE_LDS_SIZE,
                                  .wording = "$s uses LDS, but the kernel declares none\nset its "
                                             "size, as 'cop patch --in FILE --lds BYTES' does, "
                                             "unless each launch gives it"});
    bool uses_scratch = opcode_space(step->op) == SPACE_SCRATCH;
    FOR_EACH_TOUCH (touch, &pass->linter->graph, step)
        uses_scratch |= (kinds & KIND(VMEM)) && opcode_space(step->op) == SPACE_BUFFER &&
                        touch->slot == SLOT_BASE && touch->first == pass->survey.scratch_base;
    if (uses_scratch && !pass->allocation->has_scratch)
        tell_once(pass, step,
                  (struct defect){RULE_SCRATCH_SIZE,
                                  .wording = "$s uses scratch, but the kernel declares none, or "
                                             "does not enable it\nset .amdhsa_private_segment_"
                                             "fixed_size and the metadata's size, and enable the "
                                             "private segment"});
}

/* The words do not say how wide a VALU's masks are, but the SALU's work on EXEC does. A plain move
 * of EXEC does no harm in either size. */
static void check_masks(struct pass *pass, const struct step *step) {
    const struct graph *const graph = &pass->linter->graph;
    const struct touch *const result = graph_find_touch(graph, step, ROLE_NAMED_WRITE, ANY_SCALAR);
    const struct touch *const exec = graph_find_touch(graph, step, ROLE_READ, FILE_EXEC);
    if (!result || !exec || result->count == graph->isa.wave / 32 || step_is(step, OP_S_MOV_B32) ||
        step_is(step, OP_S_MOV_B64) ||
        !graph_find_touch(graph, step, ROLE_WRITE, FILE_EXEC | FILE_VCC) ||
        (exec->slot < SLOT_COUNT && exec->count != result->count) ||
        (graph->isa.wave == 64 && pass->survey.names_exec_hi))
        return;
    tell_once(pass, step,
              (struct defect){RULE_WAVE_SIZE,
                              .wording = "$s works on a mask of $h lanes, but the descriptor asks "
                                         "for wave$n\nmake the code and .amdhsa_wavefront_size32 "
                                         "agree",
                              .has = 32U * result->count, .needs = graph->isa.wave});
}

/* gfx90a reads the amount as a pair of registers. Source: fixShift64HighRegBug in LLVM 22. */
static void check_shift(struct pass *pass, const struct step *step) {
    const struct registers *const registers = &pass->allocation->registers;
    const struct touch *const amount =
        graph_find_touch(&pass->linter->graph, step, ROLE_SOURCE0, FILE_VGPR);
    if ((step_is(step, OP_V_LSHLREV_B64) || step_is(step, OP_V_LSHRREV_B64) ||
         step_is(step, OP_V_ASHRREV_I64)) &&
        amount && amount->first % 8 == 7 && amount->first + 1U - REG_V0 == registers->vgprs)
        linter_add(pass->linter,
                   &(struct defect){RULE_SHIFT64, graph_index_of(&pass->linter->graph, step),
                                    NOWHERE,
                                    "hazard: $s takes its amount from $r, the last VGPR, which "
                                    "gfx90a gets wrong\nuse another register, or allocate more",
                                    *amount});
}

static void check_step(struct pass *pass, const struct step *step) {
    const struct target *const target = pass->linter->graph.isa.target;
    check_memory(pass, step);
    if ((step->kinds & KIND(SALU_TO_SGPR)) && target_in(target, WITH_WAVE32))
        check_masks(pass, step);
    if (target_in(target, GFX90A))
        check_shift(pass, step);
}

static void visit_steps(struct pass *pass, void (*visit)(struct pass *, const struct step *)) {
    const struct graph *const graph = &pass->linter->graph;
    for (uint32_t i = 0; i < graph_block_count(graph); i++) {
        const struct block *const block = graph_block(graph, i);
        for (uint32_t j = block->first; block->is_reached && j < block->end; j++)
            visit(pass, graph_step(graph, j));
    }
}

bool check_resources(struct linter *linter, cop_message *error) {
    const struct allocation *const allocation = linter->request.allocation;
    const bool is_gfx9 = target_in(linter->graph.isa.target, ANY_GFX9);
    const bool seeks_scratch = allocation->has_scratch_buffer && !allocation->has_scratch;
    struct pass pass = {linter, allocation, {.scratch_base = seeks_scratch ? 0 : REG_NULL}};
    visit_steps(&pass, survey_step);
    const struct registers used = pass.survey.used;
    pass.limits = allocation->registers;
    if (pass.survey.allocates_vgprs)
        pass.limits.vgprs = UINT32_MAX;
    if (is_gfx9)
        pass.limits.sgprs -= pass.survey.named_sgprs;
    if (used.vgprs > pass.limits.vgprs || used.agprs > pass.limits.agprs ||
        used.sgprs > pass.limits.sgprs)
        visit_steps(&pass, check_registers);
    visit_steps(&pass, check_step);
    return !pass.survey.first_call || check_callees(&pass, error);
}
