/* What --format json prints, for all but records. */
#ifndef CLI_JSON_OUTPUT_H
#define CLI_JSON_OUTPUT_H

#include "cli/command.h"

#include <jansson.h>

/* Prints the value on one line, and releases it. NULL stands for a failed allocation. */
enum exit_status print_json(json_t *value);

/* Appends `item` and takes it over. If that fails, the array is released and becomes NULL. */
void json_push(json_t **array, json_t *item);

#endif
