/* What a GPU's results come to beside the model's: what agrees, what differs, and what the GPU
 * answered where the model has no answer or only an approximate one. */
#ifndef CONFORM_TALLY_H
#define CONFORM_TALLY_H

#include "conform/twists.h"
#include "record/compare.h"

#define ANY_DISTANCE UINT64_MAX

/* Of one instruction, or of all. */
struct value_counts {
    uint64_t agreeing;
    uint64_t differing;
    uint64_t unknown;     /* the model has no answer */
    uint64_t approximate; /* it has only the correctly rounded one, and the GPU's is near enough */
    uint64_t distance;    /* the largest of any approximate value, in units of the last place */
};

struct subject_tally {
    const char *name;
    uint64_t failed; /* probes */
    bool fails_plain;
    struct value_counts values;
};

struct tally {
    uint64_t probes[VERDICT_COUNT];
    uint64_t errors; /* the probes without a result */
    struct value_counts values;
    /* Failed probes whose instruction's plain probe did not fail, so the twist is to blame. */
    uint64_t blamed[TWIST_COUNT];
    struct buffer subjects; /* of struct subject_tally, in the order of the suite */
};

static inline struct compare_rules tally_rules(uint64_t ulps) {
    return (struct compare_rules){.a_is_expected = true, .has_ulps = true, .ulps = ulps};
}

/* Compares a GPU's result with the model's prediction, and counts it. */
enum verdict tally_add(struct tally *tally, const char *subject, size_t twist,
                       const cop_record *predicted, const cop_record *measured, uint64_t ulps,
                       struct comparison *comparison);

static inline size_t tally_subject_count(const struct tally *tally) {
    return tally->subjects.size / sizeof(struct subject_tally);
}

static inline const struct subject_tally *tally_subject(const struct tally *tally, size_t index) {
    return (const struct subject_tally *)tally->subjects.data + index;
}

#endif
