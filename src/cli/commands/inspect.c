#include "base/file.h"
#include "cli/options/member_options.h"
#include "cli/options/named_files.h"
#include "cli/output/inspect_output.h"
#include "cli/output/print.h"
#include "cli/output/report.h"
#include "inspect/local_gpus.h"

struct inspection {
    cop_file *file;
    const struct listing_format *format;
    struct listing listing;
    struct local_gpus gpus;
};

static void count_shown(struct listing *listing, cop_object *object) {
    for (size_t i = 0; cop_object_kernel(object, i); i++)
        listing->kernels += listing_shows(listing, object, i);
    for (size_t i = 0; i < findings_count(&object->findings); i++) {
        const struct finding *const finding = findings_at(&object->findings, i);
        listing->faults += finding->is_fault && listing_shows(listing, object, finding->kernel);
    }
}

/* A bundle's other members are still worth listing after one that cannot be read. */
static bool list_member(struct inspection *inspection, size_t index, cop_message *error) {
    struct listing *const listing = &inspection->listing;
    struct listed_member listed = {index};
    cop_object *object = NULL;
    cop_message problem;
    const void *bytes;
    size_t size;
    if (cop_file_extract(inspection->file, index, &bytes, &size, error) != COP_OK)
        return false;
    if (!container_member(listing->container, index)->is_code_object) {
        listed.description = file_describe(bytes, size);
    } else if (cop_object_open(inspection->file, index, &object, &problem) == COP_OK) {
        listed.object = object;
        count_shown(listing, object);
        local_gpus_see(&inspection->gpus, &object->code.target);
    } else if (problem.status != COP_REFUSED || listing->container->kind == FILE_AMDGPU) {
        *error = problem;
        return false;
    } else {
        listed.problem = &problem;
        listing->unreadable++;
    }
    inspection->format->member(listing, &listed);
    listing->members++;
    cop_object_close(object);
    if (!print_part(&listing->out, error))
        return false;
    if (listed.problem)
        report_member_error(listing->path, index, &problem);
    return true;
}

static bool list_file(struct inspection *inspection, struct member_choice choice,
                      cop_message *error) {
    struct listing *const listing = &inspection->listing;
    struct findings of_file = {.kernel = COP_NONE};
    struct buffer members = {0};
    bool ok = file_select(inspection->file, choice, &members, error);
    inspection->format->begin(listing);
    for (size_t i = 0; ok && i < members.size / sizeof(size_t); i++)
        ok = list_member(inspection, ((const size_t *)members.data)[i], error);
    local_gpus_conclude(&inspection->gpus, listing->members, &of_file);
    ok = ok && (!findings_failed(&of_file) || out_of_memory(error));
    listing->faults += findings_count(&of_file);
    if (ok)
        inspection->format->end(listing, &of_file);
    findings_free(&of_file);
    buffer_free(&members);
    return ok && print_part(&listing->out, error) &&
           (inspection->gpus.any_seen || listing->unreadable ||
            refuse(error, "no member is a code object for an AMD GPU\nlink the device code first, "
                          "or build it without -fgpu-rdc"));
}

static enum exit_status list(const struct arguments *arguments, cop_file *file,
                             struct member_choice choice, bool json) {
    struct inspection inspection = {file,
                                    json ? &inspect_json : &inspect_table,
                                    {.path = input_name(arguments->operands[0]),
                                     .container = &file->container,
                                     .kernel = choice.kernel,
                                     .disassemble = argument(arguments, "disassemble"),
                                     .brief = argument(arguments, "brief"),
                                     .width = terminal_width()}};
    struct listing *const listing = &inspection.listing;
    cop_message error;
    /* Whoever picks among a bundle's members knows which GPU they mean. */
    const bool picks_member =
        file->container.kind != FILE_AMDGPU && (choice.target || choice.member != COP_NONE);
    if (!argument(arguments, "any-gpu") && !picks_member)
        local_gpus_find(&inspection.gpus);
    const bool ok = list_file(&inspection, choice, &error);
    buffer_free(&listing->out);
    buffer_free(&listing->sleds);
    buffer_free(&listing->item);
    if (!ok)
        return report_file_error(arguments->operands[0], &error);
    return listing->unreadable ? EXIT_BAD_INPUT : listing->faults ? EXIT_DIFFERENT : EXIT_DONE;
}

static enum exit_status extract(const struct arguments *arguments, cop_file *file,
                                struct member_choice choice) {
    cop_message error;
    const void *bytes;
    size_t member;
    size_t size;
    const bool ok = file_select_one(file, choice, &member, &error) &&
                    cop_file_extract(file, member, &bytes, &size, &error) == COP_OK &&
                    file_replace(argument(arguments, "output"), bytes, size, &error);
    return ok ? EXIT_DONE : report_file_error(arguments->operands[0], &error);
}

static enum exit_status check_usage(const struct arguments *arguments) {
    static const char *const of_listing[] = {"disassemble", "brief", "format", NULL};
    const char *const output = argument(arguments, "output");
    if (!output != !argument(arguments, "extract"))
        return usage_error(arguments,
                           "--extract and -o go together\nuse --extract --target GPU -o FILE");
    if (check_binary_output(arguments))
        return EXIT_BAD_INPUT;
    const char *const misplaced = output ? argument_first_of(arguments, of_listing) : NULL;
    if (misplaced)
        return usage_error(arguments, "--%s has no effect with --extract\nleave one of them out",
                           misplaced);
    return EXIT_DONE;
}

static enum exit_status run(const struct arguments *arguments) {
    struct member_choice choice;
    cop_message error;
    cop_file *file;
    bool json;
    if (check_usage(arguments) || !argument_wants_json(arguments, &json) ||
        !load_member_choice(arguments, &choice))
        return EXIT_BAD_INPUT;
    if (cop_file_open(arguments->operands[0], &file, &error) != COP_OK)
        return report_file_error(arguments->operands[0], &error);
    const enum exit_status status = argument(arguments, "extract")
                                        ? extract(arguments, file, choice)
                                        : list(arguments, file, choice, json);
    cop_file_close(file);
    return status;
}

static const struct option_group choice_options = {
    "Choosing", (const struct option_doc[]){
                    {"target", "GPU", "only the members for this target"},
                    {"member", "N", "only this member, from 0"},
                    {"kernel", "NAME", "only this kernel, and the members that have it"},
                    {0}}};

static const struct option_group action_options = {
    "Actions", (const struct option_doc[]){
                   {"disassemble", NULL, "also list the DS instructions, with their offsets"},
                   {"brief", NULL, "show only the members, the kernels' names and faults"},
                   {"any-gpu", NULL, "do not compare the target with this machine's GPUs"},
                   {"extract", NULL, "write the chosen member to the file that -o names"},
                   {"output", "FILE", "where --extract writes"},
                   {0}}};

const struct command inspect_command = {
    .name = "inspect",
    .summary = "describe a code object, and say why it will not load",
    .usage = "inspect FILE [--kernel NAME] [--disassemble] [OPTION]...\n"
             "inspect FILE --extract [--target GPU] [--member N] -o OUT",
    .description =
        "Shows the target, and each kernel's descriptor, metadata, arguments and sleds.\n"
        "FILE is a code object of version 4, 5 or 6, an offload bundle, plain or\n"
        "compressed, or a HIP program or library. The exit status is 1 if there is a\n"
        "fault: a reason why the object will not load or will misbehave.",
    .groups = {&choice_options, &action_options, &table_or_json_options},
    .examples = "cop patch --target gfx942 --insn 'ds_read_b32 v10, v1' -o p.co\n"
                "cop inspect p.co --any-gpu --disassemble\n"
                "# Change the object's LDS size, and look again\n"
                "cop patch --in p.co --lds 8192 -o q.co\n"
                "cop inspect q.co --any-gpu --format json",
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
