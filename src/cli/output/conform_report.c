#include "cli/output/conform_report.h"

#include "base/json_writer.h"
#include "cli/output/junit.h"
#include "cli/output/print.h"
#include "cli/output/report.h"

#include <inttypes.h>

enum { MOST_NAMES_OF_GAPS = 24, LINE_WIDTH = 80 };

static const char *device_name(const struct conformance *conformance,
                               const struct station *station) {
    return station->is_model ? NULL : conformance->devices[station->device].name;
}

static void print_heading(const struct conform_report *report, const cop_record *first) {
    const struct station *const station = report->station;
    const char *const override = buffer_text(&first->texts[TEXT_GFX_OVERRIDE]);
    const size_t count = suite_count(&station->suite);
    char target[TARGET_ID_SIZE];
    fprintf(report->out, "%s on ", target_id_format(&station->suite.target, target));
    if (station->is_model)
        fputs("the model", report->out);
    else
        fprintf(report->out, "%s (device %u), through %s",
                device_name(report->conformance, station), station->device,
                backend_names[report->conformance->backend]);
    fprintf(report->out, ": %zu probe%s of %zu instruction%s, seed %" PRIu64 "\n", count,
            plural(count), station->suite.instructions, plural(station->suite.instructions),
            station->suite.seed);
    if (*override)
        fprintf(report->out, "HSA_OVERRIDE_GFX_VERSION is %s, so the GPU may be another\n",
                override);
}

static void show_failure(struct conform_report *report, const struct judged_probe *judged) {
    const cop_record *const measured = judged->records[1];
    report->shown++;
    report->last_shown = judged->subject;
    if (report->style.json) {
        json_open_object(&report->failures, NULL);
        json_add_record_name(&report->failures, measured);
        json_add_unsigned(&report->failures, "device", judged->station->device);
        json_add_differences(&report->failures, judged->records, &report->style);
        json_close_object(&report->failures);
        return;
    }
    progress_erase(&report->progress);
    fprintf(report->out, "failed: %s\n%s", cop_record_text(measured, "id"),
            buffer_text(&report->details));
}

bool conform_report_probe(void *context, const struct judged_probe *judged, cop_message *error) {
    struct conform_report *const report = context;
    const cop_record *const record = judged->records[1];
    const bool has_failed = judged->verdict == VERDICT_DIFFERENT;
    /* One probe of an instruction is enough to show, and the totals name them all. */
    const bool is_shown = has_failed && report->shown < report->style.most_records &&
                          (report->style.json || judged->subject != report->last_shown);
    if (report->station != judged->station) {
        report->station = judged->station;
        progress_erase(&report->progress);
        if (!report->style.json)
            print_heading(report, record);
    }
    buffer_clear(&report->details);
    if (has_failed && (is_shown || report->junit)) {
        suite_describe(&judged->station->suite, judged->index, &record->probe, &report->details);
        describe_differences(judged->records, &report->style, &report->details);
    }
    if (is_shown)
        show_failure(report, judged);
    if (report->junit)
        junit_add_case(report->junit, cop_probe_target(&record->probe),
                       (uint32_t)judged->number + 1, cop_record_text(record, "id"), judged->verdict,
                       buffer_text(&report->details));
    report->progress.done_before = MIN(judged->number + 1, report->conformance->resumed);
    progress_show(&report->progress, judged->number + 1);
    return !(report->details.failed || report->failures.failed) || out_of_memory(error);
}

enum topic { DIFFERING, UNKNOWN, APPROXIMATE };

static bool is_about(const struct subject_tally *subject, enum topic topic) {
    return topic == DIFFERING ? subject->failed
           : topic == UNKNOWN ? subject->values.unknown
                              : subject->values.approximate;
}

/* Adds to an indented list, on a new line if it would not fit. */
static void print_item(FILE *out, const char *item, int *column) {
    if (*column + 1 + (int)strlen(item) > LINE_WIDTH)
        *column = fprintf(out, "\n ") - 1;
    *column += fprintf(out, " %s", item);
}

static void print_blamed_twists(FILE *out, const struct tally *tally) {
    int column = LINE_WIDTH;
    bool has_any = false;
    for (size_t twist = 0; twist < TWIST_COUNT; twist++) {
        char item[64];
        if (!tally->blamed[twist])
            continue;
        fputs(has_any ? "" : "probes that differ, by twist, where the plain one does not:", out);
        snprintf(item, sizeof item, "%s:%" PRIu64, twist_name(twist), tally->blamed[twist]);
        print_item(out, item, &column);
        has_any = true;
    }
    fputs(has_any ? "\n" : "", out);
}

static void print_subjects(FILE *out, const struct tally *tally, enum topic topic) {
    size_t count = 0;
    int column = LINE_WIDTH;
    for (size_t i = 0; i < tally_subject_count(tally); i++) {
        const struct subject_tally *const subject = tally_subject(tally, i);
        char item[128];
        if (!is_about(subject, topic) || (++count > MOST_NAMES_OF_GAPS && topic == UNKNOWN))
            continue;
        snprintf(item, sizeof item, "%s:%" PRIu64, subject->name, subject->values.distance);
        print_item(out, topic == APPROXIMATE ? item : subject->name, &column);
    }
    if (count > MOST_NAMES_OF_GAPS && topic == UNKNOWN)
        fprintf(out, "\n  and %zu more; --format json lists them all", count - MOST_NAMES_OF_GAPS);
    fputc('\n', out);
}

static void print_station(const struct conform_report *report, const struct station *station) {
    const struct tally *const tally = &station->tally;
    const struct value_counts *const values = &tally->values;
    FILE *const out = report->out;
    if (report->conformance->station_count > 1)
        fprintf(out, "device %u, %s:\n", station->device,
                device_name(report->conformance, station));
    fprintf(out, "agree: %" PRIu64 " value%s\n", values->agreeing, plural(values->agreeing));
    fprintf(out, "differ: %" PRIu64 " value%s", values->differing, plural(values->differing));
    if (tally->errors)
        fprintf(out, ", and %" PRIu64 " probe%s without a result", tally->errors,
                plural(tally->errors));
    print_subjects(out, tally, DIFFERING);
    print_blamed_twists(out, tally);
    fprintf(out, "measured where the model has no answer: %" PRIu64 " value%s", values->unknown,
            plural(values->unknown));
    print_subjects(out, tally, UNKNOWN);
    fprintf(out, "measured where the model is only approximate: %" PRIu64 " value%s%s",
            values->approximate, plural(values->approximate),
            values->approximate ? "; most ulps off:" : "");
    print_subjects(out, tally, APPROXIMATE);
}

static void print_totals(const struct conform_report *report, const uint64_t *probes) {
    const struct conformance *const conformance = report->conformance;
    const struct station *const first = &conformance->stations[0];
    const uint64_t skipped = probes[VERDICT_NOTHING_COMPARED];
    if (first->is_model)
        fprintf(report->out,
                "nothing was compared, since no GPU ran: %" PRIu64
                " probe%s got the model's predictions%s\n",
                skipped, plural(skipped),
                conformance->options.output ? ", which 'cop check' tests on a GPU or an emulator"
                                            : "; -o FILE keeps them as a suite for an emulator");
    for (size_t i = 0; !first->is_model && i < conformance->station_count; i++)
        print_station(report, &conformance->stations[i]);
    if (skipped && !first->is_model)
        fprintf(report->out, "%" PRIu64 " probe%s with nothing to compare\n", skipped,
                plural(skipped));
    fprintf(report->out, "%" PRIu64 " passed, %" PRIu64 " failed\n", probes[VERDICT_SAME],
            probes[VERDICT_DIFFERENT]);
}

static void add_values(struct buffer *out, const struct value_counts *values) {
    json_add_unsigned(out, "agree", values->agreeing);
    json_add_unsigned(out, "differ", values->differing);
    json_add_unsigned(out, "no_answer", values->unknown);
    json_add_unsigned(out, "approximate", values->approximate);
    json_add_unsigned(out, "ulps", values->distance);
}

static void add_station(struct buffer *out, const struct conformance *conformance,
                        const struct station *station) {
    char target[TARGET_ID_SIZE];
    json_open_object(out, NULL);
    json_add_string(out, "target", target_id_format(&station->suite.target, target));
    json_add_string(out, "device", device_name(conformance, station));
    json_add_unsigned(out, "probes", suite_count(&station->suite));
    add_values(out, &station->tally.values);
    json_open_object(out, "twists");
    for (size_t twist = 0; twist < TWIST_COUNT; twist++)
        if (station->tally.blamed[twist])
            json_add_unsigned(out, twist_name(twist), station->tally.blamed[twist]);
    json_close_object(out);
    json_open_array(out, "instructions");
    for (size_t i = 0; i < tally_subject_count(&station->tally); i++) {
        const struct subject_tally *const subject = tally_subject(&station->tally, i);
        json_open_object(out, NULL);
        json_add_string(out, "name", subject->name);
        json_add_unsigned(out, "failed", subject->failed);
        add_values(out, &subject->values);
        json_close_object(out);
    }
    json_close_array(out);
    json_close_object(out);
}

static enum exit_status print_as_json(const struct conform_report *report, const uint64_t *probes) {
    const struct conformance *const conformance = report->conformance;
    struct buffer out = {0};
    json_open_object(&out, NULL);
    json_add_string(&out, "backend", backend_names[conformance->backend]);
    json_add_unsigned(&out, "seed", conformance->options.suite.seed);
    json_add_unsigned(&out, "passed", probes[VERDICT_SAME]);
    json_add_unsigned(&out, "failed", probes[VERDICT_DIFFERENT]);
    json_add_unsigned(&out, "skipped", probes[VERDICT_NOTHING_COMPARED]);
    json_open_array(&out, "devices");
    for (size_t i = 0; i < conformance->station_count; i++)
        add_station(&out, conformance, &conformance->stations[i]);
    json_close_array(&out);
    json_open_array(&out, "failures");
    buffer_puts(&out, buffer_text(&report->failures));
    json_close_array(&out);
    json_close_object(&out);
    return print_json(&out);
}

enum exit_status conform_report_finish(struct conform_report *report, const char *junit_path) {
    const struct conformance *const conformance = report->conformance;
    uint64_t probes[VERDICT_COUNT] = {0};
    cop_message error;
    for (size_t i = 0; i < conformance->station_count; i++)
        for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
            probes[verdict] += conformance->stations[i].tally.probes[verdict];
    if (!report->style.json)
        print_totals(report, probes);
    if (junit_path && !junit_publish(report->junit, probes, "conform",
                                     backend_names[conformance->backend], junit_path, &error))
        return report_error(NULL, &error);
    const enum exit_status status = report->style.json ? print_as_json(report, probes) : EXIT_DONE;
    return status ? status : probes[VERDICT_DIFFERENT] ? EXIT_DIFFERENT : EXIT_DONE;
}

void conform_report_release(struct conform_report *report) {
    if (report->junit)
        fclose(report->junit);
    buffer_free(&report->failures);
    buffer_free(&report->details);
}
