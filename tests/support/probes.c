#include "support/probes.h"

static char *with_line_ends(const char *text) {
    char *const copy = format_text("%s", text);
    for (char *slash; (slash = strstr(copy, " / "));) {
        *slash = '\n';
        memmove(slash + 1, slash + 3, strlen(slash + 3) + 1);
    }
    return copy;
}

cop_probe *make_probe(const char *settings, const char *body, const char *rows) {
    static cop_probe *probe;
    cop_message error;
    char *rest = format_text("%s", settings);
    cop_probe_free(probe);
    probe = cop_probe_new();
    for (char *value; (value = strsep(&rest, " "));) {
        const char *const name = strsep(&value, "=");
        cr_assert_eq(cop_probe_set(probe, name, value, &error), COP_OK, "%s", error.text);
    }
    body = with_line_ends(body);
    cr_assert_eq(cop_probe_set_body(probe, body, strlen(body), &error), COP_OK);
    rows = rows ? with_line_ends(rows) : NULL;
    cr_assert(!rows || cop_probe_parse_rows(probe, rows, strlen(rows), &error) == COP_OK, "%s",
              error.text);
    return probe;
}

cop_record *run_on_model(const char *settings, const char *body, const char *rows) {
    static cop_runner *runner;
    static cop_record *record;
    const cop_run_options options = {.size = sizeof options, .backend = "model", .timeout = 0.5};
    cop_message error;
    if (!runner) {
        cr_assert_eq(cop_runner_open(&options, &runner, &error), COP_OK);
        record = cop_record_new();
    }
    cop_run(runner, make_probe(settings, body, rows), record);
    return record;
}

const char *hex_row(const cop_record *record, size_t row) {
    size_t columns;
    const cop_values out = cop_record_out(record, &columns);
    const char *text = "";
    cr_assert_null(cop_record_error(record), "%s", cop_record_error(record)->text);
    cr_assert_lt(row * columns, out.count);
    for (size_t i = row * columns; i < (row + 1) * columns; i++) {
        char *const word = format_text("%08x", out.words[i]);
        for (size_t byte = 0; byte < 4; byte++)
            if (out.undefined[i] >> byte & 1)
                memset(word + 6 - 2 * byte, '?', 2);
        text = format_text("%s%s%s", text, *text ? " " : "", word);
    }
    return text;
}

static const char *messages_of(const cop_record *record,
                               const cop_message *(*at)(const cop_record *, size_t)) {
    const char *text = "";
    const cop_message *message;
    for (size_t i = 0; (message = at(record, i)); i++)
        text = format_text("%s%u: %s; %s\n", text, message->line, message->text, message->remedy);
    return text;
}

const char *warnings_of(const cop_record *record) {
    return messages_of(record, cop_record_warning);
}

const char *notes_of(const cop_record *record) {
    return messages_of(record, cop_record_note);
}
