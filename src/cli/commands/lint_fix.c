#include "cli/commands/lint_fix.h"

#include "base/file_copy.h"
#include "cli/options/member_options.h"
#include "cli/options/named_files.h"
#include "inspect/fix.h"

#include <inttypes.h>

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
    if (check_binary_output(arguments))
        return EXIT_BAD_INPUT;
    if (!load_member_choice(arguments, &choice))
        return EXIT_BAD_INPUT;
    const bool ok = cop_file_open(input, &file, &error) == COP_OK &&
                    file_fix(file, choice, disabled, &summary, &error) &&
                    file_write_copy(input, output, file->copy.data, file->copy.size, &error);
    for (size_t i = 0; ok && cop_file_warning(file, i); i++)
        report(&source, "warning", cop_file_warning(file, i));
    cop_file_close(file);
    if (!ok)
        return report_file_error(input, &error);
    notice("%" PRIu64 " instruction%s inserted, %" PRIu64 " finding%s left", summary.inserted,
           plural(summary.inserted), summary.remaining, plural(summary.remaining));
    return summary.remaining ? EXIT_DIFFERENT : EXIT_DONE;
}
