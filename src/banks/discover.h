/* Finding the bank count and the phases from timings. The sweep is fixed beforehand: strides that
 * double, until more of them costs no more, and each pair of lanes on one bank and on two. */
#ifndef BANKS_DISCOVER_H
#define BANKS_DISCOVER_H

#include "banks/timing.h"

/* Appends a struct lds_access for each probe of the sweep, for the instruction of `subject`. */
bool discover_plan(const struct lds_access *subject, struct buffer *accesses, cop_message *error);

/* Takes PROBE_SAMPLES samples for each of those, which it reorders. Fills in all of the table but
 * its source, or refuses timings that show no clear answer. */
bool discover_solve(const struct lds_access *subject, double *samples, struct phase_table *table,
                    cop_message *error);

#endif
