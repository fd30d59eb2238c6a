/* Rows made for the types of a body's operands. */
#ifndef PROBE_EDGE_ROWS_H
#define PROBE_EDGE_ROWS_H

#include "probe/column_types.h"

enum {
    MOST_EDGES = 23, /* of one type; a prime, as the choice of pairs needs */
    USUAL_EDGE_ROWS = MOST_EDGES * MOST_EDGES * MOST_EDGES,
};

/* Appends every combination of the awkward values of the inputs' types. If that would be more than
 * `most` rows, it appends fewer, in which any two inputs still meet in every combination. Refuses
 * types that use no input. */
bool add_edge_rows(cop_probe *probe, const struct column_type *types, size_t most,
                   cop_message *error);

enum row_style {
    ROWS_MIXED,    /* some are awkward values, and some lie next to another input's */
    ROWS_NEAR_ONE, /* every float does */
    ROWS_EXACT,    /* and has so few bits that sums of many products are exact */
};

/* Appends rows of random values of those types. */
bool add_random_rows(cop_probe *probe, const struct column_type *types, size_t count,
                     enum row_style style, uint64_t *state, cop_message *error);

#endif
