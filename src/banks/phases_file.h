/* The JSON file of measured phases, which --discover writes and --phases reads. */
#ifndef BANKS_PHASES_FILE_H
#define BANKS_PHASES_FILE_H

#include "banks/phases.h"

enum { LIMIT_PHASES_FILE = 1 << 20 };

/* Appends a struct phase_table for each table in the text of a phases file. */
bool phases_parse(struct text text, struct buffer *tables, cop_message *error);

/* Appends the text of a phases file that holds one table. */
void phases_write(const struct phase_table *table, struct buffer *out);

#endif
