#include "cli/command.h"

static enum exit_status run(const struct arguments *arguments) {
    return usage_error(arguments, "cop sweep is not written yet");
}

const struct command sweep_command = {.name = "sweep",
                                      .summary = "not written yet",
                                      .usage = "sweep",
                                      .description = "",
                                      .examples = "",
                                      .run = run};
