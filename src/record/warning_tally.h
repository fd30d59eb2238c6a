/* The warnings of many records, counted by kind, so that they do not stay hidden in the records. */
#ifndef RECORD_WARNING_TALLY_H
#define RECORD_WARNING_TALLY_H

#include "record/record.h"

enum { MOST_WARNING_KINDS = 24 }; /* further ones are only counted in the total */

struct warning_kind {
    uint64_t wording; /* a hash of the text without its numbers, registers and mnemonics */
    uint64_t count;
    cop_message first;
    const char *file; /* of the record that has the first, and its line there */
    uint64_t line;
};

/* All zeros to start with. */
struct warning_tally {
    uint64_t warnings;
    uint64_t records; /* that have any */
    size_t kind_count;
    struct warning_kind kinds[MOST_WARNING_KINDS];
};

/* `file` must outlast the tally. */
void warning_tally_add(struct warning_tally *tally, const cop_record *record, const char *file,
                       uint64_t line);

/* Moves the counts of `later`, whose lines are counted from `lines_before`, and empties it. */
void warning_tally_merge(struct warning_tally *tally, struct warning_tally *later,
                         uint64_t lines_before);

#endif
