/* --format map and --svg: lanes across, the parts of the result down, and a source in each cell. */
#include "base/file.h"
#include "base/input_limits.h"
#include "cli/output/chart.h"
#include "cli/output/present.h"
#include "cli/output/slot_name.h"
#include "map/map.h"

enum { LANES_ACROSS = 32, LANES_ACROSS_PICTURE = 16 };

struct drawing {
    struct map map;
    cop_record *record;
    struct buffer rules;

    /* For each part, a source like all its copies; of no copy's kind if they differ. */
    struct map_source common[RESULTS * 8];
    unsigned kinds;       /* that occur, a bit each */
    unsigned named_kinds; /* those that occur in parts with nothing in common */
    uint32_t lds_stretch; /* the bits of LDS that share a colour: about what a lane fetches */
};

static void survey_parts(struct drawing *drawing) {
    const struct map *const map = &drawing->map;
    uint32_t lds_bits = 0;
    for (unsigned i = 0; i < map->part_count; i++) {
        struct map_source *const common = &drawing->common[i];
        unsigned kinds = 0;
        *common = (struct map_source){FROM_UNDEFINED};
        for (uint32_t row = 0; row < map->trace.rows; row++) {
            const struct map_source source = map_source(map, row, map->parts[i]);
            kinds |= 1U << source.kind;
            if (source_is_copy(source) && common->kind == FROM_UNDEFINED)
                *common = source;
            else if (source_is_copy(source) &&
                     (source.kind != common->kind ||
                      (source.kind == FROM_REGISTER && source.at != common->at)))
                common->kind = FROM_SEVERAL;
        }
        drawing->kinds |= kinds;
        drawing->named_kinds |= common->kind == FROM_SEVERAL ? kinds : 0;
        lds_bits += kinds & 1U << FROM_LDS ? map->parts[i].width : 0;
    }
    for (drawing->lds_stretch = 8; drawing->lds_stretch < MIN(lds_bits, 128);)
        drawing->lds_stretch *= 2;
}

static void add_cell(struct chart *chart, const struct drawing *drawing, uint32_t row,
                     unsigned index) {
    const struct map *const map = &drawing->map;
    const struct map_source source = map_source(map, row, map->parts[index]);
    const bool named = !source_is_copy(drawing->common[index]);
    const enum paint stretch = source.at / drawing->lds_stretch % HUES;
    switch (source.kind) {
    case FROM_REGISTER:
        chart_add_cell(chart, source.lane % HUES, "%s%s%u",
                       named ? slot_name(source.at, map->parts[index].width).text : "",
                       named ? "@" : "", source.lane);
        break;
    case FROM_LDS:
        if (map->lds_unit == 1)
            chart_add_cell(chart, stretch, "%s%u.%u", named ? "LDS@" : "", source.at / 8,
                           source.at % 8);
        else
            chart_add_cell(chart, stretch, "%s%u", named ? "LDS@" : "", source.at / map->lds_unit);
        break;
    case FROM_SIGN: chart_add_cell(chart, PAINT_FAINT, "s"); break;
    case FROM_CONSTANT: chart_add_cell(chart, PAINT_FAINT, "=%x", source.at); break;
    case FROM_SEVERAL: chart_add_cell(chart, PAINT_FAINT, "*"); break;
    case FROM_UNDEFINED: chart_add_cell(chart, PAINT_FAINT, "?"); break;
    }
}

static void add_band(struct chart *chart, const struct drawing *drawing, uint32_t first,
                     uint32_t end) {
    const struct map *const map = &drawing->map;
    chart_add_row(chart, true, "lane");
    for (uint32_t row = first; row < end; row++)
        chart_add_cell(chart, PAINT_HEADING, "%u", row % map->trace.group_rows);
    for (unsigned i = 0; i < map->part_count; i++) {
        const struct part part = map->parts[i];
        chart_add_row(chart, false, "%s",
                      bits_name(32 * FIRST_RESULT + part.first, part.width).text);
        for (uint32_t row = first; row < end; row++)
            add_cell(chart, drawing, row, i);
    }
}

static bool repeats_first_group(const struct map *map, uint32_t first, uint32_t end) {
    for (uint32_t row = first; row < end; row++) {
        for (unsigned i = 0; i < map->part_count; i++) {
            const struct map_source a = map_source(map, row, map->parts[i]);
            const struct map_source b = map_source(map, row - first, map->parts[i]);
            if (a.kind != b.kind || a.lane != b.lane || a.at != b.at)
                return false;
        }
    }
    return true;
}

static void add_groups(struct chart *chart, const struct drawing *drawing, unsigned columns) {
    const struct trace *const trace = &drawing->map.trace;
    unsigned repeats = 0;
    for (uint32_t first = 0; first < trace->rows; first += trace->group_rows) {
        const uint32_t end = MIN(first + trace->group_rows, trace->rows);
        if (first && repeats_first_group(&drawing->map, first, end)) {
            repeats++;
            continue;
        }
        if (trace->rows > trace->group_rows)
            chart_add_row(chart, true, "workgroup %u", first / trace->group_rows);
        for (uint32_t row = first; row < end; row += columns)
            add_band(chart, drawing, row, MIN(row + columns, end));
    }
    if (trace->rows > trace->group_rows)
        buffer_printf(&chart->legend, "Lanes count from 0 in each workgroup of %u rows.\n",
                      trace->group_rows);
    if (repeats)
        buffer_printf(&chart->legend, "Not shown: %u workgroup%s with the map of workgroup 0.\n",
                      repeats, repeats > 1 ? "s" : "");
}

/* Says what the bare numbers are, for each stretch of parts that agree in that. */
static void explain_numbers(struct buffer *legend, const struct drawing *drawing) {
    const struct map *const map = &drawing->map;
    for (unsigned i = 0, end; i < map->part_count; i = end) {
        const struct map_source common = drawing->common[i];
        uint32_t width = map->parts[i].width;
        for (end = i + 1;
             end < map->part_count && drawing->common[end].kind == common.kind &&
             (common.kind == FROM_LDS || drawing->common[end].at == common.at + width);)
            width += map->parts[end++].width;
        if (!source_is_copy(common))
            continue;
        buffer_printf(legend, "A number in %s is ",
                      bits_name(32 * FIRST_RESULT + map->parts[i].first, width).text);
        if (common.kind == FROM_REGISTER)
            buffer_printf(legend, "the lane whose %s it holds.\n",
                          bits_name(common.at, width).text);
        else
            buffer_puts(legend, "the place in LDS that it was read from.\n");
    }
}

static void write_legend(struct buffer *legend, const struct drawing *drawing) {
    static const char *const symbols[] = {
        [FROM_REGISTER] = "v4@7: v4 of lane 7; .l and .h are halves, .bN bytes and .nN nibbles\n",
        [FROM_LDS] = "LDS@8: place 8 in LDS, and so on\n",
        [FROM_SIGN] = "s: copies of the sign of the lower bits\n",
        [FROM_CONSTANT] = "=X: no copy, but the value X, in hex\n",
        [FROM_SEVERAL] = "*: no copy, but computed from the data\n",
        [FROM_UNDEFINED] = "?: undefined\n"};
    const struct map *const map = &drawing->map;
    explain_numbers(legend, drawing);
    for (unsigned kind = 0; kind < COUNT_OF(symbols); kind++)
        if ((kind <= FROM_LDS ? drawing->named_kinds : drawing->kinds) >> kind & 1)
            buffer_puts(legend, symbols[kind]);
    if (drawing->kinds & 1U << FROM_LDS) {
        if (map->lds_unit == 8 || map->lds_unit == 1)
            buffer_printf(legend, "Places in LDS are byte addresses%s.\n",
                          map->lds_unit == 1 ? ", with the first bit after the point" : "");
        else
            buffer_printf(legend, "Places in LDS count %ss: the byte address is %s.\n",
                          element_name(map->lds_unit),
                          map->lds_unit == 16  ? "twice that"
                          : map->lds_unit == 4 ? "half of that"
                                               : "3/4 of that");
        if (cop_record_probe(drawing->record)->fill == FILL_NONE)
            buffer_puts(legend, "Nothing was stored there, so the values are undefined; "
                                "--lds-fill sets them.\n");
    }
    if (!(drawing->kinds & 1U << FROM_CONSTANT))
        return;
    for (unsigned number = 0; number < TAGGED_REGISTERS; number++)
        if (map->trace.untagged >> number & 1)
            buffer_printf(legend, "v%u kept its real values, so it was not traced.\n", number);
    if (map->trace.lds_untagged)
        buffer_puts(legend, "What is read from LDS steers the body, so LDS was not traced.\n");
}

static void build(struct chart *chart, const void *subject, unsigned columns) {
    const struct drawing *const drawing = subject;
    describe_run(drawing->record, &chart->title);
    buffer_printf(&chart->title, "\n%s", buffer_text(&drawing->rules));
    chart->title.failed |= drawing->rules.failed;
    write_legend(&chart->legend, drawing);
    add_groups(chart, drawing, columns);
}

/* A picture stands alone, so it has a heading: the body's load or shuffle, if it has just one. */
static void build_picture(struct chart *chart, const void *subject, unsigned columns) {
    const struct drawing *const drawing = subject;
    struct text rest = probe_body(cop_record_probe(drawing->record));
    struct text heading = text_of("");
    unsigned count = 0;
    for (struct text line; text_next_line(&rest, &line);) {
        line = text_trim(line);
        if (text_starts_with(line, "ds_") && !text_starts_with(line, "ds_write") &&
            !text_starts_with(line, "ds_store") && ++count == 1)
            heading = line;
    }
    heading = count == 1 ? heading : text_of("Where each lane's result came from");
    buffer_printf(&chart->title, "%.*s\n", (int)MIN(heading.length, 80), heading.start);
    build(chart, subject, columns);
    if (!(drawing->kinds & 1U << FROM_LDS))
        return;
    buffer_printf(&chart->legend, "%s colour marks the source's %u-byte stretch of LDS.\n",
                  drawing->kinds == 1U << FROM_LDS ? "The" : "In a cell from LDS, the",
                  drawing->lds_stretch / 8);
    if (drawing->kinds & 1U << FROM_REGISTER)
        buffer_printf(&chart->legend,
                      "In a cell from a register, it marks the source's lane, modulo %d.\n", HUES);
}

static enum exit_status show(const struct presentation *presentation, struct drawing *drawing) {
    const char *const svg = argument(presentation->arguments, "svg");
    const struct source body =
        body_source(presentation->arguments, cop_record_probe(presentation->record));
    const cop_message *note;
    survey_parts(drawing);
    map_write_rules(&drawing->map, &drawing->rules);
    enum exit_status status =
        svg ? chart_save(build_picture, drawing, LANES_ACROSS_PICTURE, svg) : EXIT_DONE;
    if (!status && !(svg && is_standard_stream(svg)))
        status = chart_print(build, drawing, LANES_ACROSS);
    for (size_t i = 0;
         drawing->kinds & 1U << FROM_UNDEFINED && (note = cop_record_note(presentation->record, i));
         i++)
        report(note->line ? &body : NULL, "note: undefined", note);
    return status;
}

/* A kernel that cop did not make has no body to patch, so its file is run again. */
static bool read_foreign(const struct arguments *arguments, struct buffer *object,
                         cop_message *error) {
    if (is_standard_stream(arguments->operands[0]))
        return refuse(error, "a map runs the kernel again, but standard input can be read only "
                             "once\nname a file");
    return file_read(arguments->operands[0], LIMIT_OBJECT, object, error);
}

enum exit_status format_map(const struct presentation *presentation) {
    const struct arguments *const arguments = presentation->arguments;
    const bool foreign = arguments->command == &run_command &&
                         !*cop_probe_body(cop_record_probe(presentation->record));
    struct buffer object = {0};
    const struct trace_subject subject = {presentation->runner, presentation->record,
                                          foreign ? &object : NULL, argument(arguments, "kernel")};
    struct drawing drawing = {.record = presentation->record};
    cop_message error;
    const bool ok = (!foreign || read_foreign(arguments, &object, &error)) &&
                    map_build(&drawing.map, &subject, &error);
    const enum exit_status status = ok ? show(presentation, &drawing) : report_error(NULL, &error);
    map_free(&drawing.map);
    buffer_free(&drawing.rules);
    buffer_free(&object);
    return status;
}
