#include "cli/output/record_files.h"

#include "base/file.h"
#include "record/reader.h"

void close_record_file(cop_reader *reader) {
    if (reader && reader->has_records && reader->header_line)
        notice("%s:%u is taken for a header, and skipped", input_name(reader->lines.path),
               reader->header_line);
    cop_reader_close(reader);
}

enum exit_status report_record_error(const char *path, const cop_message *error) {
    const struct source file = {input_name(path), text_of(""), false};
    return report_error(error->status == COP_REFUSED ? &file : NULL, error);
}
