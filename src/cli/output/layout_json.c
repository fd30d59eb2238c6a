/* cop layout --format json. */
#include "cli/output/layout_report.h"

static void add_entries(const struct layout_report *report, enum matrix_operand operand,
                        struct buffer *out) {
    struct buffer entries = {0};
    layout_list_entries(report, operand, &entries);
    json_open_array(out, matrix_operand_name(operand));
    for (size_t i = 0; i < entries.size / sizeof(struct matrix_entry); i++) {
        const struct matrix_entry *const entry = (const struct matrix_entry *)entries.data + i;
        const uint32_t numbers[] = {entry->place.lane, entry->place.bit,
                                    entry->element.at[AXIS_BLOCK], entry->element.at[AXIS_ROW],
                                    entry->element.at[AXIS_COLUMN]};
        json_add_words(out, NULL, numbers, NULL, COUNT_OF(numbers), 0);
    }
    json_close_array(out);
    out->failed |= entries.failed;
    buffer_free(&entries);
}

/* Adds the text, and empties it for the next. */
static void add_formula(struct buffer *out, const char *key, struct buffer *formula) {
    json_add_string(out, key, buffer_text(formula));
    out->failed |= formula->failed;
    buffer_free(formula);
}

static void add_description(const struct matrix *matrix, enum matrix_operand operand,
                            struct buffer *out) {
    const struct placement_rule *const rule = &matrix->rules[operand];
    struct buffer formula = {0};
    char broadcast[BROADCAST_TEXT_SIZE];
    json_open_object(out, matrix_operand_name(operand));
    json_add_string(out, "type", matrix_type_name(matrix->types[operand]));
    json_add_unsigned(out, "registers", placement_registers(rule));
    json_add_unsigned(out, "bits", rule->width);
    placement_write_lane(rule, &formula);
    add_formula(out, "lane", &formula);
    placement_write_bit(rule, &formula);
    add_formula(out, "bit", &formula);
    for (enum axis axis = 0; axis < AXES; axis++) {
        placement_write_axis(rule, axis, &formula);
        add_formula(out, axis_name(axis), &formula);
    }
    if (matrix_broadcasts(matrix, operand))
        json_add_string(out, "broadcast", matrix_broadcast_text(matrix, operand, broadcast));
    json_close_object(out);
}

void layout_add_members(const struct layout_report *report, struct buffer *out) {
    const struct matrix *const matrix = &report->matrix;
    json_add_string(out, "target", matrix->isa.target->name);
    json_add_unsigned(out, "wave", matrix->isa.wave);
    json_add_string(out, "mnemonic", report->matrix.name);
    json_add_unsigned(out, "m", matrix->m);
    json_add_unsigned(out, "n", matrix->n);
    json_add_unsigned(out, "k", matrix->k);
    json_add_unsigned(out, "blocks", matrix->blocks);
    json_add_string(out, "source", matrix_source(matrix));
    json_open_object(out, "operands");
    for (enum matrix_operand operand = 0; operand < MATRIX_OPERANDS; operand++)
        if (layout_shows(report, operand))
            add_description(matrix, operand, out);
    json_close_object(out);
    for (enum matrix_operand operand = 0; operand < MATRIX_OPERANDS; operand++)
        if (layout_shows(report, operand))
            add_entries(report, operand, out);
}

enum exit_status layout_print_json(const struct layout_report *report) {
    struct buffer out = {0};
    json_open_object(&out, NULL);
    layout_add_members(report, &out);
    json_close_object(&out);
    return print_json(&out);
}
