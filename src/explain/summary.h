/* What an instruction does, in a sentence or two. */
#ifndef EXPLAIN_SUMMARY_H
#define EXPLAIN_SUMMARY_H

#include "base/buffer.h"

/* Appends the summary for a mnemonic in lower case. False if summaries.def has none. */
bool summary_write(const char *name, struct buffer *out);

#endif
