/* cop patch --in: patching someone else's code object. */
#ifndef CLI_PATCH_IN_H
#define CLI_PATCH_IN_H

#include "cli/options/probe_options.h"

extern const struct option_group patch_in_options;

/* `probe` holds the body and the settings that were given. Writes the file that -o names. */
enum exit_status patch_in(const struct arguments *arguments, cop_probe *probe);

#endif
