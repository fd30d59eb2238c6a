/* A command, and the arguments that it was given. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "base/buffer.h"

enum exit_status { EXIT_DONE, EXIT_DIFFERENT, EXIT_BAD_INPUT, EXIT_BACKEND };

struct option_doc {
    const char *name;  /* without its dashes; "output" is also -o */
    const char *value; /* what it takes, as the help shows it; NULL for a switch */
    const char *help;
};

/* Options under one heading of the help. The list ends with an entry of zeros. */
struct option_group {
    const char *heading;
    const struct option_doc *options;
    const char *purpose; /* the help for a warning that one of them had no effect; may be NULL */
};

struct given_option {
    const char *name;
    const char *value; /* "" for a switch */
    const struct option_group *group;
    bool takes_file;
    bool is_settled; /* the command has read it, or the user has been told that it is dropped */
};

struct arguments {
    const struct command *command;
    struct buffer options; /* of struct given_option, in the order given */
    char **operands;
    size_t operand_count;
};

enum { MOST_OPTION_GROUPS = 8 };

struct command {
    const char *name;
    const char *summary;
    const char *usage;       /* after "cop ", a line for each form */
    const char *description; /* lines of at most 80 columns */
    const struct option_group *groups[MOST_OPTION_GROUPS];
    const char *examples; /* a line each, or a "# comment"; a test runs them */
    size_t least_operands;
    size_t most_operands;
    enum exit_status (*run)(const struct arguments *arguments);
};

extern const struct command patch_command, run_command, encode_command, decode_command,
    inspect_command, disassemble_command, sweep_command, explain_command, check_command,
    conform_command, diff_command, banks_command, swizzle_command, layout_command, targets_command,
    ops_command, doctor_command, lint_command;

/* Parses the arguments after the command's name, and runs it or prints its help. */
enum exit_status command_main(const struct command *command, int count, char **words);

static inline size_t arguments_count(const struct arguments *arguments) {
    return arguments->options.size / sizeof(struct given_option);
}

static inline struct given_option arguments_at(const struct arguments *arguments, size_t index) {
    return ((const struct given_option *)arguments->options.data)[index];
}

/* No option is dropped in silence: a command that ends well warns of each that it has not read with
 * one of the next two functions. So a command reads an option exactly where it has an effect. */

/* The last value given for an option; NULL if none is. */
const char *argument(const struct arguments *arguments, const char *name);

/* Each value of a repeatable option in turn, then NULL. `*place` starts at 0. */
const char *argument_next(const struct arguments *arguments, const char *name, size_t *place);

/* The last time that an option is given, or NULL. This does not count as reading it. */
const struct given_option *argument_peek(const struct arguments *arguments, const char *name);

/* Whether the option's value is "-", for standard input or output. */
bool argument_is_stream(const struct arguments *arguments, const char *name);
/* The first of a NULL-terminated list of options that is given, or NULL. */
const char *argument_first_of(const struct arguments *arguments, const char *const *names);
/* Appends the operands as one text, so that a user need not quote it. */
void arguments_join_operands(const struct arguments *arguments, struct buffer *text);

/* If the option is given, warns that it "has no effect" and `why`, such as "on the model". */
void argument_drop(const struct arguments *arguments, const char *name, const char *why);

/* Gives those warnings now, ahead of long work; or does without them. */
void arguments_warn_of_unread(const struct arguments *arguments);
void arguments_settle(const struct arguments *arguments);

/* Prints a fault in how the command was called; a '\n' in the format starts the remedy. */
PRINTF_LIKE(2, 3) enum exit_status usage_error(const struct arguments *arguments,
                                               const char *format, ...);

/* Reads a whole number within bounds, and leaves `*value` alone if the option is not given. False
 * after printing an error. */
bool argument_number(const struct arguments *arguments, const char *name, uint64_t least,
                     uint64_t most, uint64_t *value);

/* Reads one of a NULL-terminated list of words, in either case; the first is the default. False
 * after printing an error. */
bool argument_choice(const struct arguments *arguments, const char *name, const char *const *words,
                     size_t *index);

/* For the commands whose --format is table or json. False after printing an error. */
extern const struct option_group table_or_json_options;
bool argument_wants_json(const struct arguments *arguments, bool *json);

#endif
