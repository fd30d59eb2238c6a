/* A hazard: two instructions that go wrong unless something parts them. */
#ifndef ANALYSIS_HAZARD_H
#define ANALYSIS_HAZARD_H

#include "analysis/defect.h"

/* Matches the instructions that have any of the first kinds, and none of the second. */
struct kind_filter {
    uint64_t any;
    uint64_t none;
};

static inline bool filter_matches(struct kind_filter kind_filter, uint64_t kinds) {
    return (kinds & kind_filter.any) && !(kinds & kind_filter.none);
}

/* What the distance between the two counts. UNTIL_CURED counts nothing. */
enum measure { WAIT_STATES, VALUS, SGPR_WRITES, UNTIL_CURED };

/* What the second instruction does with the registers of the first. */
struct meeting {
    const struct target *target;
    const struct step *first;
    const struct step *second;
    const struct touch *touch; /* of the second; NULL if no register links them */
    bool is_same_range;
};

/* A row of hazard_rows.c. */
struct hazard {
    enum lint_rule rule;
    unsigned families;
    struct kind_filter first;
    struct kind_filter second;
    /* The hazard needs a register of these files that both touch, in these roles. With no role for
     * the second, only the first must touch one. */
    uint16_t first_roles;
    uint16_t second_roles;
    uint8_t files;
    uint8_t distance; /* that is safe; if there is `needs`, the most that it returns */
    uint8_t measure;  /* enum measure */
    bool spares_gfx115x;
    unsigned (*needs)(const struct meeting *meeting);

    uint64_t via;            /* it arises only with one of these kinds in between */
    struct kind_filter ends; /* any of these in between ends it */
    uint64_t ends_twice;     /* and so does the second of these */
    bool only_nearest;       /* for each register, only the latest `first` that touches it counts */

    /* The kind of instruction to put between them. 0 stands for s_nop, or for v_nop where the
     * distance counts VALUs. */
    uint64_t cure;
    const char *wording;
};

extern const struct hazard hazards[];
extern const size_t hazard_count;

enum { MOST_HAZARDS = 64 };

#endif
