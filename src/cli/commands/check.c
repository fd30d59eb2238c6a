#include "backend/backend.h"
#include "base/file.h"
#include "cli/options/probe_options.h"
#include "cli/output/differences.h"
#include "cli/output/junit.h"
#include "record/retarget.h"
#include "record/spool.h"
#include "sweep/footprint.h"

#include <inttypes.h>
#include <limits.h>
#include <unistd.h>

struct check {
    const struct arguments *arguments;
    struct target_id target; /* whose target is NULL unless --target is given */
    unsigned changes;        /* those that a notice has told of, a bit each */
    cop_runner *runner;
    FILE *out; /* for the findings */
    FILE *junit;
    FILE *replayed;

    /* Records wait here, to share a module load. */
    cop_record *expected[BATCH_JOBS];
    cop_record *results[BATCH_JOBS];
    uint32_t lines[BATCH_JOBS];
    size_t waiting;
    size_t waiting_bytes;

    uint64_t counts[VERDICT_COUNT];
    uint64_t compared;
    uint64_t uncompared;
    uint64_t same_errors;
    uint64_t on_model;
    char gpu_backend[8]; /* empty until a record has run on a GPU */
    struct buffer devices;
    struct buffer name;
    struct buffer details;
};

static void note_backend(struct check *check, cop_record *result) {
    const char *const device = cop_record_text(result, "device");
    const char *const backend = cop_record_text(result, "backend");
    if (!backend) /* memory ran out before one was named */
        return;
    if (strcmp(backend, "model") == 0) {
        if (!check->on_model++)
            announce_backend(check->arguments, result, true);
        return;
    }
    snprintf(check->gpu_backend, sizeof check->gpu_backend, "%s", backend);
    if (device && !strstr(buffer_text(&check->devices), device)) {
        announce_backend(check->arguments, result, true);
        buffer_printf(&check->devices, "%s%s", check->devices.size ? ", " : " on ", device);
    }
}

/* The replayed record keeps the name and the variables of the one that it answers. */
static bool keep_replayed(FILE *spool, const cop_record *expected, cop_record *result,
                          cop_message *error) {
    const struct buffer *const id = &expected->texts[TEXT_ID];
    const char *json;
    size_t length;
    buffer_assign(&result->texts[TEXT_ID], id->data, id->size);
    buffer_assign(&result->more, expected->more.data, expected->more.size);
    return cop_record_format(result, &json, &length, error) == COP_OK &&
           (fwrite(json, 1, length, spool) == length || spool_failed(error));
}

static void explain_failure(const cop_record *expected, const cop_record *result,
                            const struct comparison *comparison, struct buffer *details) {
    const cop_message *const note = cop_record_note(result, 0);
    bool is_undefined = false;
    describe_differences((const cop_record *[]){expected, result},
                         (const char *[]){"expected", "got"}, comparison, details);
    for (size_t i = 0; i < KEPT_DIFFERENCES; i++)
        is_undefined |= comparison->first[i].undefined[1] != 0;
    if (note && is_undefined)
        buffer_printf(details, "  undefined: %s\n", note->text);
}

/* No GPU of the record's target was there, which says nothing about the probe. */
static bool found_no_device(const cop_record *result) {
    const char *const backend = cop_record_text(result, "backend");
    return result->error.status == COP_UNSUPPORTED && !cop_record_text(result, "device") &&
           backend && strcmp(backend, "model") != 0;
}

static bool judge(struct check *check, const char *file, size_t slot, cop_message *error) {
    const cop_record *const expected = check->expected[slot];
    cop_record *const result = check->results[slot];
    struct comparison comparison;
    if (result->error.status >= COP_UNAVAILABLE) {
        *error = result->error;
        return false;
    }
    if (expected->texts[TEXT_EXTRA_DIGEST].size && !cop_record_error(expected))
        message_format(&result->error, COP_UNSUPPORTED,
                       "hw-oracle ran this with --extra, and its report does not hold those "
                       "bytes\n'cop diff' can still compare such reports");
    enum verdict verdict = compare_records(expected, result, true, &comparison);
    if (found_no_device(result)) {
        comparison = (struct comparison){.outcomes_differ = true};
        verdict = VERDICT_DIFFERENT;
    }
    check->same_errors += comparison.errors_agree;
    note_backend(check, result);
    check->counts[verdict]++;
    check->compared += comparison.compared;
    check->uncompared += comparison.uncompared;
    buffer_clear(&check->name);
    buffer_clear(&check->details);
    if (verdict == VERDICT_DIFFERENT || check->junit)
        describe_record(expected, &check->name);
    if (verdict == VERDICT_DIFFERENT) {
        explain_failure(expected, result, &comparison, &check->details);
        fprintf(check->out, "%s:%u: failed: %s\n%s", shown_name(file).text, check->lines[slot],
                buffer_text(&check->name), buffer_text(&check->details));
    }
    if (check->junit)
        junit_add_case(check->junit, file, check->lines[slot], buffer_text(&check->name), verdict,
                       buffer_text(&check->details));
    if (check->name.failed || check->details.failed || check->devices.failed)
        return out_of_memory(error);
    return !check->replayed || keep_replayed(check->replayed, expected, result, error);
}

static void free_slot(struct check *check, size_t slot) {
    cop_record_free(check->expected[slot]);
    cop_record_free(check->results[slot]);
    check->expected[slot] = check->results[slot] = NULL;
}

static enum exit_status run_waiting(struct check *check, const char *path) {
    const cop_probe *probes[BATCH_JOBS] = {0};
    const size_t count = check->waiting;
    cop_message error;
    check->waiting = check->waiting_bytes = 0;
    for (size_t i = 0; i < count; i++)
        probes[i] = cop_record_probe(check->expected[i]);
    cop_run_many(check->runner, probes, check->results, count);
    for (size_t i = 0; i < count; i++) {
        if (!judge(check, input_name(path), i, &error))
            return report_error(NULL, &error);
        if (batched_footprint(probes[i]) > BATCH_MEMORY / BATCH_JOBS)
            free_slot(check, i); /* or every slot would grow to hold the largest record */
    }
    return EXIT_DONE;
}

static bool retarget(struct check *check, cop_probe *probe, cop_message *error) {
    const struct target *const target = check->target.target;
    const unsigned told = check->changes;
    if (!probe_retarget(probe, &check->target, &check->changes, error))
        return false;
    if ((check->changes ^ told) & RESPELLED)
        notice("%s has other names for some instructions, so they are renamed", target->name);
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (!((check->changes ^ told) >> setting & 1))
            continue;
        if (setting == SETTING_WAVE)
            notice("%s has wave%u only, so the records' wave size is dropped", target->name,
                   target_default_wave(target));
        else
            notice("%s has no %s mode, so it is dropped", target->name, setting_infos[setting].key);
    }
    return true;
}

/* False at the end of the file too, with the status COP_OK. */
static bool read_one(struct check *check, cop_reader *reader, cop_message *error) {
    const size_t slot = check->waiting;
    if (!check->expected[slot]) {
        check->expected[slot] = cop_record_new();
        check->results[slot] = cop_record_new();
    }
    if (!check->expected[slot] || !check->results[slot])
        return out_of_memory(error);
    cop_probe *const probe = cop_record_probe(check->expected[slot]);
    check->lines[slot] = cop_reader_next(reader, check->expected[slot], error);
    if (!check->lines[slot] || (check->target.target && !retarget(check, probe, error)))
        return false;
    check->waiting++;
    check->waiting_bytes += batched_footprint(probe);
    return true;
}

static enum exit_status check_file(struct check *check, const char *path) {
    enum exit_status status = EXIT_DONE;
    cop_reader *reader;
    cop_message error;
    if (cop_reader_open(path, &reader, &error) != COP_OK)
        return report_error(NULL, &error);
    while (!status && read_one(check, reader, &error))
        if (check->waiting == BATCH_JOBS || check->waiting_bytes > BATCH_MEMORY)
            status = run_waiting(check, path);
    close_record_file(reader);
    status = status ? status : run_waiting(check, path);
    return status || error.status == COP_OK ? status : report_record_error(path, &error);
}

static void print_totals(const struct check *check) {
    const uint64_t skipped = check->counts[VERDICT_NOTHING_COMPARED];
    FILE *const out = check->out;
    fprintf(out, "backend: %s%s", check->gpu_backend, buffer_text(&check->devices));
    if (check->gpu_backend[0] && check->on_model)
        fprintf(out, ", and for %" PRIu64 " record%s the ", check->on_model,
                plural(check->on_model));
    fputs(check->on_model ? "model (predicted, not measured)\n" : "\n", out);
    fprintf(out, "%" PRIu64 " value%s compared, %" PRIu64 " not compared (null or absent)\n",
            check->compared, plural(check->compared), check->uncompared);
    if (check->same_errors)
        fprintf(out, "%" PRIu64 " record%s with the expected kind of error, and no values\n",
                check->same_errors, plural(check->same_errors));
    if (skipped)
        fprintf(out, "%" PRIu64 " record%s skipped, with nothing to compare\n", skipped,
                plural(skipped));
    fprintf(out, "%" PRIu64 " passed, %" PRIu64 " failed\n", check->counts[VERDICT_SAME],
            check->counts[VERDICT_DIFFERENT]);
}

static enum exit_status conclude(const struct check *check) {
    const char *const junit = argument(check->arguments, "junit");
    const char *const output = argument(check->arguments, "output");
    char backend[32];
    cop_message error;
    snprintf(backend, sizeof backend, "%s%s%s", check->gpu_backend,
             check->gpu_backend[0] && check->on_model ? " and " : "",
             check->on_model ? "the model" : "");
    print_totals(check);
    if ((junit && !junit_publish(check->junit, check->counts, backend, junit, &error)) ||
        (output && !spool_publish(check->replayed, "", output, &error)))
        return report_error(NULL, &error);
    return check->counts[VERDICT_SAME] && !check->counts[VERDICT_DIFFERENT] ? EXIT_DONE
                                                                            : EXIT_DIFFERENT;
}

/* The file is written last, but a wrong path should not cost a whole run. */
static bool open_output(const char *path, FILE **spool, cop_message *error) {
    const char *const slash = strrchr(path, '/');
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash + 1 - path) : 0, path);
    if (!is_standard_stream(path) && access(access(path, F_OK) == 0 ? path : folder, W_OK) != 0)
        return file_failed(error, "write", path);
    return spool_open(spool, error);
}

static enum exit_status prepare(struct check *check) {
    const struct arguments *const arguments = check->arguments;
    const char *const target = argument(arguments, "target");
    const char *const junit = argument(arguments, "junit");
    const char *const output = argument(arguments, "output");
    cop_message error;
    if ((junit && is_standard_stream(junit)) || (output && is_standard_stream(output)))
        check->out = stderr;
    if ((target && !target_id_parse(target, &check->target, &error)) ||
        (junit && !open_output(junit, &check->junit, &error)) ||
        (output && !open_output(output, &check->replayed, &error)))
        return report_error(NULL, &error);
    return open_runner(arguments, &check->runner);
}

static enum exit_status run(const struct arguments *arguments) {
    struct check check = {.arguments = arguments, .out = stdout};
    enum exit_status status = prepare(&check);
    for (size_t i = 0; !status && i < arguments->operand_count; i++)
        status = check_file(&check, arguments->operands[i]);
    status = status ? status : conclude(&check);
    for (size_t slot = 0; slot < BATCH_JOBS; slot++)
        free_slot(&check, slot);
    if (check.junit)
        fclose(check.junit);
    if (check.replayed)
        fclose(check.replayed);
    buffer_free(&check.devices);
    buffer_free(&check.name);
    buffer_free(&check.details);
    cop_runner_close(check.runner);
    return status;
}

static const struct option_group check_options = {
    "Checking",
    (const struct option_doc[]){{"target", "GPU", "run every record for this target instead"},
                                {"output", "FILE", "write the records with their new results"},
                                {"junit", "FILE", "write a JUnit XML report, for CI"},
                                {0}}};

const struct command check_command = {
    .name = "check",
    .summary = "run records again, and compare with the results that they hold",
    .usage = "check FILE... [--target GPU] [-o FILE] [--junit FILE] [OPTION]...",
    .description =
        "Runs each record or hw-oracle report, and names the lanes and registers that\n"
        "differ. An expected null accepts anything; an expected number fails against an\n"
        "undefined value. The status is 0 if some records passed and none failed.",
    .groups = {&check_options, &backend_options},
    .examples =
        "echo '{\"target\":\"gfx1100\",\"body\":\"v_mov_b32 v10, 7\",\"out\":[[7]]}' > case.jsonl\n"
        "cop check case.jsonl\n"
        "# The same question for another GPU, with a report for CI\n"
        "cop check case.jsonl --target gfx1201 --junit report.xml",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
