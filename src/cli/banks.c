#include "cli/command.h"

static enum exit_status run(const struct arguments *arguments) {
    return usage_error(arguments, "cop banks is not written yet");
}

const struct command banks_command = {.name = "banks",
                                      .summary = "not written yet",
                                      .usage = "banks",
                                      .description = "",
                                      .examples = "",
                                      .run = run};
