#include "record/hw_oracle.h"

#include "base/json_writer.h"
#include "base/sha256.h"
#include "base/utf8.h"
#include "record/read.h"

#include <stdio.h>

enum { REPORT_SCHEMA = 1, MOST_REPORT_LDS = 65536 };

bool is_hw_oracle_report(const json_t *object) {
    return json_object_get(object, "assembly_target") ||
           json_object_get(object, "output_registers");
}

static const char *register_name(size_t column, char name[32]) {
    snprintf(name, 32, "v%zu", FIRST_RESULT + column);
    return name;
}

static bool check_registers(const json_t *names, cop_message *error) {
    bool ok = json_array_size(names) >= 1 && json_array_size(names) <= RESULTS;
    char expected[32];
    for (size_t i = 0; ok && i < json_array_size(names); i++) {
        const char *const name = json_string_value(json_array_get(names, i));
        ok = name && strcmp(name, register_name(i, expected)) == 0;
    }
    return ok || refuse(error, "\"output_registers\" must name 1 to 16 registers in a row, from "
                               "v10\nmake the report again with hw_oracle.py --json");
}

static bool split_rows(const json_t *rows, size_t columns, json_t *inputs, json_t *outputs,
                       cop_message *error) {
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *const input = json_object_get(json_array_get(rows, i), "input");
        json_t *const output = json_object_get(json_array_get(rows, i), "output");
        if (json_array_size(input) != ROW_VALUES || json_array_size(output) != columns)
            return refuse(error,
                          "row %zu of the report does not have 4 values in \"input\" and %zu in "
                          "\"output\"\nmake the report again with hw_oracle.py --json",
                          i, columns);
        if (json_array_append(inputs, input) || json_array_append(outputs, output))
            return out_of_memory(error);
    }
    return true;
}

/* Gives the report a record's keys, so that one reader checks both. */
static bool translate(const json_t *report, json_t **object, cop_message *error) {
    json_t *modes, *registers, *rows, *body, *target, *wave, *lds;
    json_int_t schema;
    json_error_t problem;
    if (json_unpack_ex((json_t *)report, &problem, 0, "{sI so so so so so so so}", "schema_version",
                       &schema, "assembly_target", &target, "wave_size", &wave, "lds_bytes", &lds,
                       "floating_point_modes", &modes, "body", &body, "output_registers",
                       &registers, "rows", &rows))
        return refuse(error,
                      "this hw-oracle report is incomplete: %s\nmake it again with hw_oracle.py "
                      "--json",
                      problem.text);
    if (schema != REPORT_SCHEMA)
        return refuse(error, "this cop reads hw-oracle reports of schema_version %d only",
                      REPORT_SCHEMA);
    const bool has_extra = json_integer_value(json_object_get(report, "extra_bytes")) > 0;
    *object = json_pack("{sO sO sO sO sO ss sO* sO* s[] s[]}", "target", target, "wave", wave,
                        "lds", lds, "modes", modes, "body", body, "backend", "hw-oracle", "runtime",
                        json_object_get(report, "runtime"), "extra_sha256",
                        has_extra ? json_object_get(report, "extra_sha256") : NULL, "rows", "out");
    if (!*object)
        return out_of_memory(error);
    return check_registers(registers, error) &&
           split_rows(rows, json_array_size(registers), json_object_get(*object, "rows"),
                      json_object_get(*object, "out"), error);
}

/* hw-oracle does not restore EXEC, so a lane that the body disabled stores nothing, and its row
 * keeps the pattern that the buffer was filled with. */
static void forget_disabled_lanes(cop_record *record) {
    const char *const body = cop_probe_body(&record->probe);
    const size_t columns = record->columns;
    if (!strcasestr(body, "exec") && !strcasestr(body, "cmpx"))
        return;
    for (size_t first = 0; first < record->out.undefined.size; first += columns) {
        uint32_t *const row = (uint32_t *)record->out.words.data + first;
        size_t untouched = 0;
        while (untouched < columns && row[untouched] == 0xeeeeeeee)
            untouched++;
        if (untouched < columns)
            continue;
        memset(row, 0, columns * sizeof *row);
        memset((uint8_t *)record->out.undefined.data + first, ALL_BYTES_UNDEFINED, columns);
    }
}

bool hw_oracle_read(cop_record *record, const json_t *report, cop_message *error) {
    json_t *object = NULL;
    const char *const name = json_string_value(json_object_get(report, "assembly_target"));
    struct target_id id;
    /* A report from a GPU that cop does not know cannot be run, but can be compared. */
    const bool is_unknown = name && *name && !target_id_parse(name, &id, error);
    const bool ok = translate(report, &object, error) &&
                    !(is_unknown && json_object_del(object, "target")) &&
                    record_read(record, object, error);
    json_decref(object);
    if (!ok)
        return false;
    if (is_unknown)
        probe_keep_refused(&record->probe, "target", name);
    /* A report states all seven modes, even where the target has fewer. */
    const struct target *const target = record->probe.target.target;
    for (enum setting mode = FIRST_MODE; target && mode < SETTING_COUNT; mode++)
        if (!target_in(target, setting_infos[mode].families))
            record->probe.settings.value[mode] = UNSET;
    const char *const memory = json_string_value(json_object_get(report, "memory"));
    record->probe.options[OPTION_COARSE] = memory && strcmp(memory, "coarse") == 0;
    forget_disabled_lanes(record);
    return true;
}

static bool has_undefined(const struct values *values) {
    const uint8_t *const undefined = values->undefined.data;
    for (size_t i = 0; i < values->undefined.size; i++)
        if (undefined[i])
            return true;
    return false;
}

static bool check_reportable(const cop_record *record, cop_message *error) {
    const cop_probe *const probe = &record->probe;
    const size_t rows = cop_probe_row_count(probe);
    const size_t usual_group = default_group(probe_wave(probe));
    if (!cop_record_text(record, "device"))
        return refuse(error,
                      "a hw-oracle report stands for a measurement, but this result is the "
                      "model's\nrun on a GPU, or use --format json, which names the backend");
    const char *const obstacle =
        probe_is_wide(probe)                                   ? "--inputs or --outputs"
        : probe->fill != FILL_NONE                             ? "--lds-fill"
        : probe->options[OPTION_DUMP]                          ? "--lds-dump"
        : probe->settings.value[SETTING_LDS] > MOST_REPORT_LDS ? "more than 65536 bytes of LDS"
        : probe_group_rows(probe) != MIN(usual_group, rows)    ? "another size of workgroup"
        : has_undefined(&record->out)                          ? "an undefined value"
        : !probe->body.size                                    ? "a kernel whose body is not known"
                                                               : NULL;
    return !obstacle ||
           refuse(error, "a hw-oracle report cannot describe %s\nuse --format json", obstacle);
}

/* hw-oracle reads its body as Python reads text, which makes every line end an LF. */
static void add_body(struct buffer *out, struct text rest) {
    struct buffer body = {0};
    for (struct text line; text_next_line(&rest, &line);) {
        buffer_append(&body, line.start, line.length);
        buffer_puts(&body, rest.start > text_end(line) ? "\n" : "");
    }
    json_add_text(out, "body", (struct text){buffer_text(&body), body.size});
    out->failed |= body.failed;
    buffer_free(&body);
}

static void add_results(struct buffer *out, const cop_record *record) {
    const uint32_t *const results = record->out.words.data;
    char name[32];
    json_open_array(out, "output_registers");
    for (size_t column = 0; column < record->columns; column++)
        json_add_string(out, NULL, register_name(column, name));
    json_close_array(out);
    json_open_array(out, "rows");
    for (size_t i = 0; i < cop_probe_row_count(&record->probe); i++) {
        json_open_object(out, NULL);
        json_add_words(out, "input", probe_rows(&record->probe) + ROW_VALUES * i, NULL, ROW_VALUES,
                       0);
        json_add_words(out, "output", results + i * record->columns, NULL, record->columns, 0);
        json_close_object(out);
    }
    json_close_array(out);
}

static void add_report(struct buffer *out, const cop_record *record) {
    const cop_probe *const probe = &record->probe;
    const char *const backend = cop_record_text(record, "backend");
    json_open_object(out, NULL);
    json_add_unsigned(out, "schema_version", REPORT_SCHEMA);
    json_add_string(out, "assembly_target", cop_probe_target(probe));
    json_add_unsigned(out, "wave_size", probe_wave(probe));
    json_open_object(out, "floating_point_modes");
    for (enum setting mode = FIRST_MODE; mode < SETTING_COUNT; mode++)
        json_add_signed(out, setting_infos[mode].key, record_setting(record, mode));
    json_close_object(out);
    json_add_signed(out, "lds_bytes", probe->settings.value[SETTING_LDS]);
    /* Under HIP, cop's buffers are in the GPU's memory. */
    json_add_string(out, "memory",
                    probe->options[OPTION_COARSE] || strcmp(backend, "hip") == 0 ? "coarse"
                                                                                 : "fine");
    add_body(out, probe_body(probe));
    json_add_unsigned(out, "extra_bytes", probe->extra_input.size);
    json_add_string(out, "extra_sha256",
                    sha256_text(probe->extra_input.data, probe->extra_input.size).text);
    add_results(out, record);
    json_add_string(out, "runtime", backend);
    json_close_object(out);
}

bool hw_oracle_supply_extra(cop_record *record, const struct buffer *extra, cop_message *error) {
    struct buffer *const digest = &record->texts[TEXT_EXTRA_DIGEST];
    if (!digest->size || strcmp(digest->data, sha256_text(extra->data, extra->size).text) != 0)
        return true;
    buffer_clear(digest);
    return cop_probe_set_extra(&record->probe, extra->data, extra->size, error) == COP_OK;
}

bool hw_oracle_write(const cop_record *record, struct buffer *report, cop_message *error) {
    struct buffer line = {0};
    if (!check_reportable(record, error))
        return false;
    if (!is_utf8(probe_body(&record->probe)))
        return refuse(error, "the body is not UTF-8, which a report needs\nsave it as UTF-8");
    add_report(&line, record);
    if (!line.failed)
        json_indent(report, (struct text){line.data, line.size});
    report->failed |= line.failed;
    buffer_free(&line);
    return true;
}
