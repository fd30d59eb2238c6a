/* The inside of a reader, which finds the JSON objects in a file. */
#ifndef RECORD_READER_H
#define RECORD_READER_H

#include "base/lines.h"

#include <cop/record.h>

struct cop_reader {
    struct buffer path;
    struct lines lines;
    bool is_seekable;
    bool has_records;
    uint32_t header_line; /* that was skipped; 0 if none was */
    struct buffer joined; /* an object that spans lines */

    /* The last object, and where it lies in a seekable file. */
    struct text text;
    uint64_t start;
    uint64_t end;
};

#endif
