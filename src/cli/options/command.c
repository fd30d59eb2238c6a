#include "cli/options/command.h"

#include "base/text.h"
#include "cli/options/named_files.h"
#include "cli/output/help.h"
#include "cli/output/report.h"
#include "cli/signals.h"

#include <getopt.h>

enum { MOST_OPTIONS = 64, FIRST_LONG_OPTION = 256 };

const struct option_group table_or_json_options = {
    "Output",
    (const struct option_doc[]){{"format", "FORMAT", "table (the default) or json"}, {0}}};

enum exit_status usage_error(const struct arguments *arguments, const char *format, ...) {
    cop_message error;
    va_list values;
    va_start(values, format);
    message_vformat(&error, COP_REFUSED, format, values);
    va_end(values);
    if (!error.remedy[0])
        snprintf(error.remedy, sizeof error.remedy, "see 'cop %s --help'",
                 arguments->command->name);
    return report_error(NULL, &error);
}

/* Returns how many there are; the last is --help. */
static size_t list_options(const struct command *command, struct option *list) {
    size_t count = 0;
    for (size_t i = 0; i < MOST_OPTION_GROUPS && command->groups[i]; i++)
        for (const struct option_doc *doc = command->groups[i]->options; doc->name; doc++, count++)
            list[count] = (struct option){doc->name, doc->value ? required_argument : no_argument,
                                          NULL, FIRST_LONG_OPTION + (int)count};
    list[count] = (struct option){"help", no_argument, NULL, 'h'};
    return count + 1;
}

static enum exit_status refuse_option(const struct arguments *arguments, const struct option *list,
                                      const char *word) {
    const struct text name = text_between(word + strspn(word, "-"), strchrnul(word, '='));
    const struct option *nearest = list;
    if (optopt && optopt < FIRST_LONG_OPTION)
        return usage_error(arguments, "cop %s has no option -%c", arguments->command->name, optopt);
    if (optopt)
        return usage_error(arguments, "--" QUOTE " takes no value", QUOTED(name));
    for (const struct option *option = list; option->name; option++)
        if (text_distance(name, option->name) < text_distance(name, nearest->name))
            nearest = option;
    if (text_distance(name, nearest->name) > 2)
        return usage_error(arguments, "cop %s has no option --" QUOTE, arguments->command->name,
                           QUOTED(name));
    return usage_error(arguments, "cop %s has no option --" QUOTE "\ndid you mean --%s?",
                       arguments->command->name, QUOTED(name), nearest->name);
}

static enum exit_status check_and_run(const struct arguments *arguments) {
    const struct command *const command = arguments->command;
    if (arguments->options.failed)
        return report_out_of_memory();
    if (arguments->operand_count < command->least_operands)
        return usage_error(arguments, "too few arguments\nthe usage is: cop %.*s",
                           (int)strcspn(command->usage, "\n"), command->usage);
    if (arguments->operand_count > command->most_operands)
        return usage_error(
            arguments,
            "unexpected argument '%.64s'\nquote a value that has spaces; see 'cop %s "
            "--help'",
            arguments->operands[command->most_operands], command->name);
    enum exit_status status = check_named_files(arguments);
    if (writes_a_file(arguments))
        outlive_closed_pipe();
    status = status ? status : command->run(arguments);
    if (status <= EXIT_DIFFERENT)
        arguments_warn_of_unread(arguments);
    return status;
}

/* A switch such as --wave32 stands for the option that its name starts with, and the digits. */
static struct given_option describe_given(const struct command *command, const char *name,
                                          const char *value) {
    const struct text stem = {name, value ? strlen(name) : strcspn(name, "0123456789")};
    struct given_option given = {name, value ? value : ""};
    for (size_t i = 0; i < MOST_OPTION_GROUPS && command->groups[i]; i++) {
        for (const struct option_doc *doc = command->groups[i]->options; doc->name; doc++) {
            if (text_is(stem, doc->name))
                return (struct given_option){doc->name, value ? value : text_end(stem),
                                             command->groups[i],
                                             doc->value && strcmp(doc->value, "FILE") == 0};
            if (strcmp(name, doc->name) == 0)
                given.group = command->groups[i];
        }
    }
    return given;
}

static enum exit_status parse_and_run(struct arguments *arguments, int count, char **words) {
    struct option list[MOST_OPTIONS + 1] = {0};
    const char *short_options = ":h";
    for (size_t i = list_options(arguments->command, list); i-- > 0;)
        if (strcmp(list[i].name, "output") == 0)
            short_options = ":ho:";
    for (int found; (found = getopt_long(count, words, short_options, list, NULL)) != -1;) {
        if (found == 'h') {
            command_print_help(arguments->command);
            return EXIT_DONE;
        }
        if (found == ':')
            return usage_error(arguments, "%.64s needs a value", words[optind - 1]);
        if (found == '?')
            return refuse_option(arguments, list, words[optind - 1]);
        const struct given_option given =
            describe_given(arguments->command,
                           found == 'o' ? "output" : list[found - FIRST_LONG_OPTION].name, optarg);
        buffer_append(&arguments->options, &given, sizeof given);
    }
    arguments->operands = words + optind;
    arguments->operand_count = (size_t)(count - optind);
    return check_and_run(arguments);
}

enum exit_status command_main(const struct command *command, int count, char **words) {
    struct arguments arguments = {.command = command};
    const enum exit_status status = parse_and_run(&arguments, count, words);
    buffer_free(&arguments.options);
    return status;
}
