/* cop layout, as a grid for a terminal or a picture. */
#include "cli/output/chart.h"
#include "cli/output/layout_report.h"
#include "cli/output/report.h"
#include "cli/output/slot_name.h"

enum { COLUMNS = 32 };

struct operand_heading operand_heading(const struct matrix *matrix, enum matrix_operand operand) {
    const struct placement_rule *const rule = &matrix->rules[operand];
    const unsigned registers = placement_registers(rule);
    struct operand_heading heading;
    snprintf(heading.text, sizeof heading.text, "%s: %ux%u %s, in %u register%s",
             matrix_operand_name(operand), rule->sizes[AXIS_ROW], rule->sizes[AXIS_COLUMN],
             matrix_type_name(matrix->types[operand]), registers, plural(registers));
    return heading;
}

/* Some columns of one block. Elements that share a slot share a cell. A colour is a group of lanes.
 */
static void add_columns(struct chart *chart, const struct matrix *matrix,
                        enum matrix_operand operand, struct matrix_element start, unsigned end) {
    const struct placement_rule *const rule = &matrix->rules[operand];
    const unsigned row_step = placement_shared(rule, AXIS_ROW);
    const unsigned step = placement_shared(rule, AXIS_COLUMN);
    chart_add_row(chart, true, "%s", matrix_operand_name(operand));
    for (unsigned column = start.at[AXIS_COLUMN]; column < end; column += step)
        chart_add_cell(chart, PAINT_HEADING, "%u", column);
    for (unsigned row = 0; row < rule->sizes[AXIS_ROW]; row += row_step) {
        chart_add_row(chart, false, "%u", row);
        for (unsigned column = start.at[AXIS_COLUMN]; column < end; column += step) {
            const struct matrix_place place = matrix_locate(
                matrix, operand, (struct matrix_element){{start.at[AXIS_BLOCK], row, column}});
            chart_add_cell(chart, place.lane / matrix->n % HUES, "%s@%u",
                           slot_name(place.bit, rule->width).text, place.lane);
        }
    }
}

static void add_matrix(struct chart *chart, const struct matrix *matrix,
                       enum matrix_operand operand, unsigned columns) {
    const struct placement_rule *const rule = &matrix->rules[operand];
    const unsigned span = columns * placement_shared(rule, AXIS_COLUMN);
    for (unsigned block = 0; block < matrix->blocks; block++) {
        if (matrix->blocks > 1)
            chart_add_row(chart, true, "block %u", block);
        for (unsigned first = 0; first < rule->sizes[AXIS_COLUMN]; first += span)
            add_columns(chart, matrix, operand, (struct matrix_element){{block, 0, first}},
                        MIN(first + span, rule->sizes[AXIS_COLUMN]));
    }
}

/* A colour is a row of A or a column of the others, or a block where there are several. */
static void add_held(struct chart *chart, const struct placement_rule *rule, unsigned lane,
                     unsigned slot) {
    struct matrix_element element;
    const unsigned *const at = element.at;
    if (!placement_element(rule, lane, slot, &element))
        chart_add_cell(chart, PAINT_FAINT, "%s", "");
    else if (rule->sizes[AXIS_BLOCK] > 1)
        chart_add_cell(chart, at[AXIS_BLOCK] % HUES, "%u:%u,%u", at[AXIS_BLOCK], at[AXIS_ROW],
                       at[AXIS_COLUMN]);
    else
        chart_add_cell(chart, at[AXIS_ROW] % HUES, "%u,%u", at[AXIS_ROW], at[AXIS_COLUMN]);
}

static void add_lanes(struct chart *chart, const struct placement_rule *rule, unsigned columns) {
    for (unsigned first = 0; first < rule->wave; first += columns) {
        chart_add_row(chart, true, "lane");
        for (unsigned lane = first; lane < first + columns; lane++)
            chart_add_cell(chart, PAINT_HEADING, "%u", lane);
        for (unsigned slot = 0; slot < rule->slots; slot++) {
            chart_add_row(chart, false, "%s",
                          slot_name(rule->first_bit + slot * rule->stride, rule->width).text);
            for (unsigned lane = first; lane < first + columns; lane++)
                add_held(chart, rule, lane, slot);
        }
    }
}

static void put_legend(const struct layout_report *report, struct buffer *legend) {
    const struct matrix *const matrix = &report->matrix;
    if (report->by_lane)
        buffer_printf(legend, "A cell is the %srow,column that a lane holds.\n",
                      matrix->blocks > 1 ? "block:" : "");
    else
        buffer_puts(legend, "A cell is register@lane, with rows down and columns across.\n");
    buffer_puts(legend, "v0 is an operand's first register; .l and .h are halves, .b bytes and .n "
                        "nibbles.\n");
    if (matrix->rules[MATRIX_A].copies && !report->by_lane)
        buffer_puts(legend, "Every 16 lanes hold the same A and B.\n");
    if (matrix->is_sparse)
        buffer_puts(legend, "A cell of A or of the index stands for four columns, of which two are "
                            "stored.\n");
    if (matrix->scale_block)
        buffer_printf(legend, "A scale stands for %u elements along K.\n", matrix->scale_block);
    if (report->by_lane &&
        (matrix_broadcasts(matrix, MATRIX_A) || matrix_broadcasts(matrix, MATRIX_B)))
        buffer_puts(legend, "This is before the broadcast; --view matrix shows what is read.\n");
}

static void build(struct chart *chart, const void *subject, unsigned columns) {
    const struct layout_report *const report = subject;
    const struct matrix *const matrix = &report->matrix;
    const bool shows_c_as_d = layout_shows(report, MATRIX_C) && layout_shows(report, MATRIX_D) &&
                              matrix->types[MATRIX_C] == matrix->types[MATRIX_D];
    layout_put_title(report, &chart->title);
    for (enum matrix_operand operand = 0; operand < MATRIX_OPERANDS; operand++) {
        if (!layout_shows(report, operand) || (operand == MATRIX_C && shows_c_as_d))
            continue;
        chart_add_row(chart, true, "%s%s", operand == MATRIX_D && shows_c_as_d ? "C and " : "",
                      operand_heading(matrix, operand).text);
        if (report->by_lane)
            add_lanes(chart, &matrix->rules[operand], columns);
        else
            add_matrix(chart, matrix, operand, columns);
    }
    put_legend(report, &chart->legend);
}

enum exit_status layout_print_table(const struct layout_report *report) {
    return chart_print(build, report, COLUMNS);
}

enum exit_status layout_save_picture(const struct layout_report *report, const char *path) {
    return chart_save(build, report, COLUMNS, path);
}
