/* cop layout, as formulas and as a list of elements. */
#include "cli/output/layout_report.h"
#include "cli/output/report.h"
#include "map/map.h"

static bool allows(int wanted, unsigned value) {
    return wanted == ANY || (unsigned)wanted == value;
}

static bool is_selected(const struct selection *selection, struct matrix_entry entry,
                        unsigned width) {
    for (enum axis axis = 0; axis < AXES; axis++)
        if (!allows(selection->at[axis], entry.element.at[axis]))
            return false;
    return allows(selection->lane, entry.place.lane) &&
           (allows(selection->vector, entry.place.bit / 32) ||
            allows(selection->vector, (entry.place.bit + width - 1) / 32));
}

void layout_list_entries(const struct layout_report *report, enum matrix_operand operand,
                         struct buffer *entries) {
    size_t kept = 0;
    matrix_list_entries(&report->matrix, operand, entries);
    struct matrix_entry *const list = entries->data;
    for (size_t i = 0; i < entries->size / sizeof *list; i++)
        if (is_selected(&report->selection, list[i], report->matrix.rules[operand].width))
            list[kept++] = list[i];
    entries->size = kept * sizeof *list;
}

void layout_put_title(const struct layout_report *report, struct buffer *text) {
    const struct matrix *const matrix = &report->matrix;
    buffer_printf(text, "%s on %s, wave%u\nM %u, N %u, K %u, %u block%s, %u cycles\nfrom: %s\n",
                  report->matrix.name, matrix->isa.target->name, matrix->isa.wave, matrix->m,
                  matrix->n, matrix->k, matrix->blocks, plural(matrix->blocks), matrix->cycles,
                  matrix_source(matrix));
}

/* A small operand may fill only some of the lanes. */
static uint64_t lanes_used(const struct placement_rule *rule) {
    struct matrix_element element;
    uint64_t lanes = 0;
    for (unsigned lane = 0; lane < rule->wave; lane++)
        lanes |= (uint64_t)placement_element(rule, lane, 0, &element) << lane;
    return lanes;
}

static void put_formulas(const struct matrix *matrix, enum matrix_operand operand,
                         struct buffer *text) {
    const struct placement_rule *const rule = &matrix->rules[operand];
    char broadcast[BROADCAST_TEXT_SIZE];
    buffer_puts(text, "  lane = ");
    placement_write_lane(rule, text);
    buffer_puts(text, rule->copies ? ", and every 16th lane after it\n  bit = " : "\n  bit = ");
    placement_write_bit(rule, text);
    if (matrix_broadcasts(matrix, operand))
        buffer_printf(text, "\n  the broadcast %s sets %s", operand == MATRIX_A ? "first" : "then",
                      matrix_broadcast_text(matrix, operand, broadcast));
    const bool fills_wave = lanes_used(rule) == low_bits(rule->wave);
    buffer_puts(text, fills_wave ? "\n  slot n of a lane" : "\n  slot n of lanes ");
    put_ranges(text, fills_wave ? 0 : lanes_used(rule));
    buffer_printf(text, ", at bit %u*n", rule->stride);
    if (rule->first_bit)
        buffer_printf(text, " + %u", rule->first_bit);
    buffer_puts(text, ", holds\n");
    for (enum axis axis = matrix->blocks > 1 ? AXIS_BLOCK : AXIS_ROW; axis < AXES; axis++) {
        buffer_printf(text, "    %s = ", axis_name(axis));
        placement_write_axis(rule, axis, text);
        if (placement_shared(rule, axis) > 1)
            buffer_printf(text, ", and the next %u", placement_shared(rule, axis) - 1);
        buffer_puts(text, "\n");
    }
}

enum exit_status layout_print_formulas(const struct layout_report *report) {
    struct buffer text = {0};
    layout_put_title(report, &text);
    for (enum matrix_operand operand = 0; operand < MATRIX_OPERANDS; operand++) {
        if (!layout_shows(report, operand))
            continue;
        buffer_printf(&text, "\n%s\n", operand_heading(&report->matrix, operand).text);
        put_formulas(&report->matrix, operand, &text);
    }
    return print_text(&text);
}

static void put_entry(const struct matrix *matrix, enum matrix_operand operand,
                      struct matrix_entry entry, struct buffer *text) {
    const unsigned *const at = entry.element.at;
    buffer_printf(text, "%s[%u][%u]", matrix_operand_name(operand), at[AXIS_ROW], at[AXIS_COLUMN]);
    if (matrix->blocks > 1)
        buffer_printf(text, " of block %u", at[AXIS_BLOCK]);
    buffer_printf(text, ": %s of lane %u\n",
                  bits_name(entry.place.bit, matrix->rules[operand].width).text, entry.place.lane);
}

/* The factors of one element of D. On gfx11 they come from the copy in the result's own lanes. */
static void put_products(const struct matrix *matrix, struct matrix_entry result,
                         struct buffer *text) {
    const unsigned *const at = result.element.at;
    for (unsigned k = 0; k < matrix->k; k++) {
        const struct matrix_element factors[] = {{{at[AXIS_BLOCK], at[AXIS_ROW], k}},
                                                 {{at[AXIS_BLOCK], k, at[AXIS_COLUMN]}}};
        buffer_printf(text, "  k = %u: ", k);
        for (enum matrix_operand input = MATRIX_A; input <= MATRIX_B; input++) {
            const struct placement_rule *const rule = &matrix->rules[input];
            const struct matrix_place place = matrix_locate(matrix, input, factors[input]);
            buffer_printf(text, "%s's %s of lane %u%s", matrix_operand_name(input),
                          bits_name(place.bit, rule->width).text,
                          place.lane | (result.place.lane & rule->copies),
                          input == MATRIX_A ? " times " : "\n");
        }
    }
}

enum exit_status layout_print_entries(const struct layout_report *report) {
    const struct matrix *const matrix = &report->matrix;
    struct buffer text = {0};
    struct buffer entries = {0};
    size_t total = 0;
    layout_put_title(report, &text);
    buffer_puts(&text, "\n");
    for (enum matrix_operand operand = 0; operand < MATRIX_OPERANDS; operand++) {
        if (!layout_shows(report, operand))
            continue;
        layout_list_entries(report, operand, &entries);
        const struct matrix_entry *const list = entries.data;
        const size_t count = entries.size / sizeof *list;
        for (size_t i = 0; i < count; i++)
            put_entry(matrix, operand, list[i], &text);
        if (count == 1 && report->selection.operands == 1U << MATRIX_D)
            put_products(matrix, list[0], &text);
        total += count;
        text.failed |= entries.failed;
    }
    buffer_puts(&text, total ? "" : "The instruction uses nothing there.\n");
    buffer_free(&entries);
    return print_text(&text);
}
