/* How often each instruction, in each mode, is in a pair of records that differs. */
#ifndef CLI_DIFF_SUMMARY_H
#define CLI_DIFF_SUMMARY_H

#include "record/record.h"

struct summary;

/* NULL without memory. Release it with free. */
struct summary *summary_new(void);
void summary_add(struct summary *summary, const cop_record *record, bool differs);

/* Prints those that are in any, the likeliest cause first. Nothing can be added afterwards. */
void summary_print(struct summary *summary);

#endif
