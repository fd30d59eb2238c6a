/* Registers beyond a kernel's allocation. Each register file is reported once, at the first
 * instruction that exceeds it. */
#include "analysis/checks.h"

/* gfx9 keeps these at the top of the allocation, in this order downwards: VCC, XNACK_MASK and
 * FLAT_SCRATCH. */
enum { REG_FLAT_SCRATCH = 102 };

struct survey {
    struct registers used;
    struct registers limits;
    const struct step *first_call;
};

static struct survey survey_of(const struct graph *graph, const struct allocation *allocation) {
    struct survey survey = {.limits = allocation->registers};
    uint32_t named_sgprs = 0;
    FOR_EACH_REACHED_STEP (step, graph) {
        if (step_is(step, OP_S_ALLOC_VGPR))
            survey.limits.vgprs = UINT32_MAX;
        if (!survey.first_call && (step->kinds & KIND(CALL)))
            survey.first_call = step;
        FOR_EACH_TOUCH (touch, graph, step) {
            registers_cover_touch(graph->isa.target, &survey.used, touch);
            if (touch->first >= REG_FLAT_SCRATCH && touch->first < REG_TTMP0)
                named_sgprs = MAX(named_sgprs, REG_TTMP0 - (touch->first & ~1U));
        }
    }
    if (target_in(graph->isa.target, ANY_GFX9))
        survey.limits.sgprs -= named_sgprs;
    return survey;
}

#define WORDINGS(file, remedy)                                                                     \
    "$s uses $r, but the descriptor allows $h " file "\nthe code needs $n: raise " remedy,         \
        "the functions that the kernel calls need $n " file                                        \
        ", but the descriptor allows $h\nraise " remedy

/* Reports each file in which `used` exceeds the limit, and then lifts that limit. A defect without
 * a touch is about the functions that the kernel calls. */
static void compare_counts(struct linter *linter, struct defect defect, struct registers used,
                           struct survey *survey) {
    const struct {
        uint32_t used, all, *limit;
        const char *wording, *for_call;
    } files[] = {
        {used.vgprs, survey->used.vgprs, &survey->limits.vgprs,
         WORDINGS("VGPRs", ".amdhsa_next_free_vgpr, and .amdhsa_accum_offset if there is one")},
        {used.agprs, survey->used.agprs, &survey->limits.agprs,
         WORDINGS("AGPRs", ".amdhsa_next_free_vgpr")},
        {used.sgprs, survey->used.sgprs, &survey->limits.sgprs,
         WORDINGS("SGPRs", ".amdhsa_next_free_sgpr")},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (files[i].used <= *files[i].limit)
            continue;
        defect.wording = defect.touch.count ? files[i].wording : files[i].for_call;
        defect.has = *files[i].limit;
        defect.needs = MAX(files[i].used, files[i].all);
        linter_add(linter, &defect);
        *files[i].limit = UINT32_MAX;
    }
}

static void find_first_uses(struct linter *linter, struct survey *survey) {
    const struct graph *const graph = &linter->graph;
    FOR_EACH_REACHED_STEP (step, graph) {
        FOR_EACH_TOUCH (touch, graph, step) {
            const struct defect defect = {RULE_REGISTERS, graph_index_of(graph, step), NOWHERE,
                                          .touch = *touch};
            struct registers used = {0};
            registers_cover_touch(graph->isa.target, &used, touch);
            compare_counts(linter, defect, used, survey);
        }
    }
}

/* gfx90a reads the amount as a pair of registers. Source: fixShift64HighRegBug in LLVM 22. */
static void check_shifts(struct linter *linter, uint32_t vgprs) {
    const struct graph *const graph = &linter->graph;
    FOR_EACH_REACHED_STEP (step, graph) {
        if (!step_is(step, OP_V_LSHLREV_B64) && !step_is(step, OP_V_LSHRREV_B64) &&
            !step_is(step, OP_V_ASHRREV_I64))
            continue;
        const struct touch *const amount = graph_find_touch(graph, step, ROLE_SOURCE0, FILE_VGPR);
        if (amount && amount->first + 1U - REG_V0 == vgprs)
            linter_add(linter,
                       &(struct defect){RULE_SHIFT64, graph_index_of(graph, step), NOWHERE,
                                        "hazard: $s takes its amount from $r, the last VGPR, which "
                                        "gfx90a gets wrong\nuse another register, or allocate more",
                                        *amount});
    }
}

bool check_register_use(struct linter *linter, cop_message *error) {
    const struct graph *const graph = &linter->graph;
    const struct allocation *const allocation = linter->request.allocation;
    struct survey survey = survey_of(graph, allocation);
    struct registers need;
    if (survey.used.vgprs > survey.limits.vgprs || survey.used.agprs > survey.limits.agprs ||
        survey.used.sgprs > survey.limits.sgprs)
        find_first_uses(linter, &survey);
    if (target_in(graph->isa.target, GFX90A) && allocation->registers.vgprs % 8 == 0)
        check_shifts(linter, allocation->registers.vgprs);
    if (!survey.first_call)
        return true;
    if (!callees_need(&linter->callees, allocation->object, graph, allocation->kernel->code_address,
                      &need, error))
        return false;
    compare_counts(
        linter, (struct defect){RULE_REGISTERS, graph_index_of(graph, survey.first_call), NOWHERE},
        need, &survey);
    return true;
}
