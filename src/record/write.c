#include "record/write.h"

#include "base/json_text.h"

#include <stdio.h>

/* Returns where the value goes, with room for a number. Keys are short, so a loop beats calls. */
static char *start_member(struct buffer *out, const char *key) {
    enum { LONGEST_KEY = 32 };
    char *at = buffer_reserve(out, LONGEST_KEY + 32);
    if (!at)
        return NULL;
    *at = ',';
    at += at[-1] != '{';
    for (*at++ = '"'; *key; key++)
        *at++ = *key;
    return put_string(at, "\":");
}

static void put_key(struct buffer *out, const char *key) {
    const char *const at = start_member(out, key);
    if (at)
        buffer_commit(out, at);
}

static void put_number(struct buffer *out, const char *key, uint32_t value) {
    char *const at = start_member(out, key);
    if (at)
        buffer_commit(out, put_decimal(at, value));
}

static void put_text(struct buffer *out, const char *key, struct text text) {
    put_key(out, key);
    json_put_text(out, text);
}

/* A list of values or, if `columns` is not 0, of rows of them. `undefined` may be NULL. */
static void put_values(struct buffer *out, const char *key, cop_values values, size_t columns) {
    put_key(out, key);
    char *at = buffer_reserve(out, 13 * values.count + 16);
    if (!at)
        return;
    *at++ = '[';
    for (size_t i = 0, column = 0; i < values.count; i++) {
        if (columns && column == 0)
            *at++ = '[';
        at = values.undefined && values.undefined[i] ? put_string(at, "null")
                                                     : put_decimal(at, values.words[i]);
        if (++column == columns) {
            *at++ = ']';
            column = 0;
        }
        *at++ = ',';
    }
    at -= values.count > 0;
    *at++ = ']';
    buffer_commit(out, at);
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
    put_key(out, key);
    for (size_t i = 0; i < messages_count(messages); i++) {
        buffer_puts(out, i ? "," : "[");
        json_put_text(out, message_text(messages_at(messages, i), text, sizeof text));
    }
    buffer_puts(out, "]");
}

static void put_settings(struct buffer *out, const cop_probe *probe) {
    const int32_t *const value = probe->settings.value;
    char name[TARGET_ID_SIZE];
    if (probe->target.target)
        put_text(out, "target", text_of(target_id_format(&probe->target, name)));
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (setting == FIRST_MODE) {
            put_key(out, "modes");
            buffer_puts(out, "{");
        }
        if (value[setting] != UNSET)
            put_number(out, setting_infos[setting].key, (uint32_t)value[setting]);
    }
    buffer_puts(out, "}");
}

static void put_fill(struct buffer *out, const cop_probe *probe) {
    const size_t count = divide_up((uint32_t)probe->fill_bytes.size, 4);
    struct buffer words = {0};
    if (probe->fill != FILL_BYTES) {
        put_text(out, "lds_fill", text_of(fill_names[probe->fill]));
        return;
    }
    buffer_append(&words, probe->fill_bytes.data, probe->fill_bytes.size);
    buffer_append(&words, "\0\0\0", 3);
    out->failed |= words.failed;
    if (!words.failed)
        put_values(out, "lds_fill", (cop_values){words.data, NULL, count}, 0);
    buffer_free(&words);
}

static void put_probe(struct buffer *out, const cop_probe *probe) {
    put_settings(out, probe);
    if (probe->extras[EXTRA_GROUP])
        put_number(out, "group", probe->extras[EXTRA_GROUP]);
    if (probe->extras[EXTRA_VGPRS])
        put_number(out, "vgprs", probe->extras[EXTRA_VGPRS]);
    if (probe->fill != FILL_NONE)
        put_fill(out, probe);
    if (probe->extras[EXTRA_DUMP])
        buffer_puts(out, ",\"lds_dump\":true");
    if (probe->extras[EXTRA_STRICT])
        buffer_puts(out, ",\"strict\":true");
    if (probe->refused.size && !probe->refused.failed) {
        const char *const name = probe->refused.data;
        buffer_puts(out, ",\"refused_setting\":{");
        put_text(out, "name", text_of(name));
        put_text(out, "value", text_of(name + strlen(name) + 1));
        buffer_puts(out, "}");
    }
    put_text(out, "body", probe_body(probe));
    if (probe->rows.size)
        put_values(out, "rows", (cop_values){probe->rows.data, NULL, probe->rows.size / 4},
                   ROW_VALUES);
}

static void put_result(struct buffer *out, const cop_record *record) {
    char text[sizeof(cop_message) + 32];
    size_t columns;
    if (cop_record_error(record)) {
        buffer_puts(out, ",\"error\":{");
        put_text(out, "kind", text_of(error_kind(record->error.status)));
        put_text(out, "message", message_text(&record->error, text, sizeof text));
        buffer_puts(out, "}");
    } else if (record->has_out) {
        const cop_values values = cop_record_out(record, &columns);
        put_values(out, "out", values, columns);
        if (record->probe.extras[EXTRA_DUMP])
            put_values(out, "lds_out", cop_record_lds(record), 0);
    }
    put_messages(out, "warnings", &record->warnings);
    put_messages(out, "notes", &record->notes);
}

void record_write(const cop_record *record, struct buffer *out) {
    buffer_puts(out, "{");
    if (out->failed)
        return;
    put_number(out, "schema", RECORD_SCHEMA);
    for (enum record_text key = 0; key < TEXT_COUNT; key++) {
        const struct buffer *const text = &record->texts[key];
        out->failed |= text->failed;
        if (text->size)
            put_text(out, record_text_keys[key], (struct text){text->data, text->size});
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
