#include "sweep/values_file.h"

#include "base/comment.h"
#include "base/lines.h"
#include "isa/parser/operands.h"
#include "probe/row_value.h"
#include "sweep/template.h"

/* A line without its comment, and without what a spreadsheet adds: empty cells and quotes. */
static struct text value_of_line(struct text line) {
    const char *end = text_end(text_before_comment(line));
    while (end > line.start && end[-1] && strchr(" \t,;", end[-1]))
        end--;
    const struct text value = text_trim(text_between(line.start, end));
    const bool quoted = value.length >= 2 && value.start[0] == '"' && end[-1] == '"' &&
                        !memchr(value.start + 1, '"', value.length - 2);
    return quoted ? text_trim(text_between(value.start + 1, end - 1)) : value;
}

/* It is terminated. A file has no ranges, so it never lies in `room`. */
static struct text text_at(const struct value_list *list, uint64_t index) {
    char room[NUMBER_TEXT_SIZE];
    return values_at(list, index, room).text;
}

static bool is_number(struct text text) {
    return row_value_read(text, &(struct row_value){0}) != NOT_A_NUMBER;
}

/* Whether it starts with a word, and not with a register or a call such as swizzle(...). */
static bool starts_with_word(const char *line) {
    const struct text word = {line, strcspn(line, " \t,([")};
    const bool is_range = *text_end(word) == '[' && is_register_prefix(word);
    return is_letter(*line) && !register_spelling(word) && !is_range && *text_end(word) != '(';
}

/* Whether a name, an operator and a number start it, as in "BASE + 4". */
static bool is_expression(struct text line) {
    const char *at = line.start + name_length(line);
    at += strspn(at, " \t");
    const size_t operators = strspn(at, "+-*/%<>|&^");
    at += operators + strspn(at + operators, " \t");
    return operators && is_digit(*at);
}

static bool is_header(const struct value_list *list, uint64_t index,
                      const struct values_file *file) {
    const struct text line = text_at(list, index);
    if (line.length == file->name.length && !strncasecmp(line.start, file->name.start, line.length))
        return true;
    for (uint64_t i = index + 1; i < list->count; i++)
        if (!is_number(text_at(list, i)))
            return false;
    return index + 1 < list->count && starts_with_word(line.start) && !is_number(line) &&
           !is_expression(line) && !(file->is_value && file->is_value(file->context, line.start));
}

static bool is_capital(char c) {
    return c != to_lower(c);
}

/* Whether it is a capitalised word and then more words, as "LDS offsets" is and "BASE + 4" is not.
 */
static bool is_phrase(const char *line) {
    const char *const blank = strchr(line, ' ');
    return is_capital(*line) && starts_with_word(line) && blank &&
           (starts_with_word(blank + 1) || is_digit(blank[1]) || blank[1] == '(');
}

/* Whether its first word also has only small letters after that, as in "Offsets to try". */
static bool reads_as_prose(const char *line) {
    const size_t small = strspn(line + 1, "abcdefghijklmnopqrstuvwxyz");
    return is_phrase(line) && small && line[1 + small] == ' ';
}

/* Where later lines read as prose too, they are all values, such as calls of a macro. */
static bool has_title(const struct value_list *list, const struct values_file *file) {
    if (list->count < 2)
        return false;
    const char *const first = text_at(list, 0).start;
    for (uint64_t i = 2; i < list->count; i++)
        if (reads_as_prose(text_at(list, i).start))
            return false;
    return is_header(list, 1, file)
               ? is_phrase(first)
               : reads_as_prose(first) && !reads_as_prose(text_at(list, 1).start);
}

bool values_read(struct value_list *list, struct values_file *file, cop_message *error) {
    struct lines lines;
    uint32_t first_lines[2] = {0};
    bool ok = lines_open(&lines, file->path, LIMIT_LINE, error);
    for (struct text line; ok && lines_next(&lines, &line, error);) {
        line = value_of_line(line);
        if (list->count < COUNT_OF(first_lines))
            first_lines[list->count] = lines.number;
        ok = !line.length || values_add(list, line, EVERY_SET, error);
        error->line = lines.number;
    }
    lines_close(&lines);
    if (!ok || lines.failed)
        return false;
    file->title_line = has_title(list, file) ? first_lines[0] : 0;
    if (file->title_line)
        values_drop_first(list);
    file->header_line =
        list->count && is_header(list, 0, file) ? first_lines[file->title_line != 0] : 0;
    if (file->header_line)
        values_drop_first(list);
    return list->count || refuse(error, "there are no values\nwrite one on each line");
}
