/* The input is a rows file. */
#include "support.h"

static const uint32_t earlier_row[4] = {1, 2, 3, 4};

/* Leaves `rows` empty if the text is refused. */
static void parse(struct text text, struct buffer *rows) {
    cop_probe *const probe = cop_probe_new();
    cop_message error;
    uint32_t row[4];
    require(!cop_probe_set_rows(probe, earlier_row, 1, &error), "%s", error.text);
    if (cop_probe_parse_rows(probe, text.start, text.length, &error)) {
        require_refusal(&error);
        require(error.line <= text.length && error.column <= text.length + 1,
                "'%s' points outside the text", error.text);
        cop_probe_row(probe, 0, row);
        require(cop_probe_row_count(probe) == 1 && memcmp(row, earlier_row, sizeof row) == 0,
                "a refused text changed the rows");
    } else {
        for (size_t i = 0; i < cop_probe_row_count(probe); i++) {
            cop_probe_row(probe, i, row);
            buffer_append(rows, row, sizeof row);
        }
    }
    cop_probe_free(probe);
}

/* Frees the text. */
static void require_rows(struct buffer *text, const struct buffer *expected) {
    struct buffer rows = {0};
    parse((struct text){buffer_text(text), text->size}, &rows);
    require(same_bytes(&rows, expected), "this gives other rows:\n%s", buffer_text(text));
    buffer_free(&rows);
    buffer_free(text);
}

static void check_untidy(struct text text, const struct buffer *rows) {
    struct buffer untidy = {0};
    buffer_puts(&untidy, "\xef\xbb\xbf# a comment\r\n");
    for (struct text line; text_next_line(&text, &line);) {
        buffer_append(&untidy, line.start, line.length);
        buffer_puts(&untidy, " \t\r\n\r\n");
    }
    require_rows(&untidy, rows);
}

static void check_rewritten(const struct buffer *rows, size_t style) {
    static const char *const separators[] = {" ", "\t", ",", ", ", ";"};
    const uint32_t *const values = rows->data;
    struct buffer text = {0};
    for (size_t i = 0; i < rows->size / sizeof *values; i++) {
        if (style % 3 == 0)
            buffer_printf(&text, "%d", (int32_t)values[i]);
        else
            buffer_printf(&text, style % 3 == 1 ? "%010u" : "0X%X", values[i]);
        buffer_puts(&text, i % 4 == 3 ? "\n" : separators[style % COUNT_OF(separators)]);
    }
    require_rows(&text, rows);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const struct text text = {(const char *)data, size};
    struct buffer rows = {0};
    parse(text, &rows);
    if (rows.size) {
        check_untidy(text, &rows);
        check_rewritten(&rows, size);
    }
    buffer_free(&rows);
    return 0;
}
