#include "cli/command.h"

static enum exit_status run(const struct arguments *arguments) {
    return usage_error(arguments, "cop inspect is not written yet");
}

const struct command inspect_command = {.name = "inspect",
                                        .summary = "not written yet",
                                        .usage = "inspect",
                                        .description = "",
                                        .examples = "",
                                        .run = run};
