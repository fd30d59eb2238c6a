/* How the commands that handle many records tell of the warnings in them. */
#ifndef CLI_WARNING_SUMMARY_H
#define CLI_WARNING_SUMMARY_H

#include "record/warning_tally.h"

/* Prints the first warning of each kind, and the count, on standard error. Nothing if there is
 * none. */
void report_warnings(const struct warning_tally *tally);

#endif
