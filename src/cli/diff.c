#include "cli/command.h"

static enum exit_status run(const struct arguments *arguments) {
    return usage_error(arguments, "cop diff is not written yet");
}

const struct command diff_command = {.name = "diff",
                                     .summary = "not written yet",
                                     .usage = "diff",
                                     .description = "",
                                     .examples = "",
                                     .run = run};
