/* Keeping the files that a command line names from being lost. */
#ifndef CLI_NAMED_FILES_H
#define CLI_NAMED_FILES_H

#include "cli/options/command.h"
#include "record/results_file.h"

/* Refuses an output that is also an input, or another output. The outputs are -o, --svg and
 * --junit. The inputs are the operands and all other options that take a FILE. */
enum exit_status check_named_files(const struct arguments *arguments);

/* The same for one more input, which only the command knows to be a file. */
enum exit_status check_not_overwritten(const struct arguments *arguments, const char *input);

/* Whether an output is a file, and not standard output. */
bool writes_a_file(const struct arguments *arguments);

/* Refuses "-o -" on a terminal. */
enum exit_status check_binary_output(const struct arguments *arguments);

/* Reads what is to become of a file of results that exists: --resume, or --force if `forces`. */
enum exit_status load_if_present(const struct arguments *arguments, bool forces,
                                 enum if_present *if_present);

#endif
