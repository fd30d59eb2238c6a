/* What a rule finds, and how that is put into words. */
#ifndef ANALYSIS_DEFECT_H
#define ANALYSIS_DEFECT_H

#include "analysis/graph.h"
#include "analysis/rules.h"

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
