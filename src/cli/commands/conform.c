#include "cli/options/backend_options.h"
#include "cli/options/named_files.h"
#include "cli/output/conform_report.h"
#include "cli/signals.h"
#include "record/spool.h"

#include <inttypes.h>
#include <signal.h>

enum { USUAL_FAILURES_SHOWN = 20 };

static enum exit_status load_devices(const struct arguments *arguments,
                                     struct conform_options *options) {
    const char *const device = argument(arguments, "device");
    uint64_t number = 0;
    if (load_run_options(arguments, &options->run))
        return EXIT_BAD_INPUT;
    options->on_all_devices = device && text_is(text_of(device), "all");
    options->run.has_device = device && !options->on_all_devices;
    if (options->run.has_device &&
        (!text_to_unsigned(text_of(device), &number) || number > UINT16_MAX))
        return usage_error(
            arguments,
            "--device cannot be '%.64s'\ngive a GPU's number, or all; 'cop doctor' lists them",
            device);
    options->run.device = (uint32_t)number;
    return EXIT_DONE;
}

static enum exit_status load_output(const struct arguments *arguments,
                                    struct conform_options *options) {
    const char *const path = argument(arguments, "output");
    const bool forces = path && argument(arguments, "force");
    cop_message error;
    options->output = path;
    if (load_if_present(arguments, forces, &options->if_present))
        return EXIT_BAD_INPUT;
    if (path && options->if_present == PRESENT_REFUSE && !results_check_absent(path, &error))
        return report_error(NULL, &error);
    return EXIT_DONE;
}

/* The values of a repeated option, as one list. NULL if there are none. */
static const char *join_patterns(const struct arguments *arguments, const char *option,
                                 struct buffer *list) {
    size_t place = 0;
    for (const char *pattern; (pattern = argument_next(arguments, option, &place));)
        buffer_printf(list, "%s,", pattern);
    return list->data;
}

static enum exit_status load_options(const struct arguments *arguments,
                                     struct conform_options *options, struct buffer *only,
                                     struct buffer *skip) {
    const char *const target = argument(arguments, "target");
    cop_message error;
    *options =
        (struct conform_options){.suite = {.only = join_patterns(arguments, "only", only),
                                           .skip = join_patterns(arguments, "skip", skip),
                                           .is_exhaustive = argument(arguments, "exhaustive")},
                                 .ulps = ANY_DISTANCE,
                                 .stop = &caught_signal};
    if (only->failed || skip->failed)
        return report_out_of_memory();
    if (!argument_number(arguments, "seed", 0, UINT64_MAX - 1, &options->suite.seed) ||
        !argument_number(arguments, "ulps", 0, ANY_DISTANCE - 1, &options->ulps))
        return EXIT_BAD_INPUT;
    options->needs_gpu = target && text_is(text_of(target), "native");
    if (target && !options->needs_gpu && !target_id_parse(target, &options->target, &error))
        return report_error(NULL, &error);
    const enum exit_status status = load_devices(arguments, options);
    return status ? status : load_output(arguments, options);
}

static enum exit_status prepare_report(const struct arguments *arguments,
                                       const struct conform_options *options,
                                       struct conform_report *report) {
    const char *const junit = argument(arguments, "junit");
    cop_message error;
    report->style = (struct difference_style){.labels = {"model", "gpu"},
                                              .rules = tally_rules(options->ulps),
                                              .most_records = USUAL_FAILURES_SHOWN};
    report->out = argument_is_stream(arguments, "junit") || argument_is_stream(arguments, "output")
                      ? stderr
                      : stdout;
    if (!load_difference_style(arguments, &report->style))
        return EXIT_BAD_INPUT;
    if (report->out == stderr && report->style.json)
        return usage_error(
            arguments,
            "--format json needs standard output for itself\nname a file for -o and --junit");
    return !junit || spool_open_for(junit, &report->junit, &error) ? EXIT_DONE
                                                                   : report_error(NULL, &error);
}

static void announce(const struct arguments *arguments, const struct conformance *conformance) {
    const struct conform_options *const options = &conformance->options;
    const struct station *const first = &conformance->stations[0];
    const char *const target = first->suite.target.target->name;
    if (first->is_model && !options->target.target && !options->needs_gpu)
        announce_target(target, false);
    if (first->is_model && text_is(text_of(options->run.backend), "auto"))
        announce_model(target);
    if (first->is_model) {
        argument_drop(arguments, "device", "on the model");
        argument_drop(arguments, "ulps", "on the model");
    }
    if (!first->suite.has_exhaustive)
        argument_drop(arguments, "exhaustive",
                      "where no instruction has just one operand of up to 32 bits");
    arguments_warn_of_unread(arguments);
}

static enum exit_status carry_out(const struct arguments *arguments,
                                  struct conformance *conformance, struct conform_report *report) {
    const bool has_file = conformance->options.output;
    const bool is_stream = argument_is_stream(arguments, "output");
    cop_message error;
    announce(arguments, conformance);
    report->conformance = conformance;
    report->progress = progress_start(!is_stream, 0, conformance->total);
    conformance->listener = conform_report_probe;
    conformance->context = report;
    catch_signals();
    const bool ok = conform_run(conformance, &error);
    progress_erase(&report->progress);
    if (!ok)
        return report_error(NULL, &error);
    if (conformance->done == conformance->total)
        return conform_report_finish(report, argument(arguments, "junit"));
    notice("stopped after %" PRIu64 " of %" PRIu64 " probes%s", conformance->done,
           conformance->total, has_file && !is_stream ? "; add --resume to continue" : "");
    return EXIT_DIFFERENT;
}

static enum exit_status run(const struct arguments *arguments) {
    struct conformance conformance = {0};
    struct conform_report report = {0};
    struct conform_options options;
    struct buffer only = {0};
    struct buffer skip = {0};
    cop_message error;
    enum exit_status status = load_options(arguments, &options, &only, &skip);
    status = status ? status : prepare_report(arguments, &options, &report);
    if (!status && !conform_open(&conformance, &options, &error))
        status = report_error(NULL, &error);
    status = status ? status : carry_out(arguments, &conformance, &report);
    conform_close(&conformance);
    conform_report_release(&report);
    buffer_free(&only);
    buffer_free(&skip);
    if (caught_signal) {
        fflush(stdout);
        raise(caught_signal);
    }
    return status;
}

static const struct option_group suite_options = {
    "Suite", (const struct option_doc[]){
                 {"target", "GPU", "the target (each GPU's own, else gfx1100)"},
                 {"only", "PATTERN", "just these, such as 'v_cvt_*' or '*:clamp'; repeatable"},
                 {"skip", "PATTERN", "not these, such as '*:other-wave'; repeatable"},
                 {"exhaustive", NULL, "also give one-operand instructions all their inputs"},
                 {"seed", "N", "for the random rows and modifiers (0)"},
                 {"ulps", "N", "fail an approximate value that is further off (no limit)"},
                 {0}}};

static const struct option_group output_options = {
    "Output", (const struct option_doc[]){{"output", "FILE", "write a record for each probe"},
                                          {"resume", NULL, "continue that file"},
                                          {"force", NULL, "replace that file"},
                                          {"junit", "FILE", "write a JUnit XML report, for CI"},
                                          {0}}};

const struct command conform_command = {
    .name = "conform",
    .summary = "test a GPU or an emulator on every modelled instruction",
    .usage = "conform [--target GPU] [--only PATTERN] [-o FILE] [OPTION]...",
    .description =
        "Makes probes for each instruction, with edge and random rows, its modifiers and\n"
        "modes, partial EXEC and both wave sizes. It runs them on a GPU, or with\n"
        "--device all on each, and compares with the model. On the model nothing is\n"
        "compared, and -o writes the suite with the model's predictions.",
    .groups = {&suite_options, &output_options, &difference_options, &backend_options},
    .examples = "# Test the conversions, and keep what the GPU gave\n"
                "cop conform --only 'v_cvt_f32_*' -o results.jsonl\n"
                "# A suite for an emulator, with every input of one instruction\n"
                "cop conform --target gfx942 --backend model --only v_fract_f16 \\\n"
                "    --exhaustive -o suite.jsonl",
    .run = run,
};
