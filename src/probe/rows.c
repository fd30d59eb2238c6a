/* Rows files, as people type them and as spreadsheets save them. */
#include "base/comment.h"
#include "base/input_limits.h"
#include "base/lines.h"
#include "base/number.h"
#include "probe/probe.h"

enum { MOST_FIELDS = 16 };

/* What parts two fields. Blanks beside a comma or a semicolon are only padding. */
enum separator { BY_BLANKS = 1, BY_BARE_COMMA = 2, BY_PADDED_COMMA = 4, BY_SEMICOLON = 8 };

struct fields {
    struct text line;
    struct text items[MOST_FIELDS];
    size_t count; /* without the empty ones at the end */
    unsigned separators;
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

enum reading { READ, NOT_A_NUMBER, TOO_LARGE };

static enum reading read_float(struct text field, uint32_t *value) {
    char copy[128] = "";
    const char *end = copy;
    if (field.length >= sizeof copy)
        return NOT_A_NUMBER;
    memcpy(copy, field.start, field.length);
    const float number = parse_float(copy, &end);
    *value = load32(&number);
    if (!field.length || end != copy + field.length)
        return NOT_A_NUMBER;
    return *value << 1 == 0xff000000 && !strpbrk(copy, "iI") ? TOO_LARGE : READ;
}

static enum reading read_value(struct text field, uint32_t *value) {
    const bool negative = text_starts_with(field, "-");
    const size_t sign = negative || text_starts_with(field, "+");
    uint64_t number;
    if (!text_to_unsigned((struct text){field.start + sign, field.length - sign}, &number))
        return read_float(field, value);
    *value = (uint32_t)(negative ? 0 - number : number);
    return number > (negative ? UINT64_C(1) << 31 : UINT32_MAX) ? TOO_LARGE : READ;
}

static bool is_bare_hex(struct text field) {
    for (size_t i = 0; i < field.length; i++)
        if (digit_value(field.start[i]) > 15)
            return false;
    return field.length >= 2;
}

/* Neither a number, nor a slip for one, nor a mark for a missing one. */
static bool is_word(struct text field) {
    bool has_letter = false;
    bool has_digit = false;
    uint32_t unused;
    for (size_t i = 0; i < field.length; i++) {
        has_letter |= is_letter(field.start[i]) && !has_digit;
        has_digit |= is_digit(field.start[i]);
    }
    return field.length && (has_letter || !has_digit) && field.start[0] != '#' &&
           read_value(field, &unused) == NOT_A_NUMBER && !is_bare_hex(field) &&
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

/* Values go to v4 to v7 by position, so a header must not say otherwise. */
static bool check_heading(const struct fields *fields, cop_message *error) {
    const struct text first = fields->items[0];
    if (fields->count > 1 && (!first.length || text_is(first, "lane") || text_is(first, "index")))
        return refuse_field(fields, first, error,
                            "the first column seems to number the rows, but would go to v4\nremove "
                            "that column, or rename it v4");
    /* v0 or v1 first only numbers the columns. */
    for (size_t i = 0; i < fields->count && !text_is(first, "v0") && !text_is(first, "v1"); i++) {
        const struct text name = fields->items[i];
        const bool names_input = name.length == 2 && to_lower(name.start[0]) == 'v' &&
                                 name.start[1] >= '4' && name.start[1] <= '7';
        if (names_input && (size_t)(name.start[1] - '0') != FIRST_INPUT + i &&
            (fields->separators != BY_BLANKS || fields->count <= ROW_VALUES + 1))
            return refuse_field(fields, name, error,
                                "the header calls this column " QUOTE ", but it would go to "
                                "v%zu\nput the columns in the order v4, v5, v6, v7",
                                QUOTED(name), FIRST_INPUT + i);
    }
    return true;
}

static bool read_field(const struct fields *fields, struct text field, uint32_t *value,
                       cop_message *error) {
    const enum reading reading = read_value(field, value);
    if (!field.length)
        return refuse_field(fields, field, error,
                            "this field is empty\nwrite 0, or remove the extra separator");
    if (reading == TOO_LARGE)
        return refuse_field(fields, field, error,
                            QUOTE " does not fit 32 bits\nwrite a 64-bit value as two, the low "
                                  "half first",
                            QUOTED(field));
    if (reading == NOT_A_NUMBER && is_bare_hex(field))
        return refuse_field(fields, field, error,
                            "'" QUOTE "' is not a number\nif it is hex, write 0x" QUOTE,
                            QUOTED(field), QUOTED(field));
    return reading == READ ||
           refuse_field(fields, field, error,
                        "'" QUOTE "' is not a number\nwrite values like 10, -1, 0x1f, 0b101, 0o17, "
                        "1.5 or inf; a comment or a title starts with #",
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
static bool may_skip_a_cell(const struct fields *fields) {
    const struct text values =
        text_between(fields->items[0].start, fields->items[fields->count - 1].start);
    return fields->count < ROW_VALUES && memmem(values.start, values.length, "\t\t", 2);
}

static bool read_row(const struct fields *fields, struct buffer *rows, cop_message *error) {
    uint32_t row[ROW_VALUES] = {0};
    if (looks_like_thousands(fields))
        return refuse(error, "the comma may part values, or mark thousands\nwrite 1000 for one "
                             "value, or 1, 0 for two");
    if (may_skip_a_cell(fields))
        return refuse(
            error, "two tabs in a row may stand for an empty cell\nwrite 0 there, or use one tab");
    if ((fields->separators & BY_BARE_COMMA) && (fields->separators & (BY_BLANKS | BY_SEMICOLON)))
        return refuse(error, "this line has commas and another separator, so a comma may be a "
                             "decimal or thousands mark\nuse one separator, and write numbers "
                             "like 1.5 and 1000");
    for (size_t i = 0; i < fields->count; i++) {
        uint32_t value = 0;
        if (!read_field(fields, fields->items[i], &value, error))
            return false;
        if (i == ROW_VALUES)
            return refuse_field(fields, fields->items[i], error,
                                "a row has at most four values, for v4 to v7\nput each lane on a "
                                "line of its own");
        row[i] = value;
    }
    if (rows->size / ROW_BYTES == LIMIT_ROWS)
        return refuse(error, "more rows than the limit of %d\nsplit them over several runs",
                      LIMIT_ROWS);
    buffer_append(rows, row, sizeof row);
    return !rows->failed || out_of_memory(error);
}

static bool read_line(struct text line, struct buffer *rows, uint32_t *headings,
                      cop_message *error) {
    struct fields fields;
    if (line.length > LIMIT_LINE)
        return refuse(error,
                      "the line is longer than the limit of %zu MiB\nput each lane on a line of "
                      "its own",
                      LIMIT_LINE / MIB);
    split(text_without_bom(line), &fields);
    if (!fields.count)
        return true;
    if (rows->size || !is_heading(&fields))
        return read_row(&fields, rows, error);
    ++*headings;
    return check_heading(&fields, error);
}

static bool read_rows(struct text text, struct buffer *rows, uint32_t *headings,
                      cop_message *error) {
    struct text line;
    if (!check_not_utf16(text, error))
        return false;
    for (uint32_t number = 1; text_next_line(&text, &line); number++) {
        if (!read_line(line, rows, headings, error)) {
            error->line = number;
            return false;
        }
    }
    return rows->size || refuse(error, "there are no rows: no line holds numbers\nwrite a line for "
                                       "each lane, with up to four values, such as: 1 2 19 20");
}

cop_status cop_probe_parse_rows(cop_probe *probe, const char *text, size_t length,
                                cop_message *error) {
    struct buffer rows = {0};
    probe->row_headings = 0;
    const bool ok = read_rows((struct text){text, length}, &rows, &probe->row_headings, error);
    buffer_free(ok ? &probe->rows : &rows);
    if (ok)
        probe->rows = rows;
    return status_of(ok, error);
}
