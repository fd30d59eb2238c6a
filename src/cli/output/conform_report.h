/* What 'cop conform' prints, and its JUnit report. */
#ifndef CLI_CONFORM_REPORT_H
#define CLI_CONFORM_REPORT_H

#include "cli/output/differences.h"
#include "cli/output/progress.h"
#include "conform/conform.h"

#include <stdio.h>

struct conform_report {
    const struct conformance *conformance;
    struct difference_style style;
    FILE *out;   /* for people */
    FILE *junit; /* a spool, or NULL */
    struct progress progress;

    const struct station *station; /* of the last probe */
    const char *last_shown;        /* the subject of the last failure that was shown */
    uint64_t shown;
    struct buffer failures; /* as JSON */
    struct buffer details;
};

/* The listener for conform_run, with a report as its context. */
bool conform_report_probe(void *report, const struct judged_probe *judged, cop_message *error);

/* Prints the totals, and writes the JUnit report if there is a path. */
enum exit_status conform_report_finish(struct conform_report *report, const char *junit_path);
void conform_report_release(struct conform_report *report);

#endif
