/* A sweep's file, which grows by whole records and can be continued. */
#ifndef SWEEP_RESULTS_FILE_H
#define SWEEP_RESULTS_FILE_H

#include "record/warning_tally.h"
#include "sweep/plan.h"

enum if_present { PRESENT_REFUSE, PRESENT_REPLACE, PRESENT_RESUME };

struct results_file {
    const char *path;
    int descriptor;
    bool is_regular;
    bool reader_left; /* it is a pipe that was closed */
    uint64_t records;
    uint64_t errors;   /* the records that have one */
    uint64_t measured; /* the records that a GPU has given since the file was opened */
    struct warning_tally warnings;
};

/* Refuses now what results_open would refuse later under PRESENT_REFUSE. */
bool results_check_absent(const char *path, cop_message *error);

/* Takes what the file already has off `todo`. A file that is refused is left as it was. The path
 * "-" is standard output. Close the file even if this fails. */
bool results_open(struct results_file *file, const char *path, enum if_present if_present,
                  const struct plan *plan, struct stretch *todo, cop_message *error);

/* Appends whole lines. If a write fails, what it left of a line is taken back. */
bool results_append(struct results_file *file, struct text lines, cop_message *error);

bool results_close(struct results_file *file, cop_message *error);

#endif
