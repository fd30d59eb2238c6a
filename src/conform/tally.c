#include "conform/tally.h"

static void add_counts(struct value_counts *sum, const struct value_counts *more) {
    sum->agreeing += more->agreeing;
    sum->differing += more->differing;
    sum->unknown += more->unknown;
    sum->approximate += more->approximate;
    sum->distance = MAX(sum->distance, more->distance);
}

static void add_to_subject(struct tally *tally, const char *name, size_t twist, bool has_failed,
                           const struct value_counts *values) {
    const size_t count = tally_subject_count(tally);
    if (!count || tally_subject(tally, count - 1)->name != name)
        buffer_append(&tally->subjects, &(struct subject_tally){name},
                      sizeof(struct subject_tally));
    if (tally->subjects.failed)
        return;
    struct subject_tally *const subject =
        (struct subject_tally *)tally->subjects.data + tally_subject_count(tally) - 1;
    subject->failed += has_failed;
    subject->fails_plain |= has_failed && twist == TWIST_PLAIN;
    tally->blamed[twist] += has_failed && !subject->fails_plain;
    add_counts(&subject->values, values);
}

enum verdict tally_add(struct tally *tally, const char *subject, size_t twist,
                       const cop_record *predicted, const cop_record *measured, uint64_t ulps,
                       struct comparison *comparison) {
    enum verdict verdict = compare_records_by(predicted, measured, tally_rules(ulps), comparison);
    const uint64_t exact = comparison->compared - comparison->approximate;
    struct value_counts values = {
        .agreeing = exact - (comparison->differing - comparison->too_far),
        .differing = comparison->differing,
        .unknown = comparison->uncompared,
        .approximate = comparison->approximate - comparison->too_far,
        .distance = comparison->largest_distance,
    };
    if (cop_record_error(measured)) {
        *comparison = (struct comparison){.outcomes_differ = true};
        verdict = VERDICT_DIFFERENT;
        tally->errors++;
    } else if (cop_record_error(predicted)) {
        values.unknown = measured->out.undefined.size;
        verdict = VERDICT_NOTHING_COMPARED;
    } else if (verdict == VERDICT_SAME && !exact && ulps == ANY_DISTANCE) {
        verdict = VERDICT_NOTHING_COMPARED; /* it could not have failed */
    }
    tally->probes[verdict]++;
    add_counts(&tally->values, &values);
    add_to_subject(tally, subject, twist, verdict == VERDICT_DIFFERENT, &values);
    return verdict;
}
