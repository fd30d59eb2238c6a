/* What --format json prints. */
#ifndef CLI_JSON_OUTPUT_H
#define CLI_JSON_OUTPUT_H

#include "base/json_writer.h"
#include "cli/options/command.h"

/* Prints the buffer as one line, or reports that memory ran out. Frees it, which leaves it empty.
 */
enum exit_status print_json(struct buffer *json);

#endif
