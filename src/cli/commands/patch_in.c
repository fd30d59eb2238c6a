#include "cli/commands/patch_in.h"

#include "base/file_copy.h"
#include "probe/probe.h"

#include <cop/inspect.h>

const struct option_group patch_in_options = {
    "Other objects",
    (const struct option_doc[]){
        {"in", "FILE", "patch a copy of this object, bundle or HIP program"},
        {"kernel", "NAME", "which kernel (the only one)"},
        {"member", "N", "which member, where --target and --kernel leave several"},
        {"sled", "N|NAME", "which sled takes the body, from 0 (the only one)"},
        {"at", "OFFSET", "overwrite instructions, this many bytes into the kernel"},
        {"insert", NULL, "put the body before --at, and move the rest"},
        {"force", NULL, "change compiled code's wave size, or overwrite s_endpgm"},
        {0}}};

static enum exit_status load_options(const struct arguments *arguments,
                                     cop_file_patch_options *options) {
    uint64_t member = 0;
    *options = (cop_file_patch_options){.size = sizeof *options,
                                        .kernel = argument(arguments, "kernel"),
                                        .sled = argument(arguments, "sled"),
                                        .has_member = argument(arguments, "member") != NULL,
                                        .has_at = argument(arguments, "at") != NULL,
                                        .force = argument(arguments, "force") != NULL,
                                        .insert = argument(arguments, "insert") != NULL};
    if ((options->sled || options->has_at) && !has_body(arguments))
        return usage_error(arguments,
                           "--%s says where a body goes, but none is given\nadd --insn "
                           "'INSTRUCTION' or --body FILE",
                           options->sled ? "sled" : "at");
    if (!argument_number(arguments, "member", 0, UINT32_MAX, &member) ||
        !argument_number(arguments, "at", 0, UINT32_MAX, &options->at))
        return EXIT_BAD_INPUT;
    options->member = member;
    return EXIT_DONE;
}

enum exit_status patch_in(const struct arguments *arguments, cop_probe *probe) {
    const char *const input = argument(arguments, "in");
    const struct source whole = {.name = input_name(input)};
    cop_file_patch_options options;
    const cop_message *warning;
    cop_message error;
    cop_file *file;
    const void *copy;
    size_t size;
    if (load_options(arguments, &options))
        return EXIT_BAD_INPUT;
    if (argument(arguments, "lds-fill") && probe->fill == FILL_NONE)
        argument_drop(arguments, "lds-fill", "as none with --in, which cannot take a fill away");
    /* To the library an empty body is none, unless it has a place; a blank line clears a sled. */
    if (has_body(arguments) && !*cop_probe_body(probe) &&
        cop_probe_set_body(probe, "\n", 1, &error) != COP_OK)
        return report_error(NULL, &error);
    const struct source body = body_source(arguments, probe);
    bool ok = cop_file_open(input, &file, &error) == COP_OK &&
              cop_file_patch(file, probe, &options, &copy, &size, &error) == COP_OK;
    for (size_t i = 0; ok && (warning = cop_file_warning(file, i)); i++)
        report(warning->line ? &body : &whole, "warning", warning);
    ok = ok && file_write_copy(input, argument(arguments, "output"), copy, size, &error);
    cop_file_close(file);
    if (ok && (argument(arguments, "lds-dump") || probe->fill == FILL_BYTES))
        notice("%s needs larger buffers than the convention's, for the bytes of LDS; 'cop run' "
               "sees to that",
               argument(arguments, "output"));
    if (ok)
        return EXIT_DONE;
    return error.line ? report_error(&body, &error) : report_file_error(input, &error);
}
