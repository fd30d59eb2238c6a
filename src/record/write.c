#include "record/write.h"

#include "base/file.h"
#include "base/json_writer.h"

#include <stdio.h>

static void put_values(struct buffer *out, const char *key, cop_values values, size_t columns) {
    json_add_words(out, key, values.words, values.undefined, values.count, columns);
}

static struct text message_text(const cop_message *message, char *text, size_t size) {
    char place[32] = "";
    if (message->line && strncmp(message->text, "line ", 5) != 0)
        snprintf(place, sizeof place, "line %u: ", message->line);
    snprintf(text, size, "%s%s%s%s", place, message->text, message->remedy[0] ? "; " : "",
             message->remedy);
    return text_of(text);
}

static void put_messages(struct buffer *out, const char *key, const struct messages *messages) {
    char text[sizeof(cop_message) + 32];
    if (!messages_count(messages))
        return;
    json_open_array(out, key);
    for (size_t i = 0; i < messages_count(messages); i++)
        json_add_text(out, NULL, message_text(messages_at(messages, i), text, sizeof text));
    json_close_array(out);
}

static void put_settings(struct buffer *out, const cop_probe *probe) {
    const int32_t *const value = probe->settings.value;
    char name[TARGET_ID_SIZE];
    if (probe->target.target)
        json_add_string(out, "target", target_id_format(&probe->target, name));
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (setting == FIRST_MODE)
            json_open_object(out, "modes");
        if (value[setting] != UNSET)
            json_add_unsigned(out, setting_infos[setting].key, (uint32_t)value[setting]);
    }
    json_close_object(out);
}

static void put_fill(struct buffer *out, const cop_probe *probe) {
    const size_t count = divide_up((uint32_t)probe->fill_bytes.size, 4);
    struct buffer words = {0};
    if (probe->fill != FILL_BYTES) {
        json_add_string(out, "lds_fill", fill_names[probe->fill]);
        return;
    }
    buffer_append(&words, probe->fill_bytes.data, probe->fill_bytes.size);
    buffer_append(&words, "\0\0\0", 3);
    out->failed |= words.failed;
    if (!words.failed)
        put_values(out, "lds_fill", (cop_values){words.data, NULL, count}, 0);
    buffer_free(&words);
}

static void put_registers(struct buffer *out, const char *key, const struct register_list *list) {
    if (!list->count)
        return;
    json_add_raw(out, key, text_of("\"")); /* the names need no escapes */
    register_list_format(list, out);
    buffer_puts(out, "\"");
}

static void put_extra_input(struct buffer *out, const struct buffer *extra) {
    json_add_raw(out, "extra", text_of("\""));
    for (size_t i = 0; i < extra->size; i++) {
        char digits[8];
        put_hex8(digits, ((const uint8_t *)extra->data)[i]);
        buffer_append(out, digits + 6, 2);
    }
    buffer_puts(out, "\"");
}

static void put_probe(struct buffer *out, const cop_probe *probe) {
    put_settings(out, probe);
    if (probe->options[OPTION_GROUP])
        json_add_unsigned(out, "group", probe->options[OPTION_GROUP]);
    if (probe->options[OPTION_VGPRS])
        json_add_unsigned(out, "vgprs", probe->options[OPTION_VGPRS]);
    if (probe->fill != FILL_NONE)
        put_fill(out, probe);
    if (probe->options[OPTION_DUMP])
        json_add_bool(out, "lds_dump", true);
    if (probe->options[OPTION_STRICT])
        json_add_bool(out, "strict", true);
    if (probe->options[OPTION_COARSE])
        json_add_bool(out, "coarse", true);
    if (probe->options[OPTION_EDGE_ROWS])
        json_add_bool(out, "edge_rows", true);
    put_registers(out, "inputs", &probe->inputs);
    put_registers(out, "outputs", &probe->outputs);
    if (probe->extra_input.size)
        put_extra_input(out, &probe->extra_input);
    if (probe->refused.size && !probe->refused.failed) {
        const char *const name = probe->refused.data;
        json_open_object(out, "refused_setting");
        json_add_string(out, "name", name);
        json_add_string(out, "value", name + strlen(name) + 1);
        json_close_object(out);
    }
    json_add_text(out, "body", probe_body(probe));
    if (probe->rows.size)
        put_values(out, "rows", (cop_values){probe->rows.data, NULL, probe->rows.size / 4},
                   probe->row_width);
}

static void put_result(struct buffer *out, const cop_record *record) {
    char text[sizeof(cop_message) + 32];
    size_t columns;
    if (cop_record_error(record)) {
        json_open_object(out, "error");
        json_add_string(out, "kind", error_kind(record->error.status));
        json_add_text(out, "message", message_text(&record->error, text, sizeof text));
        json_close_object(out);
    } else if (record->has_out) {
        const cop_values values = cop_record_out(record, &columns);
        put_values(out, "out", values, columns);
        if (cop_record_about(record).count)
            put_values(out, "about", cop_record_about(record), columns);
        if (record->probe.options[OPTION_DUMP])
            put_values(out, "lds_out", cop_record_lds(record), 0);
    } else if (record->probe.options[OPTION_OUTS]) { /* which the width of "out" would tell */
        json_add_unsigned(out, "outs", record->probe.options[OPTION_OUTS]);
    }
    put_messages(out, "warnings", &record->warnings);
    put_messages(out, "notes", &record->notes);
}

void record_write(const cop_record *record, struct buffer *out) {
    const bool is_wide = probe_is_wide(&record->probe) || record->probe.extra_input.size;
    json_open_object(out, NULL);
    json_add_unsigned(out, "schema", is_wide ? WIDE_RECORD_SCHEMA : RECORD_SCHEMA);
    for (enum record_text key = 0; key < TEXT_COUNT; key++) {
        const struct buffer *const text = &record->texts[key];
        out->failed |= text->failed;
        if (text->size)
            json_add_text(out, record_text_keys[key], (struct text){text->data, text->size});
    }
    out->failed |= record->more.failed;
    buffer_append(out, record->more.data, record->more.size);
    put_probe(out, &record->probe);
    put_result(out, record);
    buffer_puts(out, "}\n");
}

cop_status cop_record_format(cop_record *record, const char **json, size_t *length,
                             cop_message *error) {
    buffer_clear(&record->json);
    record_write(record, &record->json);
    *json = record->json.failed ? "" : record->json.data;
    *length = record->json.failed ? 0 : record->json.size;
    return status_of(!record->json.failed || out_of_memory(error), error);
}

cop_status cop_records_write(const char *path, const cop_record *const *records, size_t count,
                             cop_message *error) {
    struct buffer lines = {0};
    if (!count)
        return status_of(refuse(error,
                                "there are no records to write, so %.200s is left as it was\n"
                                "give at least one",
                                path),
                         error);
    for (size_t i = 0; i < count && !lines.failed; i++)
        record_write(records[i], &lines);
    const bool ok =
        lines.failed ? out_of_memory(error) : file_replace(path, lines.data, lines.size, error);
    buffer_free(&lines);
    return status_of(ok, error);
}
