/* From a finished job to a record. */
#ifndef BACKEND_RESULT_H
#define BACKEND_RESULT_H

#include "backend/backend.h"
#include "record/record.h"

/* Says in the record where the job ran. */
void result_name_backend(cop_record *record, const struct backend *backend, uint32_t device);

/* Fills in the values, the warnings and the notes, or the error. The record's `columns` says how
 * many registers to take. */
void result_collect(cop_record *record, const struct backend *backend, const struct job *job);

#endif
