/* Finds what will go wrong when code runs, on any path through it. */
#ifndef ANALYSIS_LINT_H
#define ANALYSIS_LINT_H

#include "analysis/allocation.h"
#include "analysis/callees.h"
#include "analysis/defect.h"
#include "analysis/flow.h"

/* What comes before and after the code. */
enum code_context {
    CODE_KERNEL,
    CODE_FUNCTION,   /* follows LLVM's calling convention */
    CODE_PROBE_BODY, /* the probe kernel waits for LDS and loads after it */
    CODE_PATCH,      /* a body within code that is not known */
};

struct lint_request {
    enum code_context code;
    bool may_replay;                     /* XNACK is on, or may be */
    uint64_t disabled;                   /* a rule_bit for each rule that is switched off */
    const struct allocation *allocation; /* NULL where it is not known */
};

static inline bool target_id_may_replay(const struct target_id *id) {
    return id->xnack == FEATURE_ANY || id->xnack == FEATURE_ON;
}

/* All zeros is a new one. It keeps its memory from one code to the next. */
struct linter {
    struct graph graph;
    struct lint_request request;
    struct buffer defects; /* of struct defect, in the order of their steps */
    struct flow flow;
    struct callees callees;
};

/* Builds the graph of the code and runs every check on it. */
bool lint_code(struct linter *linter, struct isa isa, const void *code, size_t words,
               const struct lint_request *request, cop_message *error);
void linter_free(struct linter *linter);

static inline size_t linter_count(const struct linter *linter) {
    return linter->defects.size / sizeof(struct defect);
}

static inline const struct defect *linter_defect(const struct linter *linter, size_t index) {
    return (const struct defect *)linter->defects.data + index;
}

#endif
