#include "cli/output/differences.h"

#include "base/json_writer.h"
#include "base/utf8.h"
#include "cli/output/present.h"

#include <inttypes.h>

enum { LIMIT_DIFFERENCES = 10000, MOST_INPUTS_SHOWN = 8 };

const struct option_group difference_options = {
    "Differences",
    (const struct option_doc[]){
        {"max-differences", "N", "show up to N records in detail, and N values of each"},
        {"format", "FORMAT", "table (the default) or json"},
        {0}}};

bool load_difference_style(const struct arguments *arguments, struct difference_style *style) {
    style->most_values = USUAL_EXAMPLES;
    if (!argument_number(arguments, "max-differences", 0, LIMIT_DIFFERENCES, &style->most_values))
        return false;
    if (argument(arguments, "max-differences"))
        style->most_records = style->most_values;
    return argument_wants_json(arguments, &style->json);
}

static void put_body_start(struct buffer *out, struct text rest) {
    enum { WIDEST = 100 };
    const size_t start = out->size;
    for (struct text line; text_next_line(&rest, &line) && !out->failed;) {
        line = text_trim(text_without_bom(line));
        if (!line.length)
            continue;
        buffer_puts(out, out->size > start ? " / " : "");
        const struct text shown = utf8_start(line, WIDEST - MIN(WIDEST, out->size - start));
        put_printable(out, shown);
        if (shown.length < line.length) {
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
        put_body_start(out, record_subject(record));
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

/* A register that the body only moves may hold anything, so this shows a reading only if it is
 * short. */
static void put_untyped_reading(struct buffer *out, uint32_t word) {
    const int32_t integer = (int32_t)word;
    const struct float_text number = float_text(FLOAT_F32, word);
    if (integer > -0x10000 && integer < 0x800000)
        buffer_printf(out, " (%d)", integer);
    else if (strlen(number.text) <= 7 && !float_is_nan(FLOAT_F32, word))
        buffer_printf(out, " (%s)", number.text);
}

/* Appends " (1.5)" for the floats that end in this word. */
static void put_reading(struct buffer *out, struct column_type type, const uint32_t *word) {
    uint64_t floats[2];
    const unsigned count = column_floats(type, word, floats);
    if (!type.is_float)
        put_untyped_reading(out, *word);
    else if (count == 1)
        buffer_printf(out, " (%s)", float_text(type.format, floats[0]).text);
    else if (count == 2)
        buffer_printf(out, " (%s, %s)", float_text(type.format, floats[0]).text,
                      float_text(type.format, floats[1]).text);
}

/* False if the record has no number there. */
static bool fetch_result(const cop_record *record, size_t row, size_t column, uint32_t *word) {
    const size_t index = row * record->columns + column;
    if (column >= record->columns || index >= record->out.undefined.size)
        return false;
    const struct result_value value = record_value(record, index);
    *word = value.word;
    return !value.undefined;
}

static bool lacks_number(const struct difference *at, size_t side) {
    return at->undefined[side] && !at->is_approximate[side];
}

static void describe_value(const struct contrast *contrast, const struct difference *at,
                           size_t side, struct buffer *out) {
    struct column_type type =
        at->in_lds ? (struct column_type){0} : contrast->types.outputs[at->column];
    uint32_t pair[2] = {0, at->words[side]};
    char digits[9] = "";
    if (lacks_number(at, side)) {
        put_value(digits, (cop_values){at->words, at->undefined, 2}, side);
        buffer_printf(out, "%s (undefined)", digits);
        return;
    }
    buffer_printf(out, "%s%08x", at->is_approximate[side] ? "~" : "", at->words[side]);
    if (type.is_float && type.bits == 64) { /* either word shows the whole number */
        const size_t low = at->column - (type.parts == HIGH_PART);
        type.parts = HIGH_PART;
        if (!fetch_result(contrast->records[side], at->row, low, &pair[0]) ||
            !fetch_result(contrast->records[side], at->row, low + 1, &pair[1]))
            return;
    }
    put_reading(out, type, &pair[1]);
}

static void describe_inputs(const struct contrast *contrast, size_t row, const char *indent,
                            struct buffer *out) {
    const uint32_t *const words = contrast_input_row(contrast, row);
    unsigned shown = 0;
    for (unsigned column = 0; words && column < contrast->inputs.count; column++) {
        if (!contrast_uses_input(contrast, column))
            continue;
        if (shown++ == MOST_INPUTS_SHOWN) {
            buffer_puts(out, ", ...");
            break;
        }
        buffer_printf(out, "%s%s%s %08x", shown == 1 ? indent : "", shown == 1 ? "  with " : ", ",
                      column_name(contrast->inputs.items[column]).text, words[column]);
        put_reading(out, contrast->types.inputs[column], words + column);
    }
    buffer_puts(out, shown ? "\n" : "");
}

static size_t lds_words(const struct contrast *contrast) {
    return MAX(divide_up((uint32_t)record_setting(contrast->records[1], SETTING_LDS), 4), 1);
}

static void describe_example(const struct contrast *contrast, const struct difference *at,
                             const char *const labels[2], const char *indent, struct buffer *out) {
    if (at->in_lds)
        buffer_printf(out, "%sLDS byte %zu of workgroup %zu: ", indent,
                      at->row % lds_words(contrast) * 4, at->row / lds_words(contrast));
    else
        buffer_printf(out, "%slane %zu, %s: ", indent, at->row,
                      column_name(contrast->outputs.items[at->column]).text);
    for (size_t side = 0; side < 2; side++) {
        buffer_printf(out, "%s%s ", side ? ", " : "", labels[side]);
        describe_value(contrast, at, side, out);
    }
    if (!at->undefined[1])
        buffer_printf(out, ", bits %08x", at->words[0] ^ at->words[1]);
    buffer_puts(out, "\n");
}

static void describe_group(const struct contrast *contrast, const struct difference_group *group,
                           const char *const labels[2], struct shown_values *shown,
                           struct buffer *out) {
    const struct difference *const examples = group->examples.data;
    const size_t count = group->examples.size / sizeof *examples;
    const bool is_lds = count && examples->in_lds;
    const bool has_heading = contrast->group_count > 1 || (*group->condition && !is_lds);
    const char *const indent = has_heading ? "    " : "  ";
    if (has_heading) {
        buffer_printf(out, "  %s: %" PRIu64 " %s%s",
                      *group->condition ? group->condition : "otherwise", group->rows,
                      is_lds ? "word" : "row", plural(group->rows));
        if (group->agreeing_rows)
            buffer_printf(out, ", of %" PRIu64 " such rows", group->rows + group->agreeing_rows);
        buffer_puts(out, "\n");
    }
    for (size_t i = 0; i < count; i++) {
        describe_example(contrast, &examples[i], labels, indent, out);
        shown->has_undefined |= lacks_number(&examples[i], 0) || lacks_number(&examples[i], 1);
        shown->has_approximation |= examples[i].is_approximate[1];
        if (!is_lds && (i + 1 == count || examples[i + 1].row != examples[i].row))
            describe_inputs(contrast, examples[i].row, indent, out);
    }
}

struct shown_values describe_differences(const cop_record *const records[2],
                                         const struct difference_style *style, struct buffer *out) {
    struct contrast contrast;
    struct shown_values shown = {0};
    out->failed |=
        !contrast_records(&contrast, records[0], records[1], style->rules, style->most_values);
    for (size_t side = 0; side < 2 && contrast.comparison.outcomes_differ; side++)
        describe_outcome(records[side], style->labels[side], out);
    for (size_t i = 0; i < contrast.group_count; i++)
        describe_group(&contrast, &contrast.groups[i], style->labels, &shown, out);
    if (contrast.comparison.differing > contrast.example_count)
        buffer_printf(out, "  and %" PRIu64 " more; --max-differences shows them\n",
                      contrast.comparison.differing - contrast.example_count);
    contrast_release(&contrast);
    return shown;
}

void json_add_record_name(struct buffer *out, const cop_record *record) {
    json_add_string(out, "id", cop_record_text(record, "id"));
    json_add_string(out, "target", cop_probe_target(&record->probe));
    json_add_text(out, "body", probe_body(&record->probe));
}

static void add_outcome(struct buffer *out, const char *label, const cop_record *record) {
    const cop_message *const error = cop_record_error(record);
    if (!error) {
        json_add_null(out, label);
        return;
    }
    json_open_object(out, label);
    json_add_string(out, "kind", error_kind(error->status));
    json_add_string(out, "message", error->text);
    json_close_object(out);
}

static void add_place(struct buffer *out, const struct contrast *contrast,
                      const struct difference *at) {
    if (at->in_lds) {
        json_add_unsigned(out, "workgroup", at->row / lds_words(contrast));
        json_add_unsigned(out, "lds_byte", at->row % lds_words(contrast) * 4);
        return;
    }
    const uint32_t *const words = contrast_input_row(contrast, at->row);
    json_add_unsigned(out, "row", at->row);
    json_add_string(out, "register", column_name(contrast->outputs.items[at->column]).text);
    json_open_object(out, "inputs");
    for (unsigned column = 0; words && column < contrast->inputs.count; column++)
        if (contrast_uses_input(contrast, column))
            json_add_unsigned(out, column_name(contrast->inputs.items[column]).text, words[column]);
    json_close_object(out);
}

static void add_group(struct buffer *out, const struct contrast *contrast,
                      const struct difference_group *group, const char *const labels[2]) {
    const struct difference *const examples = group->examples.data;
    json_open_object(out, NULL);
    json_add_string(out, "condition", *group->condition ? group->condition : NULL);
    json_add_unsigned(out, "rows", group->rows);
    json_add_unsigned(out, "values", group->values);
    json_open_array(out, "examples");
    for (size_t i = 0; i < group->examples.size / sizeof *examples; i++) {
        const struct difference *const at = &examples[i];
        json_open_object(out, NULL);
        add_place(out, contrast, at);
        for (size_t side = 0; side < 2; side++) {
            if (lacks_number(at, side))
                json_add_null(out, labels[side]);
            else
                json_add_unsigned(out, labels[side], at->words[side]);
        }
        if (at->is_approximate[0] || at->is_approximate[1])
            json_add_bool(out, "approximate", true);
        json_close_object(out);
    }
    json_close_array(out);
    json_close_object(out);
}

void json_add_differences(struct buffer *out, const cop_record *const records[2],
                          const struct difference_style *style) {
    struct contrast contrast;
    out->failed |=
        !contrast_records(&contrast, records[0], records[1], style->rules, style->most_values);
    if (contrast.comparison.outcomes_differ) {
        json_open_object(out, "errors");
        for (size_t side = 0; side < 2; side++)
            add_outcome(out, style->labels[side], records[side]);
        json_close_object(out);
    }
    json_add_unsigned(out, "compared", contrast.comparison.compared);
    json_add_unsigned(out, "differing", contrast.comparison.differing);
    json_open_array(out, "groups");
    for (size_t i = 0; i < contrast.group_count; i++)
        add_group(out, &contrast, &contrast.groups[i], style->labels);
    json_close_array(out);
    contrast_release(&contrast);
}
