/* Printing gathered text on standard output. */
#ifndef CLI_PRINT_H
#define CLI_PRINT_H

#include "base/json_writer.h"
#include "cli/output/report.h"

/* Each prints the buffer, or reports that memory ran out, and frees it. JSON gets a line end. */
enum exit_status print_text(struct buffer *text);
enum exit_status print_json(struct buffer *json);

/* For output that comes in parts: writes one at once, and keeps the memory for the next. */
bool print_part(struct buffer *text, cop_message *error);

#endif
