#include "cli/output/chart.h"

#include "base/file.h"
#include "cli/output/report.h"

enum { FEWEST_COLUMNS = 4, PICTURE_WIDTH = 140 /* in characters */ };

void chart_add_row(struct chart *chart, bool after_gap, const char *format, ...) {
    struct chart_row row = {.first = chart->cells.size / sizeof(struct chart_cell),
                            .after_gap = after_gap};
    va_list values;
    va_start(values, format);
    vsnprintf(row.label, sizeof row.label, format, values);
    va_end(values);
    buffer_append(&chart->rows, &row, sizeof row);
}

void chart_add_cell(struct chart *chart, enum paint paint, const char *format, ...) {
    struct chart_cell cell = {.paint = paint};
    va_list values;
    va_start(values, format);
    vsnprintf(cell.text, sizeof cell.text, format, values);
    va_end(values);
    chart->cell_width = MAX(chart->cell_width, (unsigned)strlen(cell.text));
    buffer_append(&chart->cells, &cell, sizeof cell);
    if (chart->rows.failed)
        return;
    struct chart_row *const row = (struct chart_row *)chart->rows.data + chart_row_count(chart) - 1;
    row->count++;
    chart->label_width = MAX(chart->label_width, (unsigned)strlen(row->label));
    chart->columns = MAX(chart->columns, (unsigned)row->count);
}

static void chart_free(struct chart *chart) {
    buffer_free(&chart->title);
    buffer_free(&chart->rows);
    buffer_free(&chart->cells);
    buffer_free(&chart->legend);
    *chart = (struct chart){0};
}

/* False without memory. */
static bool build_to_fit(struct chart *chart, chart_builder *build, const void *subject,
                         unsigned columns, unsigned width) {
    for (;; columns /= 2) {
        build(chart, subject, columns);
        if (columns <= FEWEST_COLUMNS ||
            chart->label_width + 1 + chart->columns * (chart->cell_width + 1) <= width)
            break;
        chart_free(chart);
    }
    return !chart->title.failed && !chart->rows.failed && !chart->cells.failed &&
           !chart->legend.failed;
}

/* Black on a pale colour reads on light and dark terminals alike. */
static const char *const escapes[PAINT_COUNT] = {
    "38;5;16;48;5;217", "38;5;16;48;5;223", "38;5;16;48;5;229",
    "38;5;16;48;5;157", "38;5;16;48;5;159", "38;5;16;48;5;153",
    "38;5;16;48;5;183", "38;5;16;48;5;225", "2",
    "38;5;16;48;5;157", "38;5;16;48;5;210", "1"};

static void print_row(const struct chart *chart, const struct chart_row *row, bool coloured) {
    printf("%s%-*s", row->after_gap ? "\n" : "", row->count ? (int)chart->label_width + 1 : 0,
           row->label);
    for (size_t i = 0; i < row->count; i++) {
        const struct chart_cell *const cell = &chart_cells(chart, row)[i];
        if (coloured)
            printf("\033[%sm", escapes[cell->paint]);
        printf(" %*s%s", (int)chart->cell_width, *cell->text ? cell->text : ".",
               coloured ? "\033[0m" : "");
    }
    putchar('\n');
}

enum exit_status chart_print(chart_builder *build, const void *subject, unsigned columns) {
    const bool coloured = wants_colour(stdout);
    struct chart chart = {0};
    const bool ok = build_to_fit(&chart, build, subject, columns, terminal_width());
    if (ok) {
        fputs(buffer_text(&chart.title), stdout);
        for (size_t i = 0; i < chart_row_count(&chart); i++)
            print_row(&chart, chart_row(&chart, i), coloured);
        printf("%s%s", chart.legend.size ? "\n" : "", buffer_text(&chart.legend));
    }
    chart_free(&chart);
    return ok ? EXIT_DONE : report_out_of_memory();
}

enum exit_status chart_save(chart_builder *build, const void *subject, unsigned columns,
                            const char *path) {
    struct chart chart = {0};
    struct buffer svg = {0};
    cop_message error;
    bool ok = build_to_fit(&chart, build, subject, columns, PICTURE_WIDTH);
    if (ok)
        chart_write_svg(&chart, &svg);
    ok = ((ok && !svg.failed) || out_of_memory(&error)) &&
         file_replace(path, svg.data, svg.size, &error);
    chart_free(&chart);
    buffer_free(&svg);
    return ok ? EXIT_DONE : report_error(NULL, &error);
}
