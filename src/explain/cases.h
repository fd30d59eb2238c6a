/* A few telling rows of an instruction's trials, as a table. */
#ifndef EXPLAIN_CASES_H
#define EXPLAIN_CASES_H

#include "explain/syntax.h"
#include "explain/trials.h"

enum {
    MOST_CASES = 7,
    MOST_CASE_INPUTS = 4,
    MOST_CASE_COLUMNS = MOST_CASE_INPUTS + MOST_TARGET_GROUPS
};

/* The inputs come first, then a column for each group. The first row holds the headings. */
struct case_table {
    size_t rows; /* 0 if a lane's result does not follow from a few values of its own */
    size_t columns;
    char cells[1 + MOST_CASES][MOST_CASE_COLUMNS][64];
};

/* Rows on which the groups differ come first. `example` is for the target of the first group. */
void choose_cases(const struct trials *trials, const struct example *example,
                  struct case_table *table);

#endif
