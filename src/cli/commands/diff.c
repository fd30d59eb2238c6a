#include "base/file.h"
#include "base/input_limits.h"
#include "base/utf8.h"
#include "cli/output/diff_summary.h"
#include "cli/output/differences.h"
#include "cli/output/print.h"
#include "cli/output/record_files.h"
#include "cli/output/warning_summary.h"
#include "record/pairing.h"

#include <inttypes.h>
#include <stdlib.h>

enum { USUAL_DETAILS = 20 };

/* The findings wait in memory. Past this much text, each gets only the usual examples. */
#define MOST_DETAIL_TEXT (32 * MIB)

struct finding {
    uint32_t line;
    struct buffer text;
};

/* Pairs come in any order, so this keeps the findings with the lowest lines, sorted. */
struct findings {
    struct finding *items;
    size_t kept;
    uint64_t count;
};

enum { ONLY_IN_A, ONLY_IN_B, DIFFERENT, FINDING_KINDS };

struct diff {
    const char *names[2];
    struct buffer origins[2]; /* the backends that each file names */
    unsigned waves[2];        /* the sizes that each file has, ORed */
    struct difference_style style;
    size_t detail_text;
    struct warning_tally warnings;
    struct findings findings[FINDING_KINDS];
    struct difference_tally *tally;
    uint64_t counts[VERDICT_COUNT];
    uint64_t compared;
    uint64_t differing;
    uint64_t uncompared;
    uint64_t same_errors;
};

/* Returns the text to fill, or NULL if this finding is not among the first. */
static struct buffer *add_finding(struct findings *findings, size_t most, uint32_t line) {
    struct finding *const items = findings->items;
    findings->count++;
    if (findings->kept == most && (!most || items[most - 1].line < line))
        return NULL;
    findings->kept += findings->kept < most;
    size_t at = findings->kept - 1;
    struct buffer reused = items[at].text;
    for (; at && items[at - 1].line > line; at--)
        items[at] = items[at - 1];
    buffer_clear(&reused);
    items[at] = (struct finding){line, reused};
    return &items[at].text;
}

static void note_origin(struct buffer *origins, const cop_record *record) {
    enum { LONGEST = 200 };
    const char *const backend = cop_record_text(record, "backend");
    char name[LONGEST + 1];
    if (!backend || origins->size > LONGEST)
        return;
    copy_printable(name, sizeof name, (struct text){backend, MIN(strlen(backend), LONGEST)});
    buffer_list_once(origins, 0,
                     strcmp(name, "model") == 0 ? "the model (predicted, not measured)" : name);
}

static void visit_pair(struct diff *diff, const cop_record *const records[2],
                       const uint32_t lines[2]) {
    const char *const other_target = cop_probe_target(&records[1]->probe);
    struct comparison comparison;
    const enum verdict verdict = compare_records(records[0], records[1], false, &comparison);
    diff->counts[verdict]++;
    diff->compared += comparison.compared;
    diff->differing += comparison.differing;
    diff->uncompared += comparison.uncompared;
    diff->same_errors += comparison.errors_agree;
    difference_tally_add(diff->tally, records[0], verdict == VERDICT_DIFFERENT);
    if (verdict != VERDICT_DIFFERENT)
        return;
    struct buffer *const text =
        add_finding(&diff->findings[DIFFERENT], diff->style.most_records, lines[0]);
    if (!text)
        return;
    if (diff->style.json) {
        json_open_object(text, NULL);
        json_add_unsigned(text, "line_a", lines[0]);
        json_add_unsigned(text, "line_b", lines[1]);
        json_add_record_name(text, records[0]);
        json_add_string(text, "target_b", other_target);
        json_add_differences(text, records, &diff->style);
        json_close_object(text);
    } else {
        buffer_printf(text, "%s:%u: ", diff->names[0], lines[0]);
        describe_record(records[0], text);
        buffer_printf(text, "\n  differs from %s:%u (%s)\n", diff->names[1], lines[1],
                      other_target ? other_target : "another target");
        describe_differences(records, &diff->style, text);
    }
    diff->detail_text += text->size;
    if (diff->detail_text > MOST_DETAIL_TEXT)
        diff->style.most_values = USUAL_EXAMPLES;
}

static void visit(void *context, const cop_record *const records[2], const uint32_t lines[2]) {
    struct diff *const diff = context;
    for (size_t side = 0; side < 2; side++) {
        if (!records[side])
            continue;
        note_origin(&diff->origins[side], records[side]);
        warning_tally_add(&diff->warnings, records[side], diff->names[side], lines[side]);
        diff->waves[side] |= probe_wave(&records[side]->probe);
    }
    if (records[0] && records[1]) {
        visit_pair(diff, records, lines);
        return;
    }
    const size_t side = records[0] ? ONLY_IN_A : ONLY_IN_B;
    struct buffer *const text =
        add_finding(&diff->findings[side], diff->style.most_records, lines[side]);
    if (!text)
        return;
    if (diff->style.json) {
        json_open_object(text, NULL);
        json_add_unsigned(text, "line", lines[side]);
        json_add_record_name(text, records[side]);
        json_close_object(text);
        return;
    }
    buffer_printf(text, "%s:%u: no partner, only in %c: ", diff->names[side], lines[side],
                  "AB"[side]);
    describe_record(records[side], text);
    buffer_puts(text, "\n");
}

static bool print_findings(const struct findings *findings) {
    bool ok = true;
    fputs(findings->kept ? "\n" : "", stdout);
    for (size_t i = 0; i < findings->kept; i++) {
        ok &= !findings->items[i].text.failed;
        fputs(buffer_text(&findings->items[i].text), stdout);
    }
    if (findings->kept && findings->count > findings->kept)
        printf("and %" PRIu64 " more; --max-differences shows them\n",
               findings->count - findings->kept);
    return ok;
}

static uint64_t count_alone(const struct diff *diff) {
    return diff->findings[ONLY_IN_A].count + diff->findings[ONLY_IN_B].count;
}

static enum exit_status print_table(struct diff *diff) {
    const uint64_t empty = diff->counts[VERDICT_NOTHING_COMPARED];
    for (size_t side = 0; side < 2; side++)
        printf("%c: %s%s%s\n", "AB"[side], diff->names[side],
               diff->origins[side].size ? ", from " : "", buffer_text(&diff->origins[side]));
    print_suspects(diff->tally);
    if (!print_findings(&diff->findings[DIFFERENT]) ||
        !print_findings(&diff->findings[ONLY_IN_A]) || !print_findings(&diff->findings[ONLY_IN_B]))
        return report_out_of_memory();
    putchar('\n');
    report_warnings(&diff->warnings);
    printf("%" PRIu64 " value%s compared (%" PRIu64 " unequal), %" PRIu64
           " not compared (undefined or absent)\n",
           diff->compared, plural(diff->compared), diff->differing, diff->uncompared);
    if (diff->same_errors)
        printf("%" PRIu64 " pair%s with the same kind of error, and no values\n", diff->same_errors,
               plural(diff->same_errors));
    if (empty)
        printf("%" PRIu64 " pair%s skipped, with nothing to compare\n", empty, plural(empty));
    printf("%" PRIu64 " same, %" PRIu64 " different, %" PRIu64 " without a partner\n",
           diff->counts[VERDICT_SAME], diff->counts[VERDICT_DIFFERENT], count_alone(diff));
    return EXIT_DONE;
}

static void add_findings(struct buffer *out, const char *key, const struct findings *findings) {
    json_open_array(out, key);
    for (size_t i = 0; i < findings->kept; i++) {
        out->failed |= findings->items[i].text.failed;
        json_add_raw(out, NULL, text_of(buffer_text(&findings->items[i].text)));
    }
    json_close_array(out);
}

static enum exit_status print_as_json(const struct diff *diff, char *const paths[2]) {
    struct buffer out = {0};
    json_open_object(&out, NULL);
    for (size_t side = 0; side < 2; side++) {
        json_open_object(&out, diff->style.labels[side]);
        json_add_string(&out, "file", input_name(paths[side]));
        json_add_string(&out, "from", diff->origins[side].size ? diff->origins[side].data : NULL);
        json_close_object(&out);
    }
    json_add_unsigned(&out, "same", diff->counts[VERDICT_SAME]);
    json_add_unsigned(&out, "different", diff->counts[VERDICT_DIFFERENT]);
    json_add_unsigned(&out, "skipped", diff->counts[VERDICT_NOTHING_COMPARED]);
    json_add_unsigned(&out, "without_partner", count_alone(diff));
    json_add_unsigned(&out, "compared", diff->compared);
    json_add_unsigned(&out, "unequal", diff->differing);
    json_add_unsigned(&out, "not_compared", diff->uncompared);
    json_add_unsigned(&out, "warnings", diff->warnings.warnings);
    add_findings(&out, "differences", &diff->findings[DIFFERENT]);
    add_findings(&out, "only_in_a", &diff->findings[ONLY_IN_A]);
    add_findings(&out, "only_in_b", &diff->findings[ONLY_IN_B]);
    json_close_object(&out);
    report_warnings(&diff->warnings);
    return print_json(&out);
}

static void explain_lack_of_pairs(const struct diff *diff) {
    fflush(stdout);
    if (diff->waves[0] && diff->waves[1] && !(diff->waves[0] & diff->waves[1]))
        notice("the wave size differs: A has wave%u and B has wave%u; make both with a --wave "
               "that both targets have",
               diff->waves[0], diff->waves[1]);
    else
        notice("partners need the same body, rows, wave size, LDS and modes; 'cop check A "
               "--target GPU -o B' asks another target the same questions");
}

static enum exit_status conclude(struct diff *diff, char *const paths[2]) {
    const uint64_t same = diff->counts[VERDICT_SAME];
    const uint64_t different = diff->counts[VERDICT_DIFFERENT];
    if (diff->origins[0].failed || diff->origins[1].failed)
        return report_out_of_memory();
    if (diff->style.json ? print_as_json(diff, paths) : print_table(diff))
        return EXIT_BAD_INPUT;
    if (!same && !different && !diff->counts[VERDICT_NOTHING_COMPARED])
        explain_lack_of_pairs(diff);
    return same && !different && !count_alone(diff) ? EXIT_DONE : EXIT_DIFFERENT;
}

static enum exit_status compare_files(struct diff *diff, char *const paths[2]) {
    struct pairing pairing = {.visit = visit, .context = diff};
    cop_message error;
    const bool ok = cop_reader_open(paths[0], &pairing.readers[0], &error) == COP_OK &&
                    cop_reader_open(paths[1], &pairing.readers[1], &error) == COP_OK &&
                    pair_records(&pairing, &error);
    for (size_t side = 0; side < 2; side++)
        close_record_file(pairing.readers[side]);
    return ok ? conclude(diff, paths) : report_record_error(paths[pairing.at_fault], &error);
}

static enum exit_status run(const struct arguments *arguments) {
    char *const *const paths = arguments->operands;
    const struct shown_name names[] = {shown_name(paths[0]), shown_name(paths[1])};
    struct diff diff = {.names = {names[0].text, names[1].text},
                        .style = {.labels = {"A", "B"}, .most_records = USUAL_DETAILS}};
    if (!load_difference_style(arguments, &diff.style))
        return EXIT_BAD_INPUT;
    if (is_standard_stream(paths[0]) && is_standard_stream(paths[1]))
        return usage_error(arguments,
                           "standard input can be read only once\nname one of the files");
    bool has_memory = (diff.tally = calloc(1, sizeof *diff.tally)) != NULL;
    for (size_t kind = 0; kind < FINDING_KINDS; kind++) {
        diff.findings[kind].items = calloc(diff.style.most_records + 1, sizeof(struct finding));
        has_memory &= diff.findings[kind].items != NULL;
    }
    const enum exit_status status =
        has_memory ? compare_files(&diff, paths) : report_out_of_memory();
    for (size_t kind = 0; kind < FINDING_KINDS; kind++) {
        for (size_t i = 0; i < diff.findings[kind].kept; i++)
            buffer_free(&diff.findings[kind].items[i].text);
        free(diff.findings[kind].items);
    }
    buffer_free(&diff.origins[0]);
    buffer_free(&diff.origins[1]);
    free(diff.tally);
    return status;
}

const struct command diff_command = {
    .name = "diff",
    .summary = "compare two files of records",
    .usage = "diff A B [--max-differences N] [--format json]",
    .description =
        "Pairs the records or hw-oracle reports that have the same probe, whatever their\n"
        "order or target, and compares their results bit for bit. Undefined values are\n"
        "counted apart. The status is 0 if every record has a partner, some pairs agree\n"
        "and none differs. Nothing is run, so the bodies may be any text.",
    .groups = {&difference_options},
    .examples = "cop sweep --target gfx1030 --insn 'ds_swizzle_b32 v10, v4 offset:@P@' \\\n"
                "    --set P=0..255 -o gfx1030.jsonl\n"
                "cop check gfx1030.jsonl --target gfx1201 -o gfx1201.jsonl\n"
                "cop diff gfx1030.jsonl gfx1201.jsonl",
    .least_operands = 2,
    .most_operands = 2,
    .run = run,
};
