/* Rows files, as people type them and as spreadsheets save them. */
#include "base/comment.h"
#include "base/input_limits.h"
#include "base/lines.h"
#include "probe/probe.h"
#include "probe/row_value.h"

enum { MOST_FIELDS = MOST_COLUMNS + 12 };

/* What parts two fields. Blanks beside a comma or a semicolon are only padding. */
enum separator { BY_BLANKS = 1, BY_BARE_COMMA = 2, BY_PADDED_COMMA = 4, BY_SEMICOLON = 8 };

struct fields {
    struct text line;
    struct text items[MOST_FIELDS];
    size_t count; /* without the empty ones at the end */
    unsigned separators;
};

/* Values that may be hex without its 0x. */
struct suspects {
    size_t count;
    uint32_t line; /* of the first */
    uint32_t column;
    struct text field;
};

struct reader {
    struct columns inputs;
    struct buffer rows;
    uint32_t line;
    uint32_t headings;
    size_t values;
    struct suspects odd;   /* 00000010 or 3e000000, which nobody writes for a number */
    struct suspects round; /* 40000000, which may well be one */
};

#define refuse_field(fields, field, error, ...)                                                    \
    (message_format(error, COP_REFUSED, __VA_ARGS__),                                              \
     (error)->column = (uint32_t)((field).start - (fields)->line.start) + 1, failed())

static const char *skip_blanks(const char *at, const char *end) {
    while (at < end && is_blank(*at))
        at++;
    return at;
}

static const char *take_field(const char *at, const char *end, struct text *field) {
    const bool quoted = *at == '"' || *at == '\'';
    const char *const close = quoted ? memchr(at + 1, *at, (size_t)(end - at - 1)) : NULL;
    const char *const start = at;
    if (close) {
        *field = text_trim(text_between(at + 1, close));
        return close + 1;
    }
    while (at < end && !is_blank(*at) && *at != ',' && *at != ';')
        at++;
    *field = text_between(start, at);
    return at;
}

/* As in a body, "; " before a word starts a comment. */
static const char *content_end(struct text line) {
    const char *const end = text_end(text_before_comment(line));
    for (const char *at = line.start; at + 2 < end; at++) {
        const struct text after = text_between(at + 2, end);
        if (at[0] == ';' && is_blank(at[1]) && is_letter(at[2]) &&
            (at == line.start || is_blank(at[-1])) && !text_starts_with(after, "inf") &&
            !text_starts_with(after, "nan"))
            return at;
    }
    return end;
}

static void split(struct text line, struct fields *fields) {
    const char *const end = content_end(line);
    unsigned separators = 0;
    size_t count = 0;
    fields->line = line;
    fields->count = 0;
    fields->separators = 0;
    for (const char *at = skip_blanks(line.start, end); at < end && count < MOST_FIELDS;) {
        at = skip_blanks(take_field(at, end, &fields->items[count]), end);
        if (fields->items[count++].length) {
            fields->count = count;
            fields->separators = separators;
        }
        if (at == end || (*at != ',' && *at != ';')) {
            separators |= BY_BLANKS;
            continue;
        }
        const char *const next = skip_blanks(at + 1, end);
        separators |= *at == ';' ? BY_SEMICOLON : next > at + 1 ? BY_PADDED_COMMA : BY_BARE_COMMA;
        at = next;
    }
}

/* Neither a number, nor a slip for one, nor a mark for a missing one. */
static bool is_word(struct text field) {
    bool has_letter = false;
    bool has_digit = false;
    struct row_value unused;
    for (size_t i = 0; i < field.length; i++) {
        has_letter |= is_letter(field.start[i]) && !has_digit;
        has_digit |= is_digit(field.start[i]);
    }
    return field.length && (has_letter || !has_digit) && field.start[0] != '#' &&
           row_value_read(field, &unused) == NOT_A_NUMBER && !is_bare_hex(field) &&
           !text_is(field, "na") && !text_is(field, "n/a") && !text_is(field, "null");
}

/* A title or header has words. A line that could be a row with one typing slip is not one. */
static bool is_heading(const struct fields *fields) {
    size_t words = 0;
    if (fields->items[0].length && !is_word(fields->items[0]))
        return false;
    for (size_t i = 0; i < fields->count; i++)
        words += is_word(fields->items[i]);
    return words >= 2 || words == fields->count;
}

static int find_input(const struct columns *inputs, struct text name) {
    for (unsigned i = 0; i < inputs->count; i++)
        if (text_is(name, column_name(inputs->items[i]).text))
            return (int)i;
    return -1;
}

/* Values go to the inputs by position, so a header must not say otherwise. */
static bool check_heading(const struct fields *fields, const struct columns *inputs,
                          cop_message *error) {
    const struct text first = fields->items[0];
    const struct column_name first_input = column_name(inputs->items[0]);
    if (fields->count > 1 && (!first.length || text_is(first, "lane") || text_is(first, "index")))
        return refuse_field(fields, first, error,
                            "the first column seems to number the rows, but would go to %s\nremove "
                            "that column, or rename it %s",
                            first_input.text, first_input.text);
    /* v0 or v1 first only numbers the columns. A long line of words is a title. */
    if (text_is(first, "v0") || text_is(first, "v1") ||
        (fields->separators == BY_BLANKS && fields->count > inputs->count + 1))
        return true;
    for (unsigned i = 0; i < fields->count; i++) {
        const int named = find_input(inputs, fields->items[i]);
        if (named < 0 || named == (int)i)
            continue;
        return refuse_field(fields, fields->items[i], error,
                            "the header calls this column " QUOTE
                            ", but it would go to %s\nput the "
                            "columns in the order %s, %s and so on",
                            QUOTED(fields->items[i]),
                            i < inputs->count ? column_name(inputs->items[i]).text : "no input",
                            first_input.text, column_name(inputs->items[inputs->count > 1]).text);
    }
    return true;
}

static bool read_field(const struct fields *fields, struct text field, struct row_value *value,
                       cop_message *error) {
    const enum reading reading = row_value_read(field, value);
    if (!field.length)
        return refuse_field(fields, field, error,
                            "this field is empty\nwrite 0, or remove the extra separator");
    if (reading == INTEGER_TOO_LARGE)
        return refuse_field(fields, field, error,
                            QUOTE " does not fit 32 bits\nwrite a 64-bit value as two, the low "
                                  "half first",
                            QUOTED(field));
    if (reading == FLOAT_TOO_LARGE)
        return refuse_field(fields, field, error,
                            QUOTE " does not fit its type of float\nwrite inf, or name a wider "
                                  "type, as in 1e39f64; hex needs 0x before it",
                            QUOTED(field));
    if (reading == NOT_A_NUMBER && is_bare_hex(field))
        return refuse_field(fields, field, error,
                            "'" QUOTE "' is not a number\nif it is hex, write 0x" QUOTE,
                            QUOTED(field), QUOTED(field));
    return reading == READ ||
           refuse_field(fields, field, error,
                        "'" QUOTE "' is not a number\nwrite values like 10, -1, 0x1f, 0b101, 0o17, "
                        "1.5, 1.5f16 or inf; a comment or a title starts with #",
                        QUOTED(field));
}

/* 1,000 may be one value or two. */
static bool looks_like_thousands(const struct fields *fields) {
    bool has_zeros = false;
    for (size_t i = 1; i < fields->count; i++) {
        if (fields->items[i].length != 3)
            return false;
        has_zeros |= text_is(fields->items[i], "000");
    }
    return has_zeros && fields->separators == BY_BARE_COMMA && fields->items[0].length <= 3;
}

/* Two tabs may line values up, or stand for a spreadsheet's empty cell. */
static bool may_skip_a_cell(const struct fields *fields, unsigned width) {
    const struct text values =
        text_between(fields->items[0].start, fields->items[fields->count - 1].start);
    return fields->count < width && memmem(values.start, values.length, "\t\t", 2);
}

static bool check_separators(const struct fields *fields, unsigned width, cop_message *error) {
    if (looks_like_thousands(fields))
        return refuse(error, "the comma may part values, or mark thousands\nwrite 1000 for one "
                             "value, or 1, 0 for two");
    if (may_skip_a_cell(fields, width))
        return refuse(
            error, "two tabs in a row may stand for an empty cell\nwrite 0 there, or use one tab");
    if ((fields->separators & BY_BARE_COMMA) && (fields->separators & (BY_BLANKS | BY_SEMICOLON)))
        return refuse(error, "this line has commas and another separator, so a comma may be a "
                             "decimal or thousands mark\nuse one separator, and write numbers "
                             "like 1.5 and 1000");
    return true;
}

/* The hex format prints eight digits and no 0x, and some of those read as other numbers. */
static void note_if_like_hex(struct reader *reader, const struct fields *fields,
                             struct text field) {
    reader->values++;
    if (field.length != 8 || !is_bare_hex(field))
        return;
    const bool is_odd = field.start[0] == '0' || memchr(field.start, 'e', field.length) ||
                        memchr(field.start, 'E', field.length);
    struct suspects *const suspects = is_odd ? &reader->odd : &reader->round;
    if ((is_odd || memcmp(field.start + 4, "0000", 4) == 0) && !text_is(field, "00000000") &&
        !suspects->count++)
        *suspects = (struct suspects){1, reader->line,
                                      (uint32_t)(field.start - fields->line.start) + 1, field};
}

static bool refuse_long_row(const struct fields *fields, struct text field,
                            const struct columns *inputs, cop_message *error) {
    const struct column_name first = column_name(inputs->items[0]);
    const struct column_name last = column_name(inputs->items[inputs->count - 1]);
    char count[16] = "four";
    if (inputs->count != ROW_VALUES)
        *put_decimal(count, inputs->count) = '\0';
    return refuse_field(fields, field, error,
                        "a row has at most %s value%s, for %s to %s, and an f64 counts as two\nput "
                        "each lane on a line of its own, or name more registers with --inputs",
                        count, inputs->count == 1 ? "" : "s", first.text, last.text);
}

static bool read_row(struct reader *reader, const struct fields *fields, cop_message *error) {
    const unsigned width = reader->inputs.count;
    const size_t size = sizeof(uint32_t) * width;
    if (!check_separators(fields, width, error))
        return false;
    if (reader->rows.size / size == LIMIT_ROWS)
        return refuse_row_count(error);
    uint32_t *const row = buffer_extend(&reader->rows, size);
    if (!row)
        return out_of_memory(error);
    memset(row, 0, size);
    for (size_t i = 0, column = 0; i < fields->count; i++) {
        struct row_value value = {0};
        if (!read_field(fields, fields->items[i], &value, error))
            return false;
        if (column + value.registers > width)
            return refuse_long_row(fields, fields->items[i], &reader->inputs, error);
        memcpy(row + column, &value.bits, sizeof *row * value.registers);
        column += value.registers;
        note_if_like_hex(reader, fields, fields->items[i]);
    }
    return true;
}

static bool read_line(struct reader *reader, struct text line, cop_message *error) {
    struct fields fields;
    if (line.length > LIMIT_LINE)
        return refuse(error,
                      "the line is longer than the limit of %zu MiB\nput each lane on a line of "
                      "its own",
                      LIMIT_LINE / MIB);
    split(text_without_bom(line), &fields);
    if (!fields.count)
        return true;
    if (reader->rows.size || !is_heading(&fields))
        return read_row(reader, &fields, error);
    reader->headings++;
    return check_heading(&fields, &reader->inputs, error);
}

static bool read_rows(struct reader *reader, struct text text, cop_message *error) {
    struct text line;
    if (!check_not_utf16(text, error))
        return false;
    for (reader->line = 1; text_next_line(&text, &line); reader->line++) {
        if (!read_line(reader, line, error)) {
            error->line = reader->line;
            return false;
        }
    }
    return reader->rows.size ||
           refuse(error, "there are no rows: no line holds numbers\nwrite a line for each lane, "
                         "with a value for each input, such as: 1 2 19 20");
}

/* Round numbers are suspect only where the file has nothing else. */
static void warn_of_hex(const struct reader *reader, struct messages *warnings) {
    const bool all_round = reader->values > 1 && reader->round.count == reader->values;
    const struct suspects *const first = all_round ? &reader->round : &reader->odd;
    struct row_value value = {0};
    if (!first->count)
        return;
    row_value_read(first->field, &value);
    messages_add(warnings, first->line, first->column,
                 QUOTE
                 " looks like hex without 0x, but is read as 0x%08x\nif it is hex, write 0x" QUOTE
                 "%s",
                 QUOTED(first->field), (uint32_t)value.bits, QUOTED(first->field),
                 first->count > 1 ? ", and the others likewise" : "");
}

cop_status cop_probe_parse_rows(cop_probe *probe, const char *text, size_t length,
                                cop_message *error) {
    struct reader reader = {.inputs = probe_inputs(probe)};
    bool ok = read_rows(&reader, (struct text){text, length}, error);
    buffer_clear(&probe->row_warnings.items);
    if (ok)
        warn_of_hex(&reader, &probe->row_warnings);
    ok = ok && messages_conclude(&probe->row_warnings, probe->options[OPTION_STRICT], error);
    probe->row_headings = reader.headings;
    buffer_free(ok ? &probe->rows : &reader.rows);
    if (ok)
        probe->rows = reader.rows;
    return status_of(ok, error);
}

const cop_message *cop_probe_warning(const cop_probe *probe, size_t index) {
    return messages_at(&probe->row_warnings, index);
}
