#include "base/file.h"
#include "base/input_limits.h"
#include "cli/options/backend_options.h"
#include "cli/output/present.h"
#include "probe/program.h"

static enum exit_status run_object(const struct arguments *arguments, const struct buffer *object,
                                   cop_runner *runner, cop_record *record) {
    const struct source file = {.name = input_name(arguments->operands[0])};
    const cop_status status =
        cop_run_object(runner, object->data, object->size, argument(arguments, "kernel"),
                       cop_record_probe(record), record);
    if (status == COP_REFUSED && !cop_record_error(record)->line)
        return report_error(&file, cop_record_error(record));
    announce_backend(arguments, record, true);
    return present(&(struct presentation){arguments, runner, record});
}

/* The object's inputs say how long a row is, so it is read first. That also tells of a bad file
 * before a runtime is started. */
static enum exit_status load(const struct arguments *arguments, struct buffer *object,
                             cop_probe *probe) {
    const char *const path = arguments->operands[0];
    cop_message error;
    enum exit_status status = check_standard_input(arguments, 0);
    if (status)
        return status;
    if (!file_read(path, LIMIT_OBJECT, object, &error))
        return report_error(NULL, &error);
    if (!program_check_object(object->data, object->size, argument(arguments, "kernel"), probe,
                              &error))
        return report_error(&(struct source){.name = input_name(path)}, &error);
    const struct register_list own[] = {probe->inputs, probe->outputs};
    status = load_settings(arguments, probe);
    if (!status && (memcmp(&own[0], &probe->inputs, sizeof *own) != 0 ||
                    memcmp(&own[1], &probe->outputs, sizeof *own) != 0))
        return usage_error(arguments, "the object's code decides its inputs and outputs, and they "
                                      "are others\ngive --inputs and --outputs to 'cop patch'");
    return status ? status : load_rows(arguments, probe);
}

static enum exit_status run(const struct arguments *arguments) {
    cop_record *const record = cop_record_new();
    cop_runner *runner = NULL;
    struct buffer object = {0};
    enum exit_status status = record ? check_format(arguments) : report_out_of_memory();
    status = status ? status : load(arguments, &object, cop_record_probe(record));
    status = status ? status : open_runner(arguments, &runner);
    status = status ? status : run_object(arguments, &object, runner, record);
    cop_runner_close(runner);
    cop_record_free(record);
    buffer_free(&object);
    return status;
}

static const struct option_group kernel_options = {
    "Kernel",
    (const struct option_doc[]){{"kernel", "NAME", "which to run (the only one, or 'probe')"},
                                {"strict", NULL, "make warnings errors"},
                                {0}}};

const struct command run_command = {
    .name = "run",
    .summary = "run a code object that follows the probe convention",
    .usage = "run FILE [--kernel NAME] [--rows FILE] [OPTION]...",
    .description = "Runs a kernel that takes two pointers: its input, 16 bytes a lane, and its\n"
                   "output, 64 bytes a lane. The object decides the target, wave size and modes.",
    .groups = {&kernel_options, &row_options, &backend_options, &format_options},
    .examples = "cop patch --target gfx942 --insn 'ds_swizzle_b32 v10, v4 offset:1055' -o p.co\n"
                "cop run p.co --format hex",
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
