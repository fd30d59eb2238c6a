/* The table for people: inputs beside outputs, in blocks that fit the terminal. */
#include "cli/output/present.h"
#include "probe/column_types.h"
#include "record/record.h"

enum { LARGEST_DECIMAL = 99999, CELL_SIZE = 2 * sizeof(struct float_text) + 8 };

/* The value of row r in a column is at first + r * stride. */
struct column {
    cop_values values;
    cop_values about; /* of the same shape, or empty */
    size_t first;
    size_t stride;
    struct column_name name;
    struct column_type type;
    bool in_hex;
    int width;
    int float_width; /* 0 unless the bits have floats beside them */
};

struct table {
    struct column columns[2 * MOST_COLUMNS];
    size_t inputs;
    size_t count;
    size_t rows;
    int lane_width;
    bool coloured;
};

struct cell {
    uint32_t word;
    uint8_t undefined;
    bool is_approximate;
};

static int decimal_width(size_t value) {
    return snprintf(NULL, 0, "%zu", value);
}

static struct cell cell_at(const struct column *column, size_t index) {
    const cop_values *const values = &column->values;
    if (column->about.count && column->about.undefined[index] != ALL_BYTES_UNDEFINED)
        return (struct cell){column->about.words[index], column->about.undefined[index], true};
    return (struct cell){values->words[index], values->undefined ? values->undefined[index] : 0};
}

static size_t index_of(const struct column *column, size_t row) {
    return column->first + row * column->stride;
}

/* A pair of halves shows the high one first, as its bits do. Returns the length. */
static int write_floats(const struct column *column, size_t row, char text[CELL_SIZE]) {
    const struct column_type type = column->type;
    const struct cell cell = cell_at(column, index_of(column, row));
    const bool is_high_word = type.bits == 64 && type.parts == HIGH_PART;
    const struct cell before = is_high_word ? cell_at(column, index_of(column, row) - 1) : cell;
    const uint32_t words[] = {before.word, cell.word};
    uint64_t floats[2];
    int length = 0;
    text[0] = '\0';
    for (unsigned i = column_floats(type, &words[1], floats); i-- > 0;) {
        const unsigned half = i || type.parts == HIGH_PART ? 0xc : 0x3;
        const unsigned bytes = type.bits == 16 ? half : ALL_BYTES_UNDEFINED;
        const bool is_known = !((cell.undefined | before.undefined) & bytes);
        length += snprintf(text + length, CELL_SIZE - (size_t)length, "%s%s%s", length ? ", " : "",
                           is_known && cell.is_approximate ? "~" : "",
                           is_known ? float_text(type.format, floats[i]).text : "?");
    }
    return length;
}

/* Small numbers read best in decimal, and all else as eight hex digits. */
static void add_column(struct table *table, struct column column) {
    uint32_t largest = 0;
    bool has_approximations = false;
    for (size_t row = 0; row < table->rows; row++) {
        const struct cell cell = cell_at(&column, index_of(&column, row));
        char floats[CELL_SIZE];
        const int float_width = write_floats(&column, row, floats);
        largest = MAX(largest, cell.word);
        has_approximations |= cell.is_approximate;
        column.in_hex |= cell.undefined != 0;
        column.float_width = MAX(column.float_width, float_width);
    }
    column.in_hex |= largest > LARGEST_DECIMAL || column.type.is_float;
    column.width = (column.in_hex ? 8 : MAX(4, decimal_width(largest))) + has_approximations;
    column.width = MAX(column.width, (int)strlen(column.name.text));
    if (column.float_width)
        column.float_width = MAX(column.float_width, (int)strlen("as bf16"));
    table->columns[table->count++] = column;
}

static int full_width(const struct column *column) {
    return 1 + column->width + (column->float_width ? 2 + column->float_width : 0);
}

static void print_cell(const struct table *table, const struct column *column, size_t row) {
    const struct cell cell = cell_at(column, index_of(column, row));
    const bool marked = cell.undefined && table->coloured;
    char text[CELL_SIZE] = "~";
    char *const digits = text + cell.is_approximate;
    if (column->in_hex)
        put_value(digits, (cop_values){&cell.word, &cell.undefined, 1}, 0);
    else
        *put_decimal(digits, cell.word) = '\0';
    printf(" %s%*s%s", marked ? "\033[33m" : "", column->width, text, marked ? "\033[0m" : "");
    if (write_floats(column, row, text))
        printf("  %*s", column->float_width, text);
}

static void print_block(const struct table *table, size_t from, size_t to) {
    printf("\n%s%*s", table->coloured ? "\033[1m" : "", table->lane_width, "lane");
    for (size_t i = from; i < to; i++) {
        const struct column *const column = &table->columns[i];
        const char *const type = float_type_name(column->type.format);
        printf("%s %*s", i == table->inputs ? " |" : "", column->width, column->name.text);
        if (column->float_width)
            printf("  %*s %s", column->float_width - 1 - (int)strlen(type), "as", type);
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

/* Leaves out the inputs after the last that is a float, or is ever other than zero. */
static void add_inputs(struct table *table, const cop_probe *probe,
                       const struct column_type *types) {
    const struct columns inputs = probe_inputs(probe);
    const uint32_t *const rows = probe_rows(probe);
    table->inputs = 1;
    for (size_t i = 0; i < inputs.count * table->rows; i++)
        if (rows[i] || types[i % inputs.count].is_float)
            table->inputs = MAX(table->inputs, i % inputs.count + 1);
    for (unsigned i = 0; i < table->inputs; i++)
        add_column(table, (struct column){.values = {rows},
                                          .first = i,
                                          .stride = inputs.count,
                                          .name = column_name(inputs.items[i]),
                                          .type = types[i]});
}

static void add_outputs(struct table *table, const cop_record *record,
                        const struct column_type *types) {
    const struct columns outputs = probe_outputs(&record->probe);
    size_t columns;
    const cop_values out = cop_record_out(record, &columns);
    for (unsigned i = 0; i < columns; i++)
        add_column(table, (struct column){out, cop_record_about(record), i, columns,
                                          column_name(outputs.items[i]), types[i]});
}

static void print_legend(const struct table *table, const cop_record *record) {
    bool any_hex = false;
    for (size_t i = 0; i < table->count; i++)
        any_hex |= table->columns[i].in_hex;
    if (any_hex)
        printf("\nValues of eight digits are hex.%s\n",
               cop_record_note(record, 0) ? " ?? is an undefined byte." : "");
    if (cop_record_about(record).count)
        printf("%s~ marks a correctly rounded value, which hardware only approximates.\n",
               any_hex ? "" : "\n");
}

static void print_evidence(const char *evidence) {
    static const char *const meanings[][2] = {
        {"measured", "on this generation"},
        {"related", "from another generation"},
        {"manual", "in part never measured"},
    };
    for (size_t i = 0; evidence && i < COUNT_OF(meanings); i++)
        if (strcmp(evidence, meanings[i][0]) == 0)
            printf("evidence: %s (%s)\n", evidence, meanings[i][1]);
}

enum exit_status format_table(const struct presentation *presentation) {
    cop_record *const record = presentation->record;
    const cop_probe *const probe = cop_record_probe(record);
    const struct column_types types = probe_column_types(probe);
    struct table table = {.rows = cop_probe_row_count(probe), .coloured = wants_colour(stdout)};
    struct buffer title = {0};
    bool has_floats = false;
    if (types.lacked_memory)
        return report_out_of_memory();
    table.lane_width = MAX(4, decimal_width(table.rows - 1));
    add_inputs(&table, probe, types.inputs);
    add_outputs(&table, record, types.outputs);
    for (size_t i = 0; i < table.count; i++)
        has_floats |= table.columns[i].type.is_float;
    describe_run(record, &title);
    puts(buffer_text(&title));
    print_modes(probe, has_floats);
    print_evidence(cop_record_text(record, "evidence"));
    print_blocks(&table);
    print_dumps(record);
    print_legend(&table, record);
    const bool failed = title.failed;
    buffer_free(&title);
    return failed ? report_out_of_memory() : EXIT_DONE;
}
