#include "base/json_writer.h"

#include "base/utf8.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { NUMBER_ROOM = 32 };

/* A buffer that starts with a member continues an object that is open elsewhere. */
static bool needs_comma(const struct buffer *out, bool is_member) {
    if (!out->size)
        return is_member;
    const char last = ((const char *)out->data)[out->size - 1];
    return last != '{' && last != '[' && last != ':' && last != '\n';
}

/* Writes the comma and the key, and returns `room` bytes for the value, or NULL. */
static char *start_value(struct buffer *out, const char *key, size_t room) {
    const size_t length = key ? strlen(key) : 0;
    char *at = buffer_reserve(out, length + 4 + room);
    if (!at)
        return NULL;
    if (needs_comma(out, key))
        *at++ = ',';
    if (!key)
        return at;
    *at++ = '"';
    return put_string(mempcpy(at, key, length), "\":");
}

static void end_value(struct buffer *out, char *end) {
    *end = '\0';
    buffer_commit(out, end);
}

void json_add_raw(struct buffer *out, const char *key, struct text json) {
    char *const at = start_value(out, key, json.length);
    if (at)
        end_value(out, mempcpy(at, json.start, json.length));
}

void json_open_object(struct buffer *out, const char *key) {
    json_add_raw(out, key, text_of("{"));
}

void json_close_object(struct buffer *out) {
    buffer_puts(out, "}");
}

void json_open_array(struct buffer *out, const char *key) {
    json_add_raw(out, key, text_of("["));
}

void json_close_array(struct buffer *out) {
    buffer_puts(out, "]");
}

void json_add_text(struct buffer *out, const char *key, struct text text) {
    const bool keeps_bytes = is_utf8(text);
    char *at = start_value(out, key, 6 * text.length + 16);
    if (!at)
        return;
    *at++ = '"';
    for (size_t i = 0; i < text.length; i++) {
        const uint8_t c = (uint8_t)text.start[i];
        if (c == '"' || c == '\\' || c == '\n' || c == '\t') {
            *at++ = '\\';
            *at++ = (char)(c == '\n' ? 'n' : c == '\t' ? 't' : c);
        } else if (c < ' ' || (c >= 0x80 && !keeps_bytes)) {
            put_hex8(put_string(at, "\\u"), (c < ' ' ? c : 0xfffdU) << 16);
            at += 6;
        } else {
            *at++ = (char)c;
        }
    }
    *at++ = '"';
    end_value(out, at);
}

void json_add_string(struct buffer *out, const char *key, const char *string) {
    if (string)
        json_add_text(out, key, text_of(string));
    else
        json_add_null(out, key);
}

void json_add_unsigned(struct buffer *out, const char *key, uint64_t value) {
    char *const at = start_value(out, key, NUMBER_ROOM);
    if (at)
        end_value(out, value <= UINT32_MAX ? put_decimal(at, (uint32_t)value)
                                           : at + snprintf(at, NUMBER_ROOM, "%" PRIu64, value));
}

void json_add_signed(struct buffer *out, const char *key, int64_t value) {
    char digits[NUMBER_ROOM];
    snprintf(digits, sizeof digits, "%" PRId64, value);
    json_add_raw(out, key, text_of(digits));
}

void json_add_real(struct buffer *out, const char *key, double value) {
    char digits[NUMBER_ROOM] = "null";
    if (isfinite(value))
        snprintf(digits, sizeof digits, "%.17g", value);
    json_add_raw(out, key, text_of(digits));
    if (isfinite(value) && !strpbrk(digits, ".e")) /* or readers would take it for an integer */
        buffer_puts(out, ".0");
}

void json_add_bool(struct buffer *out, const char *key, bool value) {
    json_add_raw(out, key, text_of(value ? "true" : "false"));
}

void json_add_null(struct buffer *out, const char *key) {
    json_add_raw(out, key, text_of("null"));
}

void json_add_words(struct buffer *out, const char *key, const uint32_t *words,
                    const uint8_t *nulls, size_t count, size_t columns) {
    char *at = start_value(out, key, 13 * count + 16);
    if (!at)
        return;
    *at++ = '[';
    for (size_t i = 0, column = 0; i < count; i++) {
        if (columns && column == 0)
            *at++ = '[';
        at = nulls && nulls[i] ? put_string(at, "null") : put_decimal(at, words[i]);
        if (++column == columns) {
            *at++ = ']';
            column = 0;
        }
        *at++ = ',';
    }
    at -= count > 0;
    *at++ = ']';
    end_value(out, at);
}

void json_add_key(struct buffer *out, struct text key) {
    json_add_text(out, NULL, key);
    buffer_puts(out, ":");
}

/* The string, the empty list or object, or else the one character that `at` starts. */
static struct text next_token(const char *at) {
    const char *end = at + 1;
    if (*at == '"') {
        while (*end != '"')
            end += *end == '\\' ? 2 : 1;
        end++;
    } else if ((*at == '[' && *end == ']') || (*at == '{' && *end == '}')) {
        end++;
    }
    return text_between(at, end);
}

void json_indent(struct buffer *out, struct text json) {
    int depth = 0;
    for (const char *at = json.start; at < text_end(json);) {
        const struct text token = next_token(at);
        const bool opens = token.length == 1 && (*at == '[' || *at == '{');
        if (*at == ']' || *at == '}')
            buffer_printf(out, "\n%*s", 2 * --depth, "");
        buffer_append(out, token.start, token.length);
        depth += opens;
        if (opens || *at == ',')
            buffer_printf(out, "\n%*s", 2 * depth, "");
        else if (*at == ':')
            buffer_puts(out, " ");
        at = text_end(token);
    }
}
