/* Waits as the analysis sees them: what a step waits for, and how to write a wait as a cure. */
#ifndef ANALYSIS_COUNTERS_H
#define ANALYSIS_COUNTERS_H

#include "analysis/defect.h"
#include "isa/counters.h"

/* What a wait, or the wait field of v_interp, leaves under way. */
struct counts counts_after(const struct target *target, const struct step *step);

/* The kinds WAIT_ALL, WAIT_LGKM and so on that a wait has. */
uint64_t wait_kinds(const struct target *target, const struct step *step);

/* Each adds lines to a cure. The second takes KIND(WAIT_VM_VSRC) and the kinds after it. */
void cure_add_waits(struct defect *defect, const struct target *target, struct counts counts);
void cure_add_alu_wait(struct defect *defect, const struct target *target, uint64_t kinds);

#endif
