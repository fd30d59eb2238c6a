/* The counters that waits test: what a wait asks of them, and how to write one. */
#ifndef ANALYSIS_COUNTERS_H
#define ANALYSIS_COUNTERS_H

#include "analysis/defect.h"

/* By their names on gfx12. Before that, vmcnt is COUNTER_LOAD, vscnt is COUNTER_STORE, and lgkmcnt
 * is both COUNTER_DS and COUNTER_KM. */
enum counter {
    COUNTER_LOAD,
    COUNTER_SAMPLE,
    COUNTER_BVH,
    COUNTER_STORE,
    COUNTER_EXP,
    COUNTER_DS,
    COUNTER_KM,
    COUNTER_X,
    COUNTER_VA_VDST,
    COUNTER_VM_VSRC,
    COUNTER_COUNT,
};

enum { ANY_COUNT = UINT8_MAX };

/* How high each counter may be once a wait is over. */
struct counts {
    uint8_t most[COUNTER_COUNT];
};

static inline struct counts counts_any(void) {
    struct counts counts;
    memset(&counts, ANY_COUNT, sizeof counts);
    return counts;
}

struct counts counts_after(const struct target *target, const struct step *step);

/* The kinds WAIT_ALL, WAIT_LGKM and so on that a wait has. */
uint64_t wait_kinds(const struct target *target, const struct step *step);

/* The highest count that a wait can ask for and still wait. */
unsigned counter_limit(const struct target *target, enum counter counter);

/* Each adds lines to a cure. `kinds` are those from WAIT_VM_VSRC on. */
void cure_add_waits(struct defect *defect, const struct target *target, struct counts counts);
void cure_add_alu_wait(struct defect *defect, const struct target *target, uint64_t kinds);

#endif
