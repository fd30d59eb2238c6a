/* The reports of hw-oracle, AnyPS5's tool for asking a GPU. */
#ifndef RECORD_HW_ORACLE_H
#define RECORD_HW_ORACLE_H

#include "record/record.h"

#include <jansson.h>

bool is_hw_oracle_report(const json_t *object);
bool hw_oracle_read(cop_record *record, const json_t *report, cop_message *error);

/* A report has only the digest of its extra input. If these bytes have that digest, the record's
 * probe gets them, and can then be run. */
bool hw_oracle_supply_extra(cop_record *record, const struct buffer *extra, cop_message *error);

/* Writes a report into an empty buffer. Refuses a result that is not a measurement, and a probe
 * that a report cannot describe. */
bool hw_oracle_write(const cop_record *record, struct buffer *report, cop_message *error);

#endif
