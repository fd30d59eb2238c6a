/* The passes that lint_code runs on a graph, and what they share. */
#ifndef ANALYSIS_CHECKS_H
#define ANALYSIS_CHECKS_H

#include "analysis/lint.h"

/* Where a function has its return address, by the calling convention. */
enum { RETURN_ADDRESS = 30 };

void check_paths(struct linter *linter);
void check_waits(struct linter *linter);
void check_hazards(struct linter *linter);
void check_sgpr_hazards(struct linter *linter);
void check_sequences(struct linter *linter);
void check_wave_size(struct linter *linter);

/* These need the request's allocation, and the last two a kernel's. */
void check_scratch_use(struct linter *linter);
bool check_lds_use(struct linter *linter, cop_message *error);
bool check_register_use(struct linter *linter, cop_message *error);

static inline bool linter_wants(const struct linter *linter, enum lint_rule rule) {
    return !(linter->request.disabled & rule_bit(rule));
}

static inline bool linter_has_body(const struct linter *linter) {
    return linter->request.code == CODE_PROBE_BODY || linter->request.code == CODE_PATCH;
}

/* Keeps a defect, unless its rule is switched off or a flow has yet to settle. */
void linter_add(struct linter *linter, const struct defect *defect);

/* Runs a pass over every path. */
void linter_follow(struct linter *linter, flow_visitor *visit, void *context,
                   const struct facts *at_entry);

#endif
