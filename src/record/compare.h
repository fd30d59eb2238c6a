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
    uint64_t compared;
    uint64_t approximate; /* of those, the ones that only had to be near */
    uint64_t differing;
    uint64_t uncompared; /* undefined, or absent from one record */
    struct difference first[KEPT_DIFFERENCES];
};

enum verdict { VERDICT_SAME, VERDICT_DIFFERENT, VERDICT_NOTHING_COMPARED, VERDICT_COUNT };

/* With `a_is_expected`, a number in `a` differs from an undefined value in `b`. */
enum verdict compare_records(const cop_record *a, const cop_record *b, bool a_is_expected,
                             struct comparison *comparison);

/* As a test case is checked, but where either record has an approximate value, the other's may lie
 * up to `ulps` from it. The two words of an f64 count as one integer. */
enum verdict compare_records_within(const cop_record *expected, const cop_record *result,
                                    uint64_t ulps, struct comparison *comparison);

#endif
