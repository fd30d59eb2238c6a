#include "cli/patch_in.h"

const struct option_group patch_in_options = {
    "Other objects", (const struct option_doc[]){{"in", "FILE", "not written yet"}, {0}}};

enum exit_status patch_in(const struct arguments *arguments, const cop_probe *probe) {
    (void)probe;
    return usage_error(arguments, "--in is not written yet");
}
