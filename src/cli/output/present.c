#include "cli/output/present.h"

#include "cli/output/print.h"
#include "record/hw_oracle.h"
#include "record/identity.h"
#include "record/record.h"

const struct option_group format_options = {
    "Output", (const struct option_doc[]){
                  {"format", "FORMAT", "table (the default), hex, json, csv, map or hw-oracle"},
                  {"json", NULL, "hw-oracle's report from a GPU; a record from the model"},
                  {"svg", "FILE", "also draw the map as a picture; it implies --format map"},
                  {0}}};

void describe_run(cop_record *record, struct buffer *text) {
    const cop_probe *const probe = cop_record_probe(record);
    const char *const device = cop_record_text(record, "device");
    char target[TARGET_ID_SIZE];
    buffer_printf(text, "%s, wave%d, %d bytes of LDS, ", target_id_format(&probe->target, target),
                  cop_probe_get(probe, "wave"), cop_probe_get(probe, "lds"));
    if (device)
        buffer_printf(text, "on %s through %s", device, cop_record_text(record, "backend"));
    else
        buffer_puts(text, "on the model (predicted, not measured)");
}

char *put_value(char *out, cop_values values, size_t index) {
    put_hex8(out, values.words[index]);
    for (size_t byte = 0; byte < 4; byte++)
        if (values.undefined[index] >> byte & 1)
            memset(out + 6 - 2 * byte, '?', 2);
    return out + 8;
}

static void print_hex_rows(cop_values values, size_t columns) {
    for (size_t i = 0; i < values.count; i++) {
        char text[9];
        *put_value(text, values, i) = (i + 1) % columns && i + 1 < values.count ? ' ' : '\n';
        fwrite(text, 1, sizeof text, stdout);
    }
}

static enum exit_status format_hex(const struct presentation *presentation) {
    const cop_values lds = cop_record_lds(presentation->record);
    size_t columns;
    const cop_values out = cop_record_out(presentation->record, &columns);
    print_hex_rows(out, columns);
    if (lds.count)
        putchar('\n');
    print_hex_rows(lds, 8);
    return EXIT_DONE;
}

static enum exit_status format_csv(const struct presentation *presentation) {
    const cop_probe *const probe = cop_record_probe(presentation->record);
    size_t columns;
    const cop_values out = cop_record_out(presentation->record, &columns);
    const struct columns inputs = probe_inputs(probe);
    const struct columns outputs = probe_outputs(probe);
    fputs("lane", stdout);
    for (size_t column = 0; column < inputs.count; column++)
        printf(",%s", column_name(inputs.items[column]).text);
    for (size_t column = 0; column < columns; column++)
        printf(",%s", column_name(outputs.items[column]).text);
    puts(",target,backend");
    for (size_t row = 0; row < cop_probe_row_count(probe); row++) {
        printf("%zu", row);
        for (size_t column = 0; column < inputs.count; column++)
            printf(",%u", probe_rows(probe)[row * inputs.count + column]);
        for (size_t i = row * columns; i < (row + 1) * columns; i++)
            printf(out.undefined[i] ? "," : ",%u", out.words[i]);
        printf(",%s,%s\n", cop_probe_target(probe),
               cop_record_text(presentation->record, "backend"));
    }
    if (cop_record_lds(presentation->record).count)
        notice("csv has no place for the dump of LDS; the formats table, hex and json show it");
    return EXIT_DONE;
}

static enum exit_status format_json(const struct presentation *presentation) {
    const char *json;
    size_t length;
    cop_message error;
    if (cop_record_format(presentation->record, &json, &length, &error) != COP_OK)
        return report_error(NULL, &error);
    fwrite(json, 1, length, stdout);
    return EXIT_DONE;
}

static enum exit_status format_hw_oracle(const struct presentation *presentation) {
    struct buffer json = {0};
    cop_message error;
    return hw_oracle_write(presentation->record, &json, &error) ? print_json(&json)
                                                                : report_error(NULL, &error);
}

enum { TABLE, HEX, JSON, CSV, MAP, HW_ORACLE };
static const char *const format_names[] = {"table", "hex", "json", "csv", "map", "hw-oracle", NULL};
static enum exit_status (*const formats[])(const struct presentation *) = {
    format_table, format_hex, format_json, format_csv, format_map, format_hw_oracle};

static bool choose_format(const struct arguments *arguments, size_t *format) {
    if (!argument_choice(arguments, "format", format_names, format))
        return false;
    if (argument(arguments, "json") &&
        (argument(arguments, "format") || argument(arguments, "svg"))) {
        usage_error(arguments, "--json chooses the format\nleave out --format and --svg");
        return false;
    }
    if (!argument(arguments, "svg") || *format == MAP)
        return true;
    *format = MAP;
    if (argument(arguments, "format"))
        usage_error(arguments, "--svg draws the map\nuse --format map, or leave --format out");
    return !argument(arguments, "format");
}

enum exit_status check_format(const struct arguments *arguments) {
    size_t format;
    return choose_format(arguments, &format) ? EXIT_DONE : EXIT_BAD_INPUT;
}

bool tell_if_empty(const cop_probe *probe) {
    struct text rest = probe_body(probe);
    const bool is_empty = !next_body_line(&rest, &(struct body_line){0});
    if (is_empty)
        notice("the body is empty: it has no instruction, so the results stay zero");
    return is_empty;
}

static void tell_if_unwritten(const cop_record *record) {
    if (record->is_unwritten && !tell_if_empty(&record->probe))
        notice("the body writes none of the result registers (%s), so they show how they started",
               record->probe.outputs.count ? "those of --outputs" : "v10 to v25");
}

enum exit_status present(const struct presentation *presentation) {
    cop_record *const record = presentation->record;
    const struct source body = body_source(presentation->arguments, cop_record_probe(record));
    const cop_message *const error = cop_record_error(record);
    const cop_message *message;
    size_t format;
    if (!choose_format(presentation->arguments, &format))
        return EXIT_BAD_INPUT;
    if (argument(presentation->arguments, "json")) /* a report would pass for a measurement */
        format = cop_record_text(record, "device") && !error ? HW_ORACLE : JSON;
    for (size_t i = 0; (message = cop_record_warning(record, i)); i++)
        report(message->line ? &body : NULL, "warning", message);
    if (error && format == JSON && error->status != COP_REFUSED)
        format_json(presentation);
    if (error)
        return report_probe_error(&body, error);
    if (format == MAP && probe_is_wide(cop_record_probe(record)))
        return usage_error(presentation->arguments,
                           "a map follows v4 to v7 into v10 and up\nleave out --inputs and "
                           "--outputs, or use --format table");
    tell_if_unwritten(record);
    const enum exit_status status = formats[format](presentation);
    if ((format == HEX || format == CSV) && cop_record_about(record).count)
        notice("some values are only approximate, so they are left undefined; the formats table "
               "and json show them");
    for (size_t i = 0; format != MAP && (message = cop_record_note(record, i)); i++)
        report(message->line ? &body : NULL, "note: undefined", message);
    return status;
}
