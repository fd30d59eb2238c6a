/* The options that choose among a file's members and kernels, and a walk over those chosen. */
#ifndef CLI_MEMBER_OPTIONS_H
#define CLI_MEMBER_OPTIONS_H

#include "cli/output/report.h"
#include "inspect/walk.h"

extern const struct option_group member_options; /* --target, --member and --kernel */

/* Reads those options. False after printing an error. */
bool load_member_choice(const struct arguments *arguments, struct member_choice *choice);

/* Walks the file at `path` as those options say, and reports faults and members that are left out.
 * A damaged member gives EXIT_BAD_INPUT, after the others are done. */
enum exit_status walk_file(const struct arguments *arguments, const char *path,
                           const struct walk_steps *steps);

#endif
