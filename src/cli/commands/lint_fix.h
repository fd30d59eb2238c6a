/* cop lint --fix. */
#ifndef CLI_LINT_FIX_H
#define CLI_LINT_FIX_H

#include "cli/options/command.h"

extern const struct option_group fix_options;

/* Writes the fixed copy that -o names. EXIT_DIFFERENT tells that findings remain in it. */
enum exit_status lint_fix(const struct arguments *arguments, uint64_t disabled);

#endif
