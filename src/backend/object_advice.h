/* Remedies for a run of a code object. The usual ones speak of options and registers that only a
 * body has. */
#ifndef BACKEND_OBJECT_ADVICE_H
#define BACKEND_OBJECT_ADVICE_H

#include "probe/program.h"
#include "record/record.h"

/* Rewrites the remedies in the record, and warns if the kernel takes more than a probe's two
 * arguments. `was_placed` is false if the backend has no GPU for the object. */
void advise_on_object(const struct program *program, bool was_placed, cop_record *record);

#endif
