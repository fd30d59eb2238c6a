/* The rules of the analysis, and what they find. */
#ifndef ANALYSIS_DEFECT_H
#define ANALYSIS_DEFECT_H

#include "analysis/graph.h"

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

enum { CURE_SIZE = 112 };

/* One finding. Its cure is the code that would mend it, if inserting any can. */
struct defect {
    enum lint_rule rule;
    uint32_t step;
    uint32_t origin; /* the step that it clashes with, or NOWHERE */
    /* The text, and after a '\n' a remedy other than the cure. It may hold:
     *   $s, $o  the step and the origin, as subjects       $r      the registers
     *   $p      the origin's place, with its preposition   $v      "reads" or "overwrites"
     *   $m      the step's mnemonic                        $h, $n  the two numbers
     *   $d      `has` as a number of wait states           $w      `needs` as a word */
    const char *wording;
    struct touch touch; /* the step's registers that it is about */
    uint32_t has;
    uint32_t needs;
    uint8_t missing_wait_states; /* where the cure is s_nop */
    bool cure_follows;           /* the cure goes after the step, and not before it */
    char cure[CURE_SIZE];        /* lines of assembly to insert; empty if none would help */
};

/* Adds a line to the cure. */
PRINTF_LIKE(2, 3) void cure_add(struct defect *defect, const char *format, ...);

/* Where in the code the cure goes, in bytes. */
uint32_t defect_cure_offset(const struct graph *graph, const struct defect *defect);

/* Names steps by their lines. Without the function, they go by their offsets. */
struct step_lines {
    uint32_t (*line_of)(const void *context, const struct step *step);
    const void *context;
};

/* Writes the text and the remedy. */
void defect_describe(const struct graph *graph, const struct defect *defect,
                     struct step_lines lines, cop_message *message);

#endif
