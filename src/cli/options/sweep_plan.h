/* From the arguments of 'cop sweep' to its plan. Each function prints its own errors. */
#ifndef CLI_SWEEP_PLAN_H
#define CLI_SWEEP_PLAN_H

#include "cli/options/probe_options.h"
#include "sweep/plan.h"

/* All but the values. The plan points into `body`, a probe that then holds the body's text. */
enum exit_status load_plan(const struct arguments *arguments, struct plan *plan, cop_probe *body);

/* The values, for which the plan must have a target, fixed or swept. */
enum exit_status load_values(struct plan *plan);

/* Refuses an -o that names a file which the sweep reads. */
enum exit_status protect_inputs(const struct arguments *arguments, const struct plan *plan);

/* Refuses an output that a swept --lds-fill reads. The values must be loaded. */
enum exit_status protect_fills(const struct arguments *arguments, const struct plan *plan);

#endif
