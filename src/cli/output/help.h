/* A command's help, made from its description and its options. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/options/command.h"

void command_print_help(const struct command *command);

#endif
