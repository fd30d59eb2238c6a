/* The table for people: inputs beside outputs, in blocks that fit the terminal. */
#include "cli/output/present.h"
#include "record/record.h"

enum { LARGEST_DECIMAL = 99999, FLOAT_WIDTH = 13 };

struct column {
    cop_values values;
    size_t first; /* the value of row r is at first + r * stride */
    size_t stride;
    unsigned number; /* of its register */
    int width;
    bool in_hex;
    bool as_float; /* too */
};

struct table {
    struct column columns[ROW_VALUES + RESULTS];
    size_t inputs;
    size_t count;
    size_t rows;
    int lane_width;
    bool coloured;
};

static int decimal_width(size_t value) {
    return snprintf(NULL, 0, "%zu", value);
}

static uint8_t undefined_at(const struct column *column, size_t row) {
    return column->values.undefined ? column->values.undefined[column->first + row * column->stride]
                                    : 0;
}

static uint32_t word_at(const struct column *column, size_t row) {
    return column->values.words[column->first + row * column->stride];
}

/* Small numbers read best in decimal, and all else as eight hex digits. */
static void add_column(struct table *table, struct column column) {
    uint32_t largest = 0;
    for (size_t row = 0; row < table->rows; row++) {
        largest = MAX(largest, word_at(&column, row));
        column.in_hex |= undefined_at(&column, row) != 0;
    }
    column.in_hex |= largest > LARGEST_DECIMAL;
    column.as_float &= largest > LARGEST_DECIMAL;
    column.width = column.in_hex ? 8 : MAX(4, decimal_width(largest));
    table->columns[table->count++] = column;
}

static int full_width(const struct column *column) {
    return 1 + column->width + (column->as_float ? 1 + FLOAT_WIDTH : 0);
}

static void print_cell(const struct table *table, const struct column *column, size_t row) {
    const uint32_t word = word_at(column, row);
    const uint8_t undefined = undefined_at(column, row);
    const bool marked = undefined && table->coloured;
    char text[32] = "";
    float number;
    if (column->in_hex)
        put_value(text, (cop_values){&word, &undefined, 1}, 0);
    else
        snprintf(text, sizeof text, "%u", word);
    printf(" %s%*s%s", marked ? "\033[33m" : "", column->width, text, marked ? "\033[0m" : "");
    memcpy(&number, &word, sizeof number);
    snprintf(text, sizeof text, "%.7g", (double)number);
    if (column->as_float)
        printf(" %*s", FLOAT_WIDTH, undefined ? "?" : text);
}

static void print_block(const struct table *table, size_t from, size_t to) {
    printf("\n%s%*s", table->coloured ? "\033[1m" : "", table->lane_width, "lane");
    for (size_t i = from; i < to; i++) {
        const struct column *const column = &table->columns[i];
        printf("%s %*sv%u", i == table->inputs ? " |" : "",
               column->width - 1 - decimal_width(column->number), "", column->number);
        if (column->as_float)
            printf(" %*s", FLOAT_WIDTH, "as f32");
    }
    puts(table->coloured ? "\033[0m" : "");
    for (size_t row = 0; row < table->rows; row++) {
        printf("%*zu", table->lane_width, row);
        for (size_t i = from; i < to; i++) {
            fputs(i == table->inputs ? " |" : "", stdout);
            print_cell(table, &table->columns[i], row);
        }
        putchar('\n');
    }
}

static void print_blocks(const struct table *table) {
    const int room = (int)terminal_width() - table->lane_width - 2;
    for (size_t from = 0, to; from < table->count; from = to) {
        int width = full_width(&table->columns[from]);
        for (to = from + 1; to < table->count && width + full_width(&table->columns[to]) <= room;
             to++)
            width += full_width(&table->columns[to]);
        print_block(table, from, to);
    }
}

static void print_modes(const cop_probe *probe, bool has_floats) {
    const char *lead = "modes:";
    for (enum setting mode = FIRST_MODE; mode < SETTING_COUNT; mode++) {
        const struct setting_info *const info = &setting_infos[mode];
        const int32_t value = probe->settings.value[mode];
        const bool matters = has_floats && (mode == SETTING_DENORM32 || mode == SETTING_DENORM16);
        if (value != UNSET && (matters || value != info->fallback)) {
            printf("%s %s %d (%s)", lead, info->option, value, info->names[value]);
            lead = ",";
        }
    }
    fputs(lead[0] == ',' ? "\n" : "", stdout);
}

static bool same_words(cop_values values, size_t a, size_t b, size_t count) {
    return memcmp(values.words + a, values.words + b, count * sizeof(uint32_t)) == 0 &&
           memcmp(values.undefined + a, values.undefined + b, count) == 0;
}

/* As hexdump does, a star stands for lines like the one above. */
static void print_lds(cop_values lds, size_t first, size_t count) {
    const size_t across = terminal_width() >= 80 ? 8 : 4;
    bool starred = false;
    for (size_t at = 0; at < count; at += across) {
        const bool repeats =
            at && at + across < count && same_words(lds, first + at, first + at - across, across);
        fputs(repeats && !starred ? "     *\n" : "", stdout);
        starred = repeats;
        if (repeats)
            continue;
        printf("%6zu:", 4 * at);
        for (size_t i = at; i < MIN(at + across, count); i++) {
            char text[9] = "";
            put_value(text, lds, first + i);
            printf(" %s", text);
        }
        putchar('\n');
    }
}

static void print_dumps(cop_record *record) {
    const cop_values lds = cop_record_lds(record);
    const size_t words = divide_up((uint32_t)cop_probe_get(cop_record_probe(record), "lds"), 4);
    for (size_t first = 0; first < lds.count; first += words) {
        printf("\nLDS of workgroup %zu after the body, in words by byte address:\n", first / words);
        print_lds(lds, first, words);
    }
}

/* Leaves out the inputs after the last that is ever other than zero. */
static size_t inputs_to_show(const cop_probe *probe) {
    size_t count = 1;
    for (size_t i = 0; i < ROW_VALUES * cop_probe_row_count(probe); i++)
        count = probe_rows(probe)[i] ? MAX(count, i % ROW_VALUES + 1) : count;
    return count;
}

enum exit_status format_table(const struct presentation *presentation) {
    cop_record *const record = presentation->record;
    const cop_probe *const probe = cop_record_probe(record);
    const bool has_f32 = strcasestr(cop_probe_body(probe), "_f32");
    const bool has_floats = has_f32 || strcasestr(cop_probe_body(probe), "f16") ||
                            strcasestr(cop_probe_body(probe), "_f64");
    struct table table = {.rows = cop_probe_row_count(probe),
                          .inputs = inputs_to_show(probe),
                          .coloured = wants_colour(stdout)};
    struct buffer title = {0};
    size_t columns;
    const cop_values out = cop_record_out(record, &columns);
    table.lane_width = MAX(4, decimal_width(table.rows - 1));
    for (unsigned i = 0; i < table.inputs; i++)
        add_column(&table, (struct column){{probe_rows(probe), NULL, 0},
                                           i,
                                           ROW_VALUES,
                                           FIRST_INPUT + i,
                                           .as_float = has_f32 && probe->rows.size});
    for (unsigned i = 0; i < columns; i++)
        add_column(&table, (struct column){out, i, columns, FIRST_RESULT + i, .as_float = has_f32});
    describe_run(record, &title);
    puts(buffer_text(&title));
    print_modes(probe, has_floats);
    print_blocks(&table);
    print_dumps(record);
    bool any_hex = false;
    for (size_t i = 0; i < table.count; i++)
        any_hex |= table.columns[i].in_hex;
    if (any_hex)
        printf("\nValues of eight digits are hex.%s\n",
               cop_record_note(record, 0) ? " ?? is an undefined byte." : "");
    const bool failed = title.failed;
    buffer_free(&title);
    return failed ? report_out_of_memory() : EXIT_DONE;
}
