/* Temporary files, for what is too large to keep in memory. They have no name, so that no kill can
 * leave one behind. */
#ifndef RECORD_SPOOL_H
#define RECORD_SPOOL_H

#include "base/message.h"

#include <stdio.h>

/* Opens one in TMPDIR, or /tmp, or else in memory, for the caller to close. */
bool spool_open(FILE **spool, cop_message *error);

/* The same, for one that will be published at `path`. A wrong path should not cost a whole run, so
 * it is refused now. */
bool spool_open_for(const char *path, FILE **spool, cop_message *error);

/* Reports any write that has failed, and goes back to the start. */
bool spool_rewind(FILE *spool, cop_message *error);

/* Fills the error from errno. Always false. */
bool spool_failed(cop_message *error);

/* Writes `head` and then the spool to a file, which appears whole or not at all. */
bool spool_publish(FILE *spool, const char *head, const char *path, cop_message *error);

#endif
