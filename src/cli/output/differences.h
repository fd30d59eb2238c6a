/* What 'cop check' and 'cop diff' share: reading record files, and putting differences into words.
 */
#ifndef CLI_DIFFERENCES_H
#define CLI_DIFFERENCES_H

#include "cli/output/report.h"
#include "record/compare.h"

/* As cop_reader_close, but it tells of a header line that was skipped. */
void close_record_file(cop_reader *reader);

/* Reports a reader's error against its file. */
enum exit_status report_record_error(const char *path, const cop_message *error);

/* Appends the record's id, or else the start of its body, and its target. */
void describe_record(const cop_record *record, struct buffer *out);

/* Appends an indented line for each of the first differences. `labels` name the two sides. */
void describe_differences(const cop_record *const records[2], const char *const labels[2],
                          const struct comparison *comparison, struct buffer *out);

#endif
