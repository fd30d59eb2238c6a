#include "record/read.h"

#include "base/input_limits.h"
#include "base/json_load.h"
#include "record/hw_oracle.h"

#include <errno.h>
#include <stdio.h>

/* A member's value; NULL if it is absent or null. */
static const json_t *member(const json_t *object, const char *key) {
    const json_t *const value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

static struct text string_of(const json_t *value) {
    return (struct text){json_string_value(value), json_string_length(value)};
}

static bool refuse_member(const char *key, const char *wanted, cop_message *error) {
    return refuse(error, "\"%s\" must be %s\ndocs/records.md describes records", key, wanted);
}

static bool read_error(cop_record *record, const json_t *value, cop_message *error) {
    const char *const kind =
        json_string_value(json_is_object(value) ? member(value, "kind") : value);
    const char *const message = json_string_value(member(value, "message"));
    for (cop_status status = COP_REFUSED; kind && status <= COP_TIMEOUT; status++) {
        if (text_is(text_of(kind), error_kind(status))) {
            message_format(&record->error, status, "%s", message ? message : "");
            return true;
        }
    }
    return refuse_member(
        "error", "an object whose \"kind\" is refused, unsupported, fault or timeout", error);
}

/* A record that expects a refusal may hold the setting that earns it. */
static bool read_setting(cop_record *record, const json_t *object, const char *key,
                         cop_message *error) {
    const json_t *const value = member(object, key);
    char number[32];
    if (!value)
        return true;
    if (!json_is_string(value) && !json_is_integer(value) && !json_is_boolean(value))
        return refuse_member(key, "a whole number or a name", error);
    snprintf(number, sizeof number, "%" JSON_INTEGER_FORMAT,
             json_integer_value(value) + json_is_true(value));
    const char *const text = json_is_string(value) ? json_string_value(value) : number;
    if (cop_probe_set(&record->probe, key, text, error) == COP_OK)
        return true;
    probe_keep_refused(&record->probe, key, text);
    return record->error.status == COP_REFUSED;
}

static bool read_word(const json_t *value, uint32_t *word) {
    const json_int_t number = json_integer_value(value);
    *word = (uint32_t)number;
    return json_is_integer(value) && number >= INT32_MIN && number <= UINT32_MAX;
}

static bool read_fill(cop_record *record, const json_t *object, cop_message *error) {
    const json_t *const list = member(object, "lds_fill");
    cop_probe *const probe = &record->probe;
    if (!json_is_array(list))
        return read_setting(record, object, "lds_fill", error);
    uint32_t *const words = buffer_resize(&probe->fill_bytes, 4 * json_array_size(list));
    if (!words)
        return out_of_memory(error);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!read_word(json_array_get(list, i), &words[i]))
            return refuse_member("lds_fill", "a pattern's name or a list of 32-bit words", error);
    /* The last word may hold bytes beyond an LDS size that is no multiple of four. */
    const size_t lds = (size_t)probe->settings.value[SETTING_LDS];
    if (probe->fill_bytes.size > lds && probe->fill_bytes.size - lds < 4)
        probe->fill_bytes.size = lds;
    probe->fill = probe->fill_bytes.size ? FILL_BYTES : FILL_ZERO;
    return true;
}

/* A result has "rows" and "out" in place of these. Version 1.0 ignored both keys, so they may also
 * hold something of the user's own, which is ignored still. */
static void read_unrun_options(cop_probe *probe, const json_t *object) {
    const json_int_t outs = json_integer_value(member(object, "outs"));
    probe->options[OPTION_OUTS] = outs > 0 && outs <= RESULTS ? (uint32_t)outs : 0;
    probe->options[OPTION_EDGE_ROWS] =
        json_is_true(member(object, "edge_rows")) && !member(object, "out");
}

static bool read_settings(cop_record *record, const json_t *object, cop_message *error) {
    static const char *const keys[] = {"target",   "wave",   "lds",    "group",  "vgprs",
                                       "lds_dump", "strict", "coarse", "inputs", "outputs"};
    const json_t *const modes = member(object, "modes");
    const json_t *const refused = member(object, "refused_setting");
    const char *const name = json_string_value(member(refused, "name"));
    const char *const value = json_string_value(member(refused, "value"));
    if (name && value)
        probe_keep_refused(&record->probe, name, value);
    if (modes && !json_is_object(modes))
        return refuse_member("modes", "an object such as {\"denorm32\":0}", error);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (!read_setting(record, object, keys[i], error))
            return false;
    for (enum setting mode = FIRST_MODE; mode < SETTING_COUNT; mode++)
        if (!read_setting(record, modes, setting_infos[mode].key, error))
            return false;
    read_unrun_options(&record->probe, object);
    return read_fill(record, object, error);
}

static bool read_rows(cop_probe *probe, const json_t *list, cop_message *error) {
    const size_t count = json_array_size(list);
    if (!count || count > LIMIT_ROWS)
        return refuse(error,
                      "\"rows\" must be a list of 1 to %d rows\nleave it out for the default rows",
                      LIMIT_ROWS);
    uint32_t *const words = buffer_resize(&probe->rows, count * probe_row_bytes(probe));
    if (!words)
        return out_of_memory(error);
    memset(words, 0, probe->rows.size);
    for (size_t row = 0; row < count; row++) {
        const json_t *const values = json_array_get(list, row);
        bool ok = json_is_array(values) && json_array_size(values) <= probe->row_width;
        for (size_t i = 0; ok && i < json_array_size(values); i++)
            ok = read_word(json_array_get(values, i), &words[probe->row_width * row + i]);
        if (!ok)
            return refuse(error,
                          "row %zu of \"rows\" is not a list of up to %u 32-bit integers, one for "
                          "each input\nwrite "
                          "it like [1,2,19,20], and a float as its bits",
                          row, probe->row_width);
    }
    return true;
}

/* Reads `count` values to `first` and on. Those that the list lacks are undefined, like nulls. */
static bool read_values(const json_t *list, struct values *values, size_t first, size_t count) {
    uint32_t *const words = (uint32_t *)values->words.data + first;
    uint8_t *const undefined = (uint8_t *)values->undefined.data + first;
    for (size_t i = 0; i < count; i++) {
        const json_t *const value = json_array_get(list, i);
        undefined[i] = !value || json_is_null(value) ? ALL_BYTES_UNDEFINED : 0;
        if (!read_word(value, &words[i]) && !undefined[i])
            return false;
    }
    return json_is_array(list) && json_array_size(list) <= count;
}

static bool read_table(const json_t *list, const char *key, size_t columns, struct values *values,
                       cop_message *error) {
    if (!values_resize(values, json_array_size(list) * columns))
        return out_of_memory(error);
    for (size_t row = 0; row < json_array_size(list); row++)
        if (!read_values(json_array_get(list, row), values, row * columns, columns))
            return refuse(error,
                          "row %zu of \"%s\" is not a list with at most a value for each "
                          "output\nwrite each as a 32-bit integer, or null",
                          row, key);
    return true;
}

static bool read_out(cop_record *record, const json_t *list, cop_message *error) {
    const size_t rows = json_array_size(list);
    const size_t inputs = cop_probe_row_count(&record->probe);
    if (!json_is_array(list))
        return refuse_member("out", "a list with a list for each row", error);
    if (rows != inputs && (rows > inputs || record->probe.rows.size))
        return refuse(error, "\"out\" has %zu rows, but the probe has %zu\ngive one for each", rows,
                      inputs);
    const size_t most = probe_outputs(&record->probe).count;
    record->columns = 1;
    for (size_t row = 0; row < rows; row++)
        record->columns =
            (uint32_t)MAX(record->columns, MIN(json_array_size(json_array_get(list, row)), most));
    if (!read_table(list, "out", record->columns, &record->out, error))
        return false;
    record->probe.options[OPTION_OUTS] = record->columns;
    record->has_out = true;
    return true;
}

static bool read_about(cop_record *record, const json_t *list, cop_message *error) {
    const size_t rows = record->columns ? record->out.undefined.size / record->columns : 0;
    if (json_array_size(list) != rows || !rows)
        return refuse_member("about", "a list with a list for each row of \"out\"", error);
    return read_table(list, "about", record->columns, &record->about, error);
}

static int hex_byte(const char *digits) {
    const unsigned high = digit_value(digits[0]);
    const unsigned low = digit_value(digits[1]);
    return high > 15 || low > 15 ? -1 : (int)(high << 4 | low);
}

static bool read_extra(cop_probe *probe, const json_t *value, cop_message *error) {
    const struct text hex = string_of(value);
    bool ok = json_is_string(value) && hex.length % 2 == 0 && hex.length / 2 <= LIMIT_EXTRA_INPUT;
    uint8_t *const bytes = buffer_resize(&probe->extra_input, ok ? hex.length / 2 : 0);
    if (!bytes)
        return out_of_memory(error);
    for (size_t i = 0; ok && i < hex.length / 2; i++) {
        const int byte = hex_byte(hex.start + 2 * i);
        bytes[i] = (uint8_t)byte;
        ok = byte >= 0;
    }
    return ok ||
           refuse_member("extra", "text with two hex digits for each byte, up to 16 MiB", error);
}

static bool read_lds(cop_record *record, const json_t *list, cop_message *error) {
    record->probe.options[OPTION_DUMP] = true;
    if (!values_resize(&record->lds, json_array_size(list)))
        return out_of_memory(error);
    return read_values(list, &record->lds, 0, json_array_size(list)) ||
           refuse_member("lds_out", "a list of 32-bit words and nulls", error);
}

static void read_messages(const json_t *list, struct messages *messages) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_is_string(json_array_get(list, i)))
            messages_add(messages, 0, 0, "%s", json_string_value(json_array_get(list, i)));
}

static int append_dump(const char *bytes, size_t size, void *buffer) {
    buffer_append(buffer, bytes, size);
    return 0;
}

static bool read_texts(cop_record *record, const json_t *object, cop_message *error) {
    const json_t *const vars = member(object, "vars");
    bool ok = true;
    for (enum record_text key = 0; key < TEXT_COUNT; key++) {
        const json_t *const value = member(object, record_text_keys[key]);
        if (json_is_string(value))
            buffer_append(&record->texts[key], json_string_value(value), json_string_length(value));
        else if (json_is_integer(value))
            buffer_printf(&record->texts[key], "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        ok &= !record->texts[key].failed;
    }
    if (vars) {
        buffer_puts(&record->more, ",\"vars\":");
        ok &= !json_dump_callback(vars, append_dump, &record->more, JSON_COMPACT | JSON_ENCODE_ANY);
    }
    read_messages(member(object, "warnings"), &record->warnings);
    read_messages(member(object, "notes"), &record->notes);
    ok &= !record->warnings.items.failed && !record->notes.items.failed;
    return (ok && !record->more.failed) || out_of_memory(error);
}

bool record_read(cop_record *record, const json_t *object, cop_message *error) {
    const json_t *const schema = member(object, "schema");
    const json_t *const body = member(object, "body");
    const json_t *value;
    probe_clear(&record->probe);
    record_clear_result(record);
    if (!json_is_object(object))
        return refuse(error, "a record is a JSON object\nwrite one {...} on each line");
    if (schema && !json_is_integer(schema))
        return refuse_member("schema", "a whole number, without quotes or a point", error);
    if (schema && json_integer_value(schema) != RECORD_SCHEMA &&
        json_integer_value(schema) != WIDE_RECORD_SCHEMA)
        return refuse(error,
                      "this cop reads records of schema %d and %d only\nuse the cop that wrote it",
                      RECORD_SCHEMA, WIDE_RECORD_SCHEMA);
    if (!json_is_string(body))
        return refuse_member("body", "given, as text with \\n between instructions", error);
    if (cop_probe_set_body(&record->probe, string_of(body).start, string_of(body).length, error))
        return false;
    return (!(value = member(object, "error")) || read_error(record, value, error)) &&
           read_settings(record, object, error) && read_texts(record, object, error) &&
           (!(value = member(object, "rows")) || read_rows(&record->probe, value, error)) &&
           (!(value = member(object, "out")) || read_out(record, value, error)) &&
           (!(value = member(object, "about")) || read_about(record, value, error)) &&
           (!(value = member(object, "extra")) || read_extra(&record->probe, value, error)) &&
           (!(value = member(object, "lds_out")) || read_lds(record, value, error));
}

/* Parses text into a JSON value that the caller releases. NULL on an error, which has a place. */
static json_t *json_parse_text(struct text text, cop_message *error) {
    json_error_t problem;
    text = text_without_bom(text);
    if (text.length > LIMIT_RECORD) {
        (void)refuse(error, "the record is longer than the limit of %zu MiB\nsplit its rows",
                     LIMIT_RECORD / MIB);
        return NULL;
    }
    json_t *const value = json_load_text(text, JSON_ALLOW_NUL, &problem);
    if (!value && errno == ENOMEM) {
        (void)out_of_memory(error);
    } else if (!value) {
        message_format(error, COP_REFUSED,
                       "this is not valid JSON: %s\na record is one JSON object on one line",
                       problem.text);
        error->line = (uint32_t)MAX(problem.line, 1);
        error->column = (uint32_t)MAX(problem.column, 0);
    }
    return value;
}

cop_status cop_record_parse(cop_record *record, const char *json, size_t length,
                            cop_message *error) {
    json_t *const object = json_parse_text((struct text){json, length}, error);
    const bool ok = object && (is_hw_oracle_report(object) ? hw_oracle_read(record, object, error)
                                                           : record_read(record, object, error));
    json_decref(object);
    return status_of(ok, error);
}
