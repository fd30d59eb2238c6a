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
};

struct comparison {
    bool outcomes_differ; /* only one has an error, or the kinds are not the same */
    bool errors_agree;
    uint64_t compared;
    uint64_t differing;
    uint64_t uncompared; /* undefined, or absent from one record */
    struct difference first[KEPT_DIFFERENCES];
};

enum verdict { VERDICT_SAME, VERDICT_DIFFERENT, VERDICT_NOTHING_COMPARED, VERDICT_COUNT };

/* With `a_is_expected`, a number in `a` differs from an undefined value in `b`. */
enum verdict compare_records(const cop_record *a, const cop_record *b, bool a_is_expected,
                             struct comparison *comparison);

#endif
