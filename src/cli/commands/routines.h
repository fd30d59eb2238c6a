/* What the commands share that go through every kernel of a file. */
#ifndef CLI_ROUTINES_H
#define CLI_ROUTINES_H

#include "cli/output/report.h"
#include "inspect/walk.h"

extern const struct option_group routine_options; /* --target, --member and --kernel */

/* Reads those options. False after printing an error. */
bool load_routine_choice(const struct arguments *arguments, struct member_choice *choice);

/* Walks the file at `path` as those options say, and reports faults and members that are left out.
 * A damaged member gives EXIT_BAD_INPUT, after the others are done. */
enum exit_status walk_file(const struct arguments *arguments, const char *path,
                           const struct walk_steps *steps);

/* Writes gathered text to standard output, and empties the buffer. */
bool deliver_text(struct buffer *text, cop_message *error);

#endif
