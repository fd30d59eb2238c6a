/* A chart as a picture. Its font is monospaced, so widths follow from counts of characters. */
#include "base/text.h"
#include "cli/output/chart.h"

/* In pixels. */
enum { MARGIN = 20, CHARACTER = 8, TITLE_CHARACTER = 10, LINE = 20, ROW = 24, GAP = 8, SEAM = 2 };
enum { BASELINE = 16, NARROWEST_CELL = 28, WIDEST_CELL = 96 };

static const char *const fills[PAINT_COUNT] = {"#ffc4c4", "#ffdcb0", "#f8f0a8", "#c4ecb8",
                                               "#b4ece8", "#bcd8ff", "#d8c8fa", "#fad0f0",
                                               "#f1f2f4", "#c4ecb8", "#ff9d94", NULL};

/* A byte that is not printable ASCII becomes '?', so that any name gives well-formed XML. */
static void put_escaped(struct buffer *out, struct text text) {
    for (size_t i = 0; i < text.length; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): it loses the length of a literal. */
        const char c = text.start[i];
        if (c == '<' || c == '>' || c == '&')
            buffer_puts(out, c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;");
        else
            buffer_append(out, c >= ' ' && c <= '~' ? &c : "?", 1);
    }
}

static void put_text(struct buffer *out, unsigned x, unsigned top, const char *attributes,
                     struct text text) {
    buffer_printf(out, "<text x=\"%u\" y=\"%u\"%s>", x, top + BASELINE, attributes);
    put_escaped(out, text);
    buffer_puts(out, "</text>\n");
}

static unsigned widest_line(const struct buffer *lines, unsigned first_character) {
    struct text rest = text_of(buffer_text(lines));
    struct text line;
    unsigned widest = 0;
    for (unsigned size = first_character; text_next_line(&rest, &line); size = CHARACTER)
        widest = MAX(widest, size * (unsigned)line.length);
    return widest;
}

/* Returns the top of what follows. */
static unsigned put_lines(struct buffer *out, const struct buffer *lines, unsigned top,
                          const char *first_attributes, const char *attributes) {
    struct text rest = text_of(buffer_text(lines));
    struct text line;
    for (const char *style = first_attributes; text_next_line(&rest, &line); style = attributes) {
        put_text(out, MARGIN, top, style, line);
        top += style == attributes ? LINE : LINE + GAP / 2;
    }
    return top;
}

static void put_cell(struct buffer *out, const struct chart_cell *cell, unsigned x, unsigned top,
                     unsigned width) {
    if (fills[cell->paint])
        buffer_printf(out,
                      "<rect x=\"%u\" y=\"%u\" width=\"%u\" height=\"%u\" rx=\"3\" fill=\"%s\"/>\n",
                      x, top, width - SEAM, ROW - SEAM, fills[cell->paint]);
    if (*cell->text)
        put_text(out, x + (width - SEAM) / 2, top,
                 cell->paint == PAINT_HEADING || cell->paint == PAINT_FAINT
                     ? " text-anchor=\"middle\" fill=\"#59636e\""
                     : " text-anchor=\"middle\"",
                 text_of(cell->text));
}

void chart_write_svg(const struct chart *chart, struct buffer *out) {
    static const char quiet[] = " fill=\"#59636e\"";
    const unsigned left = CHARACTER * (chart->label_width + 1);
    const unsigned prose =
        MAX(widest_line(&chart->title, TITLE_CHARACTER), widest_line(&chart->legend, CHARACTER));
    const unsigned needed = MAX(CHARACTER * (chart->cell_width + 1) + SEAM, NARROWEST_CELL);
    const unsigned spare = (MAX(prose, left) - left) / MAX(chart->columns, 1);
    const unsigned pitch = MAX(needed, MIN(spare, WIDEST_CELL));
    const unsigned width = 2 * MARGIN + MAX(prose, left + pitch * chart->columns);
    struct buffer body = {0};
    unsigned top =
        put_lines(&body, &chart->title, MARGIN, " font-size=\"16\" font-weight=\"bold\"", "");
    for (size_t i = 0; i < chart_row_count(chart); i++, top += ROW) {
        const struct chart_row *const row = chart_row(chart, i);
        const bool ends_stack = i && *row->label && !*chart_row(chart, i - 1)->label;
        top += row->after_gap || ends_stack ? GAP : 0;
        if (*row->label)
            put_text(&body, MARGIN, top, row->after_gap ? quiet : "", text_of(row->label));
        for (unsigned column = 0; column < row->count; column++)
            put_cell(&body, &chart_cells(chart, row)[column], MARGIN + left + pitch * column, top,
                     pitch);
    }
    const unsigned height = put_lines(&body, &chart->legend, top + GAP, quiet, quiet) + MARGIN;
    buffer_printf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%u\" height=\"%u\" "
                  "viewBox=\"0 0 %u %u\" role=\"img\" xml:space=\"preserve\" font-size=\"13\" "
                  "font-family=\"Menlo, Consolas, 'DejaVu Sans Mono', monospace\" "
                  "fill=\"#1f2328\">\n<title>",
                  width, height, width, height);
    const char *const title = buffer_text(&chart->title);
    put_escaped(out, (struct text){title, strcspn(title, "\n")});
    buffer_printf(out, "</title>\n<rect width=\"%u\" height=\"%u\" fill=\"#fff\"/>\n%s</svg>\n",
                  width, height, buffer_text(&body));
    out->failed |= body.failed;
    buffer_free(&body);
}
