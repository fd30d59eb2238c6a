/* cop banks --in: every LDS access of a file's kernels. */
#ifndef CLI_BANKS_KERNEL_H
#define CLI_BANKS_KERNEL_H

#include "cli/options/command.h"

extern const struct option_group kernel_banks_options;

enum exit_status banks_examine_file(const struct arguments *arguments);

#endif
