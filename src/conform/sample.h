/* Thinning out the record of a probe with too many rows to write. */
#ifndef CONFORM_SAMPLE_H
#define CONFORM_SAMPLE_H

#include "record/compare.h"

enum { SAMPLED_ROWS = 64, KEPT_DIFFERING_ROWS = 192 };

/* Keeps evenly spaced rows, and the first that differ from the prediction under these rules. The
 * prediction may be NULL. No lane of the probe may depend on another, so that any of its rows make
 * a true record. False without memory. */
bool record_keep_sample(cop_record *record, const cop_record *predicted,
                        struct compare_rules rules);

#endif
