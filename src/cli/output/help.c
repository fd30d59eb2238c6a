#include "cli/output/help.h"

#include "base/text.h"

#include <stdio.h>

enum { HELP_COLUMN = 24 };

/* Prints each line of `text` after a prefix. */
static void print_lines(const char *text, const char *first_prefix, const char *prefix) {
    struct text rest = text_of(text);
    struct text line;
    for (const char *lead = first_prefix; text_next_line(&rest, &line); lead = prefix)
        printf("%s%.*s\n", lead, (int)line.length, line.start);
}

static void print_option(const struct option_doc *option) {
    char indent[HELP_COLUMN + 1];
    const int width =
        printf("  %s--%s%s%s", strcmp(option->name, "output") == 0 ? "-o, " : "", option->name,
               option->value ? " " : "", option->value ? option->value : "");
    snprintf(indent, sizeof indent, "%*s", HELP_COLUMN, "");
    if (width >= HELP_COLUMN)
        putchar('\n');
    print_lines(option->help, width >= HELP_COLUMN ? indent : indent + width, indent);
}

void command_print_help(const struct command *command) {
    print_lines(command->usage, "Usage: cop ", "       cop ");
    printf("\n%s\n", command->description);
    for (size_t i = 0; i < MOST_OPTION_GROUPS && command->groups[i]; i++) {
        printf("\n%s:\n", command->groups[i]->heading);
        for (const struct option_doc *option = command->groups[i]->options; option->name; option++)
            print_option(option);
    }
    puts("\nExamples:");
    print_lines(command->examples, "  ", "  ");
}
