#include "cli/output/differences.h"

#include "base/file.h"
#include "base/utf8.h"
#include "cli/output/present.h"
#include "record/reader.h"

#include <inttypes.h>

void close_record_file(cop_reader *reader) {
    if (reader && reader->has_records && reader->header_line)
        notice("%s:%u is taken for a header, and skipped", input_name(reader->lines.path),
               reader->header_line);
    cop_reader_close(reader);
}

enum exit_status report_record_error(const char *path, const cop_message *error) {
    const struct source file = {input_name(path), text_of(""), false};
    return report_error(error->status == COP_REFUSED ? &file : NULL, error);
}

static void put_body_start(struct buffer *out, struct text rest) {
    enum { WIDEST = 100 };
    const size_t start = out->size;
    for (struct text line; text_next_line(&rest, &line) && !out->failed;) {
        line = text_trim(text_without_bom(line));
        if (!line.length)
            continue;
        buffer_puts(out, out->size > start ? " / " : "");
        const size_t length = utf8_start(line, WIDEST - MIN(WIDEST, out->size - start)).length;
        put_printable(out, (struct text){line.start, length});
        if (length < line.length) {
            buffer_puts(out, "...");
            return;
        }
    }
}

void describe_record(const cop_record *record, struct buffer *out) {
    const struct buffer *const id = &record->texts[TEXT_ID];
    if (id->size)
        put_printable(out, (struct text){id->data, id->size});
    else
        put_body_start(out, probe_body(&record->probe));
    if (record->probe.target.target)
        buffer_printf(out, " (%s)", cop_probe_target(&record->probe));
}

static void describe_outcome(const cop_record *record, const char *label, struct buffer *out) {
    const cop_message *const error = cop_record_error(record);
    if (!error) {
        buffer_printf(out, "  %s: %s\n", label, record->has_out ? "a result" : "no error");
        return;
    }
    const char *const kind = error_kind(error->status);
    const char *text = error->text;
    if (text_starts_with(text_of(text), kind) && strncmp(text + strlen(kind), ": ", 2) == 0)
        text += strlen(kind) + 2;
    buffer_printf(out, "  %s: %s%s", label, kind, *text ? ": " : "");
    if (error->line)
        buffer_printf(out, "line %u: ", error->line);
    buffer_printf(out, "%s%s%s\n", text, error->remedy[0] ? "; " : "", error->remedy);
}

static void describe_value(const struct difference *at, size_t side, const char *label,
                           struct buffer *out) {
    char digits[9] = "";
    float number;
    put_value(digits, (cop_values){at->words, at->undefined, 2}, side);
    memcpy(&number, &at->words[side], sizeof number);
    if (at->undefined[side])
        buffer_printf(out, "%s %s (undefined)", label, digits);
    else
        buffer_printf(out, "%s %s (%.9g)", label, digits, (double)number);
}

void describe_differences(const cop_record *const records[2], const char *const labels[2],
                          const struct comparison *comparison, struct buffer *out) {
    for (size_t side = 0; side < 2 && comparison->outcomes_differ; side++)
        describe_outcome(records[side], labels[side], out);
    for (size_t i = 0; i < MIN(comparison->differing, KEPT_DIFFERENCES); i++) {
        const struct difference *const at = &comparison->first[i];
        const size_t lds_words =
            MAX(divide_up((uint32_t)record_setting(records[1], SETTING_LDS), 4), 1);
        if (at->in_lds)
            buffer_printf(out, "  LDS byte %zu of workgroup %zu: ", at->row % lds_words * 4,
                          at->row / lds_words);
        else
            buffer_printf(out, "  lane %zu, v%zu: ", at->row, FIRST_RESULT + at->column);
        describe_value(at, 0, labels[0], out);
        buffer_puts(out, ", ");
        describe_value(at, 1, labels[1], out);
        if (!at->undefined[1])
            buffer_printf(out, ", bits %08x", at->words[0] ^ at->words[1]);
        buffer_puts(out, "\n");
    }
    if (comparison->differing > KEPT_DIFFERENCES)
        buffer_printf(out, "  and %" PRIu64 " more\n", comparison->differing - KEPT_DIFFERENCES);
}
