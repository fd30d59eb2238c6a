#include "cli/commands/lint_fix.h"

#include "base/file.h"
#include "cli/commands/patch_in.h"
#include "cli/commands/routines.h"
#include "inspect/fix.h"

#include <inttypes.h>
#include <unistd.h>

const struct option_group fix_options = {
    "Fixing",
    (const struct option_doc[]){{"fix", NULL, "insert the missing waits, and list what remains"},
                                {"output", "FILE", "where --fix writes the copy"},
                                {0}}};

enum exit_status lint_fix(const struct arguments *arguments, uint64_t disabled) {
    const char *const input = arguments->operands[0];
    const char *const output = argument(arguments, "output");
    const struct source source = {.name = input_name(input)};
    struct member_choice choice;
    struct fix_summary summary;
    cop_message error;
    cop_file *file;
    if (!output || !argument(arguments, "fix"))
        return usage_error(arguments, "--fix and -o go together\nuse --fix -o FILE");
    if (is_standard_stream(output) && isatty(STDOUT_FILENO))
        return usage_error(arguments, "-o - would put a binary file on the terminal\nname a file");
    if (!load_routine_choice(arguments, &choice))
        return EXIT_BAD_INPUT;
    const bool ok = cop_file_open(input, &file, &error) == COP_OK &&
                    file_fix(file, choice, disabled, &summary, &error) &&
                    write_copy(input, output, file->copy.data, file->copy.size, &error);
    for (size_t i = 0; ok && cop_file_warning(file, i); i++)
        report(&source, "warning", cop_file_warning(file, i));
    cop_file_close(file);
    if (!ok)
        return report_error(error.status == COP_IO ? NULL : &source, &error);
    notice("%" PRIu64 " instruction%s inserted, %" PRIu64 " finding%s left", summary.inserted,
           plural(summary.inserted), summary.remaining, plural(summary.remaining));
    return summary.remaining ? EXIT_DIFFERENT : EXIT_DONE;
}
