#include "cli/command.h"

static enum exit_status run(const struct arguments *arguments) {
    return usage_error(arguments, "cop swizzle is not written yet");
}

const struct command swizzle_command = {.name = "swizzle",
                                        .summary = "not written yet",
                                        .usage = "swizzle",
                                        .description = "",
                                        .examples = "",
                                        .run = run};
