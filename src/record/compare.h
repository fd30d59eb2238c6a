/* Comparing the results of two records. */
#ifndef RECORD_COMPARE_H
#define RECORD_COMPARE_H

#include "record/record.h"

enum { KEPT_DIFFERENCES = 4 };

struct difference {
    bool in_lds;
    size_t row; /* or the word of LDS */
    size_t column;
    uint32_t words[2];
    uint8_t undefined[2];
    bool is_approximate[2]; /* the word is then the correctly rounded value */
};

struct comparison {
    bool outcomes_differ; /* only one has an error, or the kinds are not the same */
    bool errors_agree;
    bool lacked_memory; /* nothing is then compared; only rules with `has_ulps` need any */
    uint64_t compared;
    uint64_t approximate; /* of those, the ones that only had to be near */
    uint64_t differing;
    uint64_t too_far;          /* of those, the approximate ones */
    uint64_t largest_distance; /* of any approximate value, in ulps */
    uint64_t uncompared;       /* undefined, or absent from one record */
    struct difference first[KEPT_DIFFERENCES];
};

enum verdict { VERDICT_SAME, VERDICT_DIFFERENT, VERDICT_NOTHING_COMPARED, VERDICT_COUNT };

typedef void difference_visitor(void *context, const struct difference *difference);

struct compare_rules {
    bool a_is_expected; /* a number in `a` then differs from an undefined value in `b` */

    /* Where either record has an approximate value, the other's may lie up to `ulps` from it. The
     * two words of an f64 count as one integer. Without this, such a value counts as undefined. */
    bool has_ulps;
    uint64_t ulps;

    difference_visitor *visit; /* gets every difference in order; may be NULL */
    void *context;
};

enum verdict compare_records_by(const cop_record *a, const cop_record *b,
                                struct compare_rules rules, struct comparison *comparison);

static inline enum verdict compare_records(const cop_record *a, const cop_record *b,
                                           bool a_is_expected, struct comparison *comparison) {
    return compare_records_by(a, b, (struct compare_rules){a_is_expected}, comparison);
}

#endif
