/* A labelled grid of coloured cells with text above and below, for a terminal or as a picture. All
 * zeros is an empty chart. */
#ifndef CLI_CHART_H
#define CLI_CHART_H

#include "cli/options/command.h"

/* Paints below HUES are a rainbow, for telling things apart. */
enum paint { HUES = 8, PAINT_FAINT = HUES, PAINT_GOOD, PAINT_BAD, PAINT_HEADING, PAINT_COUNT };

enum { CHART_TEXT_SIZE = 48 };

struct chart_cell {
    char text[CHART_TEXT_SIZE];
    enum paint paint;
};

struct chart_row {
    char label[CHART_TEXT_SIZE];
    size_t first; /* cell */
    size_t count;
    bool after_gap;
};

struct chart {
    struct buffer title; /* lines; the first stands out */
    struct buffer rows;
    struct buffer cells;
    struct buffer legend; /* lines */
    unsigned label_width;
    unsigned cell_width;
    unsigned columns;
};

PRINTF_LIKE(3, 4) void chart_add_row(struct chart *chart, bool after_gap, const char *format, ...);
PRINTF_LIKE(3, 4) void chart_add_cell(struct chart *chart, enum paint paint, const char *format,
                                      ...);

static inline size_t chart_row_count(const struct chart *chart) {
    return chart->rows.size / sizeof(struct chart_row);
}

static inline const struct chart_row *chart_row(const struct chart *chart, size_t index) {
    return (const struct chart_row *)chart->rows.data + index;
}

static inline const struct chart_cell *chart_cells(const struct chart *chart,
                                                   const struct chart_row *row) {
    return (const struct chart_cell *)chart->cells.data + row->first;
}

/* Fills an empty chart from `subject`, with at most `columns` cells in a row. */
typedef void chart_builder(struct chart *chart, const void *subject, unsigned columns);

/* Each halves `columns`, a power of two, until the chart fits. */
enum exit_status chart_print(chart_builder *build, const void *subject, unsigned columns);
enum exit_status chart_save(chart_builder *build, const void *subject, unsigned columns,
                            const char *path);

/* Appends the chart as an SVG document. */
void chart_write_svg(const struct chart *chart, struct buffer *out);

#endif
