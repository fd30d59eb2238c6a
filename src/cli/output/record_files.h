/* What the commands that read files of records say about them. */
#ifndef CLI_RECORD_FILES_H
#define CLI_RECORD_FILES_H

#include "cli/output/report.h"

#include <cop/record.h>

/* As cop_reader_close, but it tells of a header line that was skipped. */
void close_record_file(cop_reader *reader);

/* Reports an error: against the file, if a line of it was refused. */
enum exit_status report_record_error(const char *path, const cop_message *error);

#endif
