/* The table of cop diff that shows which instructions differ. */
#ifndef CLI_DIFF_SUMMARY_H
#define CLI_DIFF_SUMMARY_H

#include "record/difference_tally.h"

/* Ranks the tally, and prints its first suspects. */
void print_suspects(struct difference_tally *tally);

#endif
