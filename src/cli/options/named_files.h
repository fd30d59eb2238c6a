/* Keeping the files that a command line names from being lost. */
#ifndef CLI_NAMED_FILES_H
#define CLI_NAMED_FILES_H

#include "cli/options/command.h"

/* Refuses an output that is also an input, or another output. The outputs are -o, --svg and
 * --junit. The inputs are the operands and all other options that take a FILE. */
enum exit_status check_named_files(const struct arguments *arguments);

/* The same for one more input, which only the command knows to be a file. */
enum exit_status check_not_overwritten(const struct arguments *arguments, const char *input);

/* If the command has a file to write, a closed pipe no longer ends it. */
void outlive_closed_pipe(const struct arguments *arguments);
bool pipe_was_closed(void);

#endif
