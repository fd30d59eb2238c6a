/* Runs the suite on GPUs, and compares what they give with the model. */
#ifndef CONFORM_CONFORM_H
#define CONFORM_CONFORM_H

#include "backend/runner.h"
#include "conform/suite.h"
#include "conform/tally.h"
#include "record/results_file.h"

struct conform_options {
    cop_run_options run;
    bool on_all_devices;     /* that can run the target */
    struct target_id target; /* whose target is NULL for each GPU's own */
    bool needs_gpu;          /* to give the target, so that the default one will not do */
    struct suite_options suite;
    uint64_t ulps;      /* how far an approximate value may be off; ANY_DISTANCE for no limit */
    const char *output; /* the path of the records, or NULL */
    enum if_present if_present;
    const atomic_int *stop; /* may be NULL. Once it is not 0, no further probe starts */
};

/* One GPU with its suite, or the model where there is none. */
struct station {
    bool is_model; /* then nothing is compared */
    uint32_t device;
    struct suite suite;
    struct tally tally;
};

/* What became of one probe. */
struct judged_probe {
    const struct station *station;
    size_t index; /* in its suite */
    const char *subject;
    uint64_t number;              /* from 0, over all stations */
    const cop_record *records[2]; /* the model's, and the station's, which has the id */
    enum verdict verdict;
    struct comparison comparison;
};

struct conformance {
    struct conform_options options;
    struct station stations[MAX_DEVICES];
    size_t station_count;
    uint64_t total;   /* probes */
    uint64_t done;    /* fewer after a stop */
    uint64_t resumed; /* of those, the ones that the file already had */
    enum backend_kind backend;
    struct device devices[MAX_DEVICES]; /* by their numbers */
    cop_runner *runner;                 /* of the station that is next */

    /* The caller sets these. It is called for each probe in turn, and stops the run by failing. */
    bool (*listener)(void *context, const struct judged_probe *judged, cop_message *error);
    void *context;
};

/* Finds the GPUs and plans their suites. Close it even if this fails. */
bool conform_open(struct conformance *conformance, const struct conform_options *options,
                  cop_message *error);

/* A probe that faults or hangs is a difference. Only a broken runtime or a file makes this fail. */
bool conform_run(struct conformance *conformance, cop_message *error);
void conform_close(struct conformance *conformance);

#endif
