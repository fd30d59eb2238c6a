/* Finds each record's partner in another file, whatever the order, in memory that does not grow
 * with the files. */
#ifndef RECORD_PAIRING_H
#define RECORD_PAIRING_H

#include "record/record.h"

struct pairing {
    cop_reader *readers[2];

    /* Called once for each pair, and for each record without a partner, whose other side is NULL
     * with the line 0. The order is not that of the files. */
    void (*visit)(void *context, const cop_record *const records[2], const uint32_t lines[2]);
    void *context;

    size_t at_fault; /* after an error in a record: its file */
};

bool pair_records(struct pairing *pairing, cop_message *error);

#endif
