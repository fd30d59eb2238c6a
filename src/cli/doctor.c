#include "cli/command.h"

static enum exit_status run(const struct arguments *arguments) {
    return usage_error(arguments, "cop doctor is not written yet");
}

const struct command doctor_command = {.name = "doctor",
                                       .summary = "not written yet",
                                       .usage = "doctor",
                                       .description = "",
                                       .examples = "",
                                       .run = run};
