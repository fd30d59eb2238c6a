/* What --format json prints, for all but records. */
#ifndef CLI_JSON_OUTPUT_H
#define CLI_JSON_OUTPUT_H

#include "cli/options/command.h"

#include <jansson.h>

/* Jansson leaves out a key or an optional string that it has no memory for, and reports success.
 * After this call, printing fails instead. */
void json_watch_memory(void);

/* Prints the value on one line, and releases it. NULL stands for a failed allocation. */
enum exit_status print_json(json_t *value);
enum exit_status print_json_as(json_t *value, size_t flags); /* those of json_dumps */

/* Appends `item` and takes it over. If that fails, the array is released and becomes NULL. */
void json_push(json_t **array, json_t *item);

#endif
