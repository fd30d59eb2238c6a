/* A record from JSON. */
#ifndef RECORD_READ_H
#define RECORD_READ_H

#include "record/record.h"

#include <jansson.h>

/* Fills the record from an object. Keys that it does not know are ignored. */
bool record_read(cop_record *record, const json_t *object, cop_message *error);

#endif
