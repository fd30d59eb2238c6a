/* Where each bit of a probe's result came from, found by running it again with tagged data. */
#ifndef MAP_TRACE_H
#define MAP_TRACE_H

#include "map/tags.h"

#include <cop/run.h>

enum { LIMIT_MAP_ROWS = 16384 };

/* A bit's origin is the number of the bit that it copies (see tags.h), or one of these. */
enum { BIT_CONSTANT = 1 << NAMING_RUNS, BIT_COMPUTED, BIT_UNDEFINED };

struct trace {
    uint32_t rows;
    uint32_t group_rows;
    uint32_t columns;
    uint32_t *origins; /* 32 for each value of the result, lowest bit first */
    uint8_t untagged;  /* those of v4 to v7 that kept their real values, a bit each from v0 */
    bool lds_untagged;
};

struct trace_subject {
    cop_runner *runner;
    cop_record *record;          /* the real run */
    const struct buffer *object; /* a kernel that cop did not make; NULL for a probe */
    const char *kernel;
};

/* A bit gets a source only if it equals that source in every tagged run and in the real one. The
 * caller frees `origins`, after a failure too. */
bool trace_run(struct trace *trace, const struct trace_subject *subject, cop_message *error);

#endif
