/* The rules of the analysis, and their names. */
#ifndef ANALYSIS_RULES_H
#define ANALYSIS_RULES_H

#include "base/message.h"

enum lint_rule {
#define RULE(id, name, summary) RULE_##id,
#include "analysis/rules.def"
#undef RULE
    RULE_COUNT,
};
_Static_assert(RULE_COUNT <= 64, "a set of rules is 64 bits");

static inline uint64_t rule_bit(enum lint_rule rule) {
    return UINT64_C(1) << rule;
}

const char *rule_name(enum lint_rule rule);
const char *rule_summary(enum lint_rule rule);

static inline bool rule_is_note(enum lint_rule rule) {
    return rule == RULE_NOT_FOLLOWED || rule == RULE_NOT_DECODED;
}

/* Adds the rules of a list such as "dpp-vgpr,wait-barrier" to a set. */
bool rules_parse(const char *list, uint64_t *rules, cop_message *error);

#endif
