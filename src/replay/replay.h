/* Running records again, and judging each new result against the one that the record holds. */
#ifndef REPLAY_REPLAY_H
#define REPLAY_REPLAY_H

#include "backend/backend.h"
#include "record/compare.h"
#include "record/warning_tally.h"

#include <cop/run.h>

struct replayed {
    const char *file;
    uint32_t line;
    const cop_record *expected;
    cop_record *result; /* which has the id and the variables of `expected` */
    enum verdict verdict;
    bool lacks_gpu; /* it failed only because the named backend has no GPU of its target */
};

struct replay_totals {
    uint64_t verdicts[VERDICT_COUNT];
    uint64_t compared; /* values */
    uint64_t approximate;
    uint64_t uncompared;
    uint64_t same_errors; /* records, as are the rest */
    uint64_t on_model;
    uint64_t lacking_gpu;
    char gpu_backend[8];           /* empty until a record has gone to one */
    struct buffer devices;         /* their names, with commas between */
    struct buffer missing_targets; /* of the records that lack a GPU, likewise */
    struct warning_tally warnings;
};

/* Fill in the first fields, and leave the rest zero. */
struct replay {
    cop_runner *runner;
    struct target_id target; /* that replaces each record's, unless its target is NULL */
    struct compare_rules rules;
    struct buffer extra_input; /* for the hw-oracle reports that name these bytes */
    bool (*visit)(void *context, const struct replayed *replayed, cop_message *error);
    void *context;

    struct replay_totals totals;
    unsigned changes; /* that `target` has caused so far, as probe_retarget notes them */

    /* Records wait here, to share a module load. */
    cop_record *expected[BATCH_JOBS];
    cop_record *results[BATCH_JOBS];
    uint32_t lines[BATCH_JOBS];
    size_t waiting;
    size_t waiting_bytes;
};

/* Visits each record of a file in order. It stops at a bad line, or when the backend fails as a
 * whole. `name` must outlast the replay. */
bool replay_file(struct replay *replay, cop_reader *reader, const char *name, cop_message *error);
void replay_release(struct replay *replay);

#endif
