#include "cli/options/named_files.h"

#include "base/file.h"

#include <unistd.h>

static const char *const output_options[] = {"output", "svg", "junit"};

static bool is_output(const struct given_option *given) {
    for (size_t i = 0; i < COUNT_OF(output_options); i++)
        if (strcmp(given->name, output_options[i]) == 0)
            return true;
    return false;
}

static bool is_input(const struct given_option *given) {
    return !is_output(given) && (given->takes_file || strcmp(given->name, "lds-fill") == 0);
}

/* An output that a later one of the same option replaces is never written. */
static const struct given_option *output_at(const struct arguments *arguments, size_t index) {
    return argument_peek(arguments, output_options[index]);
}

enum exit_status check_not_overwritten(const struct arguments *arguments, const char *input) {
    for (size_t i = 0; i < COUNT_OF(output_options); i++) {
        const struct given_option *const output = output_at(arguments, i);
        if (output && file_would_replace(output->value, input))
            return usage_error(
                arguments, "this would overwrite %.200s, which cop %s reads\nwrite to another file",
                input_name(input), arguments->command->name);
    }
    return EXIT_DONE;
}

static enum exit_status check_outputs_differ(const struct arguments *arguments) {
    for (size_t i = 0; i < COUNT_OF(output_options); i++) {
        for (size_t j = 0; j < i; j++) {
            const struct given_option *const a = output_at(arguments, i);
            const struct given_option *const b = output_at(arguments, j);
            if (a && b && file_outputs_collide(a->value, b->value))
                return usage_error(arguments, "--%s and --%s name the same file\ngive each its own",
                                   a->name, b->name);
        }
    }
    return EXIT_DONE;
}

enum exit_status check_named_files(const struct arguments *arguments) {
    enum exit_status status = check_outputs_differ(arguments);
    for (size_t i = 0; !status && i < arguments->operand_count; i++)
        status = check_not_overwritten(arguments, arguments->operands[i]);
    for (size_t i = 0; !status && i < arguments_count(arguments); i++) {
        const struct given_option given = arguments_at(arguments, i);
        const bool patches_in_place =
            arguments->command == &patch_command && strcmp(given.name, "in") == 0;
        if (is_input(&given) && !patches_in_place)
            status = check_not_overwritten(arguments, given.value);
    }
    return status;
}

bool writes_a_file(const struct arguments *arguments) {
    for (size_t i = 0; i < COUNT_OF(output_options); i++)
        if (output_at(arguments, i) && !is_standard_stream(output_at(arguments, i)->value))
            return true;
    return false;
}

enum exit_status check_binary_output(const struct arguments *arguments) {
    if (argument_is_stream(arguments, "output") && isatty(STDOUT_FILENO))
        return usage_error(arguments, "-o - would put a binary file on the terminal\nname a file");
    return EXIT_DONE;
}

enum exit_status load_if_present(const struct arguments *arguments, bool forces,
                                 enum if_present *if_present) {
    const bool resumes = argument(arguments, "resume");
    *if_present = resumes ? PRESENT_RESUME : forces ? PRESENT_REPLACE : PRESENT_REFUSE;
    if (resumes && forces)
        return usage_error(
            arguments, "--resume keeps the results, but --force replaces them\nuse one of them");
    if (resumes && (argument(arguments, "output") ? argument_is_stream(arguments, "output")
                                                  : !argument(arguments, "emit")))
        return usage_error(arguments, "--resume needs a file to continue\nname it with -o FILE");
    return EXIT_DONE;
}
