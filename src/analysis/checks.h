/* The passes that lint_code runs on a graph, and what they share. */
#ifndef ANALYSIS_CHECKS_H
#define ANALYSIS_CHECKS_H

#include "analysis/lint.h"

void check_paths(struct linter *linter);
void check_waits(struct linter *linter);
void check_unset_m0(struct linter *linter);
void check_hazards(struct linter *linter);
void check_sgpr_hazards(struct linter *linter);
void check_sequences(struct linter *linter);
void check_partial_forwarding(struct linter *linter);
void check_wave_size(struct linter *linter);

/* These need the request's allocation. For the last two, it must be a kernel's. */
void check_scratch_use(struct linter *linter);
bool check_lds_use(struct linter *linter, cop_message *error);
bool check_register_use(struct linter *linter, cop_message *error);

static inline bool linter_wants(const struct linter *linter, enum lint_rule rule) {
    return !(linter->request.disabled & rule_bit(rule));
}

static inline bool linter_has_body(const struct linter *linter) {
    return linter->request.code == CODE_PROBE_BODY || linter->request.code == CODE_PATCH;
}

/* By the calling convention, a function returns through s[30:31]. */
static inline bool linter_is_return(const struct linter *linter, const struct step *step) {
    enum { RETURN_ADDRESS = 30 };
    if (step->exit != EXIT_JUMPS || linter->request.code != CODE_FUNCTION)
        return false;
    const struct touch *const address =
        graph_find_touch(&linter->graph, step, ROLE_SOURCE0, FILE_SGPR);
    return address && address->first == RETURN_ADDRESS;
}

/* A defect that involves no second instruction. */
static inline struct defect defect_at(const struct linter *linter, enum lint_rule rule,
                                      const struct step *step, const char *wording) {
    return (struct defect){rule, graph_index_of(&linter->graph, step), NOWHERE, wording};
}

/* Keeps a defect, unless its rule is switched off or the facts of a flow are not final yet. */
void linter_add(struct linter *linter, const struct defect *defect);

/* The same for one that has no cure and no numbers. */
static inline void linter_report(struct linter *linter, enum lint_rule rule,
                                 const struct step *step, const char *wording) {
    const struct defect defect = defect_at(linter, rule, step, wording);
    linter_add(linter, &defect);
}

/* Runs a pass over every path. */
void linter_follow(struct linter *linter, flow_visitor *visit, void *context,
                   const struct facts *at_entry);

#endif
