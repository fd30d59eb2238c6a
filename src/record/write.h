/* A record as a line of JSON. */
#ifndef RECORD_WRITE_H
#define RECORD_WRITE_H

#include "record/record.h"

/* Appends the line, with its line feed. Equal records give equal bytes. */
void record_write(const cop_record *record, struct buffer *out);

#endif
