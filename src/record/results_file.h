/* The file of a sweep or of 'cop conform', which grows by whole records and can be continued. */
#ifndef RECORD_RESULTS_FILE_H
#define RECORD_RESULTS_FILE_H

#include "record/warning_tally.h"

enum { TAG_SIZE = 64 };

/* The JSON by which the records of one run mark themselves, up to each one's index. */
void results_make_tag(char tag[TAG_SIZE], uint64_t fingerprint);

/* The records that belong in a file: one for each index from `first` up to `end`, but for gaps. */
struct record_series {
    const char *tag;
    uint64_t first;
    uint64_t end;
    bool (*is_gap)(const void *context, uint64_t index); /* may be NULL */
    const void *context;
};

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

/* `records` then counts those of the series that the file already has. A file that is refused is
 * left as it was. The path "-" is standard output. Close the file even if this fails. */
bool results_open(struct results_file *file, const char *path, enum if_present if_present,
                  struct record_series series, cop_message *error);

/* Appends whole lines. If a write fails, what it left of a line is taken back. */
bool results_append(struct results_file *file, struct text lines, cop_message *error);

bool results_close(struct results_file *file, cop_message *error);

#endif
