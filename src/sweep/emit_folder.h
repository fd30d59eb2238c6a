/* The folder of --emit, which holds the code objects of one sweep only. */
#ifndef SWEEP_EMIT_FOLDER_H
#define SWEEP_EMIT_FOLDER_H

#include "sweep/plan.h"

/* Creates the folder. Another sweep's index in it is refused or, with `replaces`, removed with the
 * objects that it lists, unless that sweep is still at work. The plan must be signed.
 * `results` is the path of the records of a run that follows, or NULL.
 *
 * `*claim` is a descriptor, or -1 after a failure. Close it when all objects are written. */
bool emit_folder_claim(const char *folder, const char *results, const struct plan *plan,
                       bool replaces, int *claim, cop_message *error);

#endif
