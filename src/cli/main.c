#include "base/file.h"
#include "base/text.h"
#include "cli/options/command.h"
#include "cli/output/help.h"
#include "cli/output/report.h"
#include "cli/signals.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

/* In the order of the help. A row with a job starts a group. */
static const struct {
    const struct command *command;
    const char *job;
} commands[] = {
    {&patch_command, "Ask what instructions do"},
    {&run_command},
    {&sweep_command},
    {&explain_command},
    {&conform_command, "Test a GPU or an emulator"},
    {&check_command},
    {&diff_command},
    {&doctor_command},
    {&inspect_command, "Look into compiled code"},
    {&disassemble_command},
    {&lint_command},
    {&banks_command, "Lay out lanes, LDS and matrices"},
    {&swizzle_command},
    {&layout_command},
    {&encode_command, "Translate and look up"},
    {&decode_command},
    {&ops_command},
    {&targets_command},
};

static void print_overview(FILE *stream) {
    fputs("Usage: cop COMMAND [OPTION]...\n"
          "       cop --help | --version\n\n"
          "cop patches instructions into an AMD GPU code object and runs it, on a GPU or on\n"
          "its own CPU model, to show what they really do.\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (commands[i].job)
            fprintf(stream, " %s:\n", commands[i].job);
        fprintf(stream, "  %-12s %s\n", commands[i].command->name, commands[i].command->summary);
    }
    fputs("\nExamples:\n"
          "  cop patch --target gfx1100 --insn 'ds_swizzle_b32 v10, v4 offset:0x041f' --run\n"
          "  cop patch --help\n\n"
          "Exit status: 0 done, 1 a difference or fault was found, 2 bad input,\n"
          "3 the backend is missing, cannot run the probe, faulted or timed out.\n",
          stream);
}

static enum exit_status refuse_command(const char *name) {
    const struct command *nearest = commands[0].command;
    cop_message error;
    for (size_t i = 1; i < COUNT_OF(commands); i++)
        if (text_distance(text_of(name), commands[i].command->name) <
            text_distance(text_of(name), nearest->name))
            nearest = commands[i].command;
    if (text_distance(text_of(name), nearest->name) <= 2)
        message_format(&error, COP_REFUSED, "unknown command '%.64s'\ndid you mean %s?", name,
                       nearest->name);
    else
        message_format(&error, COP_REFUSED, "unknown command '%.64s'\n'cop --help' lists them",
                       name);
    return report_error(NULL, &error);
}

static enum exit_status dispatch(int count, char **words) {
    if (count < 2) {
        print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    const struct text first = text_of(words[1]);
    const bool asks_help =
        text_is(first, "--help") || text_is(first, "-h") || text_is(first, "help");
    if (text_is(first, "--version")) {
        printf("cop %s\n", cop_version());
        return EXIT_DONE;
    }
    if (asks_help && count == 2) {
        print_overview(stdout);
        return EXIT_DONE;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(words[1 + asks_help], commands[i].command->name) != 0)
            continue;
        if (!asks_help)
            return command_main(commands[i].command, count - 1, words + 1);
        command_print_help(commands[i].command);
        return EXIT_DONE;
    }
    return refuse_command(words[1 + asks_help]);
}

int main(int count, char **words) {
    cop_message error;
    signal(SIGXFSZ, SIG_IGN); /* a write past the size limit then fails like any other */
    const enum exit_status status = dispatch(count, words);
    if ((fflush(stdout) == 0 && !ferror(stdout)) || errno == EPIPE || pipe_was_closed())
        return (int)status;
    file_failed(&error, "write", "standard output");
    return (int)report_error(NULL, &error);
}
