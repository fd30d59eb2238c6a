#include "backend/runner.h"
#include "base/file.h"
#include "base/input_limits.h"
#include "base/json_writer.h"
#include "cli/options/backend_options.h"
#include "cli/output/differences.h"
#include "cli/output/junit.h"
#include "cli/output/record_files.h"
#include "cli/output/warning_summary.h"
#include "record/retarget.h"
#include "record/spool.h"
#include "replay/replay.h"

#include <inttypes.h>

struct check {
    const struct arguments *arguments;
    struct replay replay;
    struct difference_style style;
    FILE *out; /* for people */

    /* Spools, since each of these appears whole or not at all. NULL if it is not asked for. */
    FILE *junit;
    FILE *replayed;
    FILE *json_failures;

    uint64_t failures_shown;
    unsigned changes_told;
    size_t devices_told; /* the length of their list at the last notice */
    struct buffer name;
    struct buffer details;
};

static void tell_of_changes(struct check *check) {
    const struct target *const target = check->replay.target.target;
    const unsigned fresh = check->replay.changes ^ check->changes_told;
    check->changes_told = check->replay.changes;
    if (fresh & RESPELLED)
        notice("%s has other names for some instructions, so they are renamed", target->name);
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (!(fresh >> setting & 1))
            continue;
        if (setting == SETTING_WAVE)
            notice("%s has wave%u only, so the records' wave size is dropped", target->name,
                   target_default_wave(target));
        else
            notice("%s has no %s mode, so it is dropped", target->name, setting_infos[setting].key);
    }
}

static void tell_of_backend(struct check *check, cop_record *result) {
    const struct replay_totals *const totals = &check->replay.totals;
    const bool is_first_on_model = totals->on_model == 1 && !cop_record_text(result, "device");
    if (is_first_on_model || totals->devices.size > check->devices_told)
        announce_backend(check->arguments, result, true);
    check->devices_told = totals->devices.size;
}

static void explain_failure(struct check *check, const struct replayed *replayed) {
    const cop_message *const note = cop_record_note(replayed->result, 0);
    struct buffer *const details = &check->details;
    if (replayed->lacks_gpu) {
        buffer_printf(details, "  %s\n", replayed->result->error.text);
        return;
    }
    const struct shown_values shown = describe_differences(
        (const cop_record *[]){replayed->expected, replayed->result}, &check->style, details);
    if (note && shown.has_undefined)
        buffer_printf(details, "  undefined: %s\n", note->text);
    if (!check->style.rules.has_ulps && shown.has_approximation)
        buffer_puts(details,
                    "  the model's value is approximate; --ulps N accepts one that is near\n");
}

static bool spool_json_failure(struct check *check, const struct replayed *replayed) {
    struct buffer json = {0};
    json_open_object(&json, NULL);
    json_add_string(&json, "file", replayed->file);
    json_add_unsigned(&json, "line", replayed->line);
    json_add_record_name(&json, replayed->expected);
    json_add_differences(&json, (const cop_record *[]){replayed->expected, replayed->result},
                         &check->style);
    json_close_object(&json);
    const bool ok = !json.failed;
    fprintf(check->json_failures, "%s%s", check->failures_shown ? "," : "", buffer_text(&json));
    buffer_free(&json);
    return ok;
}

static bool spool_record(FILE *spool, cop_record *result, cop_message *error) {
    const char *json;
    size_t length;
    return cop_record_format(result, &json, &length, error) == COP_OK &&
           (fwrite(json, 1, length, spool) == length || spool_failed(error));
}

static bool visit(void *context, const struct replayed *replayed, cop_message *error) {
    struct check *const check = context;
    const bool has_failed = replayed->verdict == VERDICT_DIFFERENT;
    const bool is_shown =
        has_failed && !replayed->lacks_gpu && check->failures_shown < check->style.most_records;
    const bool needs_text = check->junit || (is_shown && !check->style.json);
    tell_of_changes(check);
    tell_of_backend(check, replayed->result);
    buffer_clear(&check->name);
    buffer_clear(&check->details);
    if (needs_text)
        describe_record(replayed->expected, &check->name);
    if (needs_text && has_failed)
        explain_failure(check, replayed);
    if (check->name.failed || check->details.failed ||
        (is_shown && check->style.json && !spool_json_failure(check, replayed)))
        return out_of_memory(error);
    if (is_shown && !check->style.json)
        fprintf(check->out, "%s:%u: failed: %s\n%s", shown_name(replayed->file).text,
                replayed->line, buffer_text(&check->name), buffer_text(&check->details));
    check->failures_shown += is_shown;
    if (check->junit)
        junit_add_case(check->junit, replayed->file, replayed->line, buffer_text(&check->name),
                       replayed->verdict, buffer_text(&check->details));
    return !check->replayed || spool_record(check->replayed, replayed->result, error);
}

static enum exit_status check_file(struct check *check, const char *path) {
    cop_reader *reader;
    cop_message error;
    if (cop_reader_open(path, &reader, &error) != COP_OK)
        return report_error(NULL, &error);
    const bool ok = replay_file(&check->replay, reader, input_name(path), &error);
    close_record_file(reader);
    return ok ? EXIT_DONE : report_record_error(path, &error);
}

static void print_unshown(const struct check *check) {
    const struct replay_totals *const totals = &check->replay.totals;
    const uint64_t unshown =
        totals->verdicts[VERDICT_DIFFERENT] - totals->lacking_gpu - check->failures_shown;
    if (unshown)
        fprintf(check->out, "and %" PRIu64 " more failed; --max-differences shows them\n", unshown);
    if (totals->lacking_gpu)
        fprintf(check->out,
                "%" PRIu64 " record%s failed for want of a GPU of another target (%s); --target "
                "native runs them on this one\n",
                totals->lacking_gpu, plural(totals->lacking_gpu),
                buffer_text(&totals->missing_targets));
}

static void print_totals(const struct replay_totals *totals, FILE *out) {
    const uint64_t skipped = totals->verdicts[VERDICT_NOTHING_COMPARED];
    fprintf(out, "backend: %s%s%s", totals->gpu_backend, totals->devices.size ? " on " : "",
            buffer_text(&totals->devices));
    if (totals->gpu_backend[0] && totals->on_model)
        fprintf(out, ", and for %" PRIu64 " record%s the ", totals->on_model,
                plural(totals->on_model));
    fputs(totals->on_model ? "model (predicted, not measured)\n" : "\n", out);
    fprintf(out, "%" PRIu64 " value%s compared, %" PRIu64 " not compared (null or absent)\n",
            totals->compared, plural(totals->compared), totals->uncompared);
    if (totals->approximate)
        fprintf(out, "%" PRIu64 " approximate value%s only had to be within --ulps\n",
                totals->approximate, plural(totals->approximate));
    if (totals->same_errors)
        fprintf(out, "%" PRIu64 " record%s with the expected kind of error, and no values\n",
                totals->same_errors, plural(totals->same_errors));
    if (skipped)
        fprintf(out, "%" PRIu64 " record%s skipped, with nothing to compare\n", skipped,
                plural(skipped));
    fprintf(out, "%" PRIu64 " passed, %" PRIu64 " failed\n", totals->verdicts[VERDICT_SAME],
            totals->verdicts[VERDICT_DIFFERENT]);
}

static bool publish_json(const struct check *check, cop_message *error) {
    const struct replay_totals *const totals = &check->replay.totals;
    struct buffer head = {0};
    json_open_object(&head, NULL);
    json_add_string(&head, "backend", totals->gpu_backend[0] ? totals->gpu_backend : "model");
    json_add_string(&head, "device", totals->devices.size ? totals->devices.data : NULL);
    json_add_unsigned(&head, "passed", totals->verdicts[VERDICT_SAME]);
    json_add_unsigned(&head, "failed", totals->verdicts[VERDICT_DIFFERENT]);
    json_add_unsigned(&head, "skipped", totals->verdicts[VERDICT_NOTHING_COMPARED]);
    json_add_unsigned(&head, "on_model", totals->on_model);
    json_add_unsigned(&head, "other_target", totals->lacking_gpu);
    json_add_unsigned(&head, "compared", totals->compared);
    json_add_unsigned(&head, "approximate", totals->approximate);
    json_add_unsigned(&head, "not_compared", totals->uncompared);
    json_add_unsigned(&head, "warnings", totals->warnings.warnings);
    json_open_array(&head, "failures");
    fputs("]}\n", check->json_failures);
    const bool ok = head.failed ? out_of_memory(error)
                                : spool_publish(check->json_failures, head.data, "-", error);
    buffer_free(&head);
    return ok;
}

static enum exit_status conclude(const struct check *check) {
    const struct replay_totals *const totals = &check->replay.totals;
    const char *const junit = argument(check->arguments, "junit");
    const char *const output = argument(check->arguments, "output");
    char backend[32];
    cop_message error;
    snprintf(backend, sizeof backend, "%s%s%s", totals->gpu_backend,
             totals->gpu_backend[0] && totals->on_model ? " and " : "",
             totals->on_model ? "the model" : "");
    if (!check->style.json)
        print_unshown(check);
    report_warnings(&totals->warnings);
    if (!check->style.json)
        print_totals(totals, check->out);
    if ((junit &&
         !junit_publish(check->junit, totals->verdicts, "check", backend, junit, &error)) ||
        (output && !spool_publish(check->replayed, "", output, &error)) ||
        (check->style.json && !publish_json(check, &error)))
        return report_error(NULL, &error);
    return totals->verdicts[VERDICT_SAME] && !totals->verdicts[VERDICT_DIFFERENT] ? EXIT_DONE
                                                                                  : EXIT_DIFFERENT;
}

static enum exit_status open_outputs(struct check *check) {
    const char *const junit = argument(check->arguments, "junit");
    const char *const output = argument(check->arguments, "output");
    cop_message error;
    if (argument_is_stream(check->arguments, "junit") ||
        argument_is_stream(check->arguments, "output"))
        check->out = stderr;
    if (check->out == stderr && check->style.json)
        return usage_error(check->arguments, "--format json needs standard output for itself\nname "
                                             "a file for -o and --junit");
    const bool ok = (!junit || spool_open_for(junit, &check->junit, &error)) &&
                    (!output || spool_open_for(output, &check->replayed, &error)) &&
                    (!check->style.json || spool_open(&check->json_failures, &error));
    return ok ? EXIT_DONE : report_error(NULL, &error);
}

static enum exit_status prepare(struct check *check) {
    const struct arguments *const arguments = check->arguments;
    const char *const target = argument(arguments, "target");
    const char *const extra = argument(arguments, "extra");
    const bool is_native = target && text_is(text_of(target), "native");
    struct replay *const replay = &check->replay;
    cop_message error;
    replay->rules =
        (struct compare_rules){.a_is_expected = true, .has_ulps = argument(arguments, "ulps")};
    if (!argument_number(arguments, "ulps", 0, UINT64_MAX - 1, &replay->rules.ulps) ||
        !load_difference_style(arguments, &check->style))
        return EXIT_BAD_INPUT;
    check->style.rules = replay->rules;
    if (extra && !file_read(extra, LIMIT_EXTRA_INPUT, &replay->extra_input, &error))
        return report_error(NULL, &error);
    if (target && !is_native && !target_id_parse(target, &replay->target, &error))
        return report_error(NULL, &error);
    enum exit_status status = open_outputs(check);
    status = status ? status : open_runner(arguments, &replay->runner);
    if (!status && is_native && !runner_native_target(replay->runner, &replay->target, &error))
        return report_error(NULL, &error);
    return status;
}

static enum exit_status run(const struct arguments *arguments) {
    struct check check = {.arguments = arguments,
                          .replay = {.visit = visit, .context = &check},
                          .style = {.labels = {"expected", "got"}, .most_records = UINT64_MAX},
                          .out = stdout};
    enum exit_status status = prepare(&check);
    for (size_t i = 0; !status && i < arguments->operand_count; i++)
        status = check_file(&check, arguments->operands[i]);
    status = status ? status : conclude(&check);
    FILE *const spools[] = {check.junit, check.replayed, check.json_failures};
    for (size_t i = 0; i < COUNT_OF(spools); i++)
        if (spools[i])
            fclose(spools[i]);
    buffer_free(&check.name);
    buffer_free(&check.details);
    replay_release(&check.replay);
    cop_runner_close(check.replay.runner);
    return status;
}

static const struct option_group check_options = {
    "Checking", (const struct option_doc[]){
                    {"target", "GPU", "run every record for this target; native is the GPU's"},
                    {"ulps", "N", "accept an approximate value within N of the expected"},
                    {"extra", "FILE", "the bytes that hw-oracle had with --extra"},
                    {"output", "FILE", "write the records with their new results"},
                    {"junit", "FILE", "write a JUnit XML report, for CI"},
                    {0}}};

const struct command check_command = {
    .name = "check",
    .summary = "run records again, and compare with the results that they hold",
    .usage = "check FILE... [--target GPU] [-o FILE] [--junit FILE] [OPTION]...",
    .description =
        "Runs each record or hw-oracle report, and shows what differs, in groups of like\n"
        "cases. An expected null accepts anything; an expected number fails against an\n"
        "undefined value. The status is 0 if some records passed and none failed.",
    .groups = {&check_options, &difference_options, &backend_options},
    .examples =
        "echo '{\"target\":\"gfx1100\",\"body\":\"v_mov_b32 v10, 7\",\"out\":[[7]]}' > case.jsonl\n"
        "cop check case.jsonl\n"
        "# The same question for another GPU, with a report for CI\n"
        "cop check case.jsonl --target gfx1201 --junit report.xml",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
