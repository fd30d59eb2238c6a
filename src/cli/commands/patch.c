#include "backend/runner.h"
#include "base/file.h"
#include "cli/commands/patch_in.h"
#include "cli/options/backend_options.h"
#include "cli/options/named_files.h"
#include "cli/output/present.h"
#include "probe/patcher.h"

/* Refuses any option of the group, since it needs another that is not given. */
static enum exit_status refuse_group(const struct arguments *arguments,
                                     const struct option_group *group, const char *needed) {
    for (const struct option_doc *option = group->options; option->name; option++)
        if (argument(arguments, option->name))
            return usage_error(arguments, "--%s has no effect without %s\nadd %s, or leave it out",
                               option->name, needed, needed);
    return EXIT_DONE;
}

static enum exit_status check_usage(const struct arguments *arguments) {
    const char *const output = argument(arguments, "output");
    const bool runs = argument(arguments, "run");
    const bool validates = argument(arguments, "validate-only");
    if (argument(arguments, "in") && (runs || !output))
        return usage_error(arguments, "--in writes a patched copy, and runs nothing\nname the copy "
                                      "with -o FILE; 'cop run' can then run a probe kernel");
    if (!argument(arguments, "in") && refuse_group(arguments, &patch_in_options, "--in FILE"))
        return EXIT_BAD_INPUT;
    if (!argument(arguments, "in") && !has_body(arguments))
        return usage_error(arguments, "no body is given\nadd --insn 'INSTRUCTION' or --body FILE");
    if (validates && output)
        return usage_error(arguments, "--validate-only writes nothing\nleave out -o");
    if (!runs && !output && !validates)
        return usage_error(arguments, "there is nothing to do with the patched object\nadd --run "
                                      "to run it, or -o FILE to write it");
    if (runs && argument_is_stream(arguments, "output"))
        return usage_error(arguments,
                           "-o - would put a binary file among the results\nname a file");
    if (check_binary_output(arguments))
        return EXIT_BAD_INPUT;
    if (runs || validates)
        return check_format(arguments);
    if (given_run_input(arguments))
        return usage_error(arguments,
                           "--%s has no effect without --run\nadd --run, or give it to 'cop run'",
                           given_run_input(arguments));
    return refuse_group(arguments, &format_options, "--run");
}

static void tell_of_buffers(const cop_patcher *patcher, const cop_probe *probe, const char *path) {
    size_t input;
    size_t output;
    if (probe_is_wide(probe))
        notice("%s has other rows than the convention's: %zu bytes of input and %zu of output a "
               "lane, in whole waves; 'cop run' sees to that",
               path, probe_row_bytes(probe), sizeof(uint32_t) * probe_outputs(probe).count);
    cop_patcher_prefixes(patcher, &input, &output);
    if (input)
        notice("%s needs a larger input buffer than the convention's: the %zu bytes of the fill "
               "come before each workgroup's rows; 'cop run' sees to that",
               path, input);
    if (output)
        notice("%s needs a larger output buffer than the convention's: the %zu bytes of the dump "
               "come before each workgroup's results; 'cop run' sees to that",
               path, output);
}

static void report_patch_warnings(const struct source *body, const cop_patcher *patcher) {
    const cop_message *warning;
    for (size_t i = 0; (warning = cop_patcher_warning(patcher, i)); i++)
        report(body, "warning", warning);
}

/* A run tells the warnings itself, with those that only running finds. */
static enum exit_status patch(const struct arguments *arguments, cop_patcher *patcher,
                              cop_probe *probe, bool will_run) {
    const struct source body = body_source(arguments, probe);
    cop_message error;
    const bool ok =
        patcher_make_edge_rows(patcher, probe, &error) &&
        patcher_patch_for(patcher, probe,
                          will_run && !argument(arguments, "output") ? FOR_A_GPU : FOR_ANY_RUNNER,
                          &error);
    if (!ok || !will_run)
        report_patch_warnings(&body, patcher);
    if (ok && !will_run)
        tell_if_empty(probe);
    return ok ? EXIT_DONE : report_probe_error(&body, &error);
}

static enum exit_status write_object(const struct arguments *arguments, const cop_patcher *patcher,
                                     const cop_probe *probe) {
    const char *const path = argument(arguments, "output");
    cop_message error;
    if (!path)
        return EXIT_DONE;
    if (!file_replace(path, patcher->object.data, patcher->object.size, &error))
        return report_error(NULL, &error);
    tell_of_buffers(patcher, probe, path);
    return EXIT_DONE;
}

static enum exit_status run_and_write(const struct arguments *arguments, cop_runner *runner,
                                      cop_patcher *patcher, const cop_probe *probe,
                                      bool had_target) {
    cop_record *const record = cop_record_new();
    if (!record)
        return report_out_of_memory();
    if (runner_run_patched(runner, patcher, probe, record) != COP_REFUSED)
        announce_backend(arguments, record, had_target);
    const enum exit_status status = present(&(struct presentation){arguments, runner, record});
    cop_record_free(record);
    /* A probe that the backend cannot run is still worth having as a file. */
    const enum exit_status written =
        status == EXIT_BAD_INPUT ? status : write_object(arguments, patcher, probe);
    return written ? written : status;
}

static enum exit_status adopt_target(const struct arguments *arguments, cop_runner **runner,
                                     cop_probe *probe) {
    const enum exit_status status = open_runner(arguments, runner);
    struct placement placement;
    cop_message error;
    if (status || runner_place(*runner, &probe->target, &placement, &error))
        return status;
    return report_error(NULL, &error);
}

/* Where the target is given, bad input is told before a runtime is started. */
static enum exit_status patch_and_run(const struct arguments *arguments, cop_patcher *patcher,
                                      cop_probe *probe) {
    const bool has_target = probe->target.target != NULL;
    cop_runner *runner = NULL;
    enum exit_status status = has_target ? EXIT_DONE : adopt_target(arguments, &runner, probe);
    status = status ? status : patch(arguments, patcher, probe, true);
    status = status || runner ? status : open_runner(arguments, &runner);
    status = status ? status : run_and_write(arguments, runner, patcher, probe, has_target);
    cop_runner_close(runner);
    return status;
}

static enum exit_status patch_and_write(const struct arguments *arguments, cop_patcher *patcher,
                                        cop_probe *probe) {
    const enum exit_status status = patch(arguments, patcher, probe, false);
    return status ? status : write_object(arguments, patcher, probe);
}

/* Only a target tells whether the body is valid. The rows have been read by now. */
static enum exit_status validate(const struct arguments *arguments, cop_patcher *patcher,
                                 cop_probe *probe) {
    const enum exit_status status =
        cop_probe_target(probe) ? patch(arguments, patcher, probe, false) : EXIT_DONE;
    if (!status)
        notice("the rows%s are valid; nothing was run",
               cop_probe_target(probe) ? " and the body" : "");
    return status;
}

static enum exit_status run(const struct arguments *arguments) {
    enum exit_status status = check_usage(arguments);
    if (status)
        return status;
    cop_probe *const probe = cop_probe_new();
    cop_patcher patcher = {0};
    if (!probe)
        return report_out_of_memory();
    status = load_probe(arguments, probe);
    if (!status && argument(arguments, "in"))
        status = patch_in(arguments, probe);
    else if (!status && argument(arguments, "validate-only"))
        status = validate(arguments, &patcher, probe);
    else if (!status && argument(arguments, "run"))
        status = patch_and_run(arguments, &patcher, probe);
    else if (!status)
        status = patch_and_write(arguments, &patcher, probe);
    patcher_release(&patcher);
    cop_probe_free(probe);
    return status;
}

static const struct option_group action_options = {
    "Actions", (const struct option_doc[]){
                   {"output", "FILE", "write the code object"},
                   {"run", NULL, "run it, and show v10 to v25 of each lane"},
                   {"validate-only", NULL, "check the rows and the body, and run nothing"},
                   {0}}};

const struct command patch_command = {
    .name = "patch",
    .summary = "patch instructions into a code object; write it, run it, or both",
    .usage = "patch BODY [SETTINGS] [-o FILE] [--run [--rows FILE]]\n"
             "patch --in FILE [--kernel NAME] [BODY] [SETTINGS] -o FILE",
    .description =
        "Puts a body of instructions into the target's probe kernel. At its start, v0 is\n"
        "the lane's index, v1 and v2 are 16 and 64 times that (private LDS addresses), v4\n"
        "to v7 hold the lane's row, and v10 to v25 are zero. What those hold at the end\n"
        "is the result. The body must not write v2 or s[6:7].",
    .groups = {&action_options, &body_options, &setting_options, &row_options, &backend_options,
               &format_options, &patch_in_options},
    .examples = "# Store each lane's row, and load it again\n"
                "cop patch --target gfx1100 --insn 'ds_store_b128 v1, v[4:7]' \\\n"
                "    --insn 'ds_load_b128 v[10:13], v1' --run\n"
                "# Write a code object for 'cop run' or another runner\n"
                "cop patch --target gfx942 --insn 'ds_swizzle_b32 v10, v4 offset:1055' -o p.co",
    .run = run,
};
