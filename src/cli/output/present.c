#include "cli/output/present.h"

#include "record/record.h"

const struct option_group format_options = {
    "Output", (const struct option_doc[]){
                  {"format", "FORMAT", "table (the default), hex, json, csv, map or hw-oracle"},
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
    fputs("lane,v4,v5,v6,v7", stdout);
    for (size_t column = 0; column < columns; column++)
        printf(",v%zu", FIRST_RESULT + column);
    puts(",target,backend");
    for (size_t row = 0; row < cop_probe_row_count(probe); row++) {
        uint32_t inputs[ROW_VALUES];
        cop_probe_row(probe, row, inputs);
        printf("%zu,%u,%u,%u,%u", row, inputs[0], inputs[1], inputs[2], inputs[3]);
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

enum { TABLE, HEX, JSON, CSV, MAP, HW_ORACLE };
static const char *const format_names[] = {"table", "hex", "json", "csv", "map", "hw-oracle", NULL};
static enum exit_status (*const formats[])(const struct presentation *) = {
    format_table, format_hex, format_json, format_csv, format_map, format_hw_oracle};

static bool choose_format(const struct arguments *arguments, size_t *format) {
    if (!argument_choice(arguments, "format", format_names, format))
        return false;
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

enum exit_status present(const struct presentation *presentation) {
    cop_record *const record = presentation->record;
    const struct source body = body_source(presentation->arguments, cop_record_probe(record));
    const cop_message *const error = cop_record_error(record);
    const cop_message *message;
    size_t format;
    if (!choose_format(presentation->arguments, &format))
        return EXIT_BAD_INPUT;
    for (size_t i = 0; (message = cop_record_warning(record, i)); i++)
        report(message->line ? &body : NULL, "warning", message);
    if (error && format == JSON && error->status != COP_REFUSED)
        format_json(presentation);
    if (error)
        return report_probe_error(&body, error);
    const enum exit_status status = formats[format](presentation);
    for (size_t i = 0; format != MAP && (message = cop_record_note(record, i)); i++)
        report(message->line ? &body : NULL, "note: undefined", message);
    return status;
}
