#include "cli/command.h"

static enum exit_status run(const struct arguments *arguments) {
    return usage_error(arguments, "cop check is not written yet");
}

const struct command check_command = {.name = "check",
                                      .summary = "not written yet",
                                      .usage = "check",
                                      .description = "",
                                      .examples = "",
                                      .run = run};
