#include "isa/source/parameters.h"

#include "base/input_limits.h"

/* A stretch of `texts`, which may move. */
struct span {
    uint32_t at, length;
};

struct parameter {
    struct span name, value;
    bool is_required;
    bool takes_rest;
};

void parameters_free(struct parameters *parameters) {
    buffer_free(&parameters->items);
    buffer_free(&parameters->texts);
}

size_t parameters_count(const struct parameters *parameters) {
    return parameters->items.size / sizeof(struct parameter);
}

static struct parameter *parameter_at(const struct parameters *parameters, size_t index) {
    return (struct parameter *)parameters->items.data + index;
}

static struct text text_at(const struct parameters *parameters, struct span span) {
    return (struct text){buffer_text(&parameters->texts) + span.at, span.length};
}

static struct span keep_text(struct parameters *parameters, struct text text) {
    const uint32_t at = (uint32_t)parameters->texts.size;
    buffer_append(&parameters->texts, text.start, text.length);
    return (struct span){at, (uint32_t)parameters->texts.size - at};
}

static bool check_memory(const struct parameters *parameters, cop_message *error) {
    return (!parameters->items.failed && !parameters->texts.failed) || out_of_memory(error);
}

/* Returns `end` if none from `first` up to there has the name. */
static size_t find(const struct parameters *parameters, size_t first, size_t end,
                   struct text name) {
    while (first < end &&
           text_compare(text_at(parameters, parameter_at(parameters, first)->name), name) != 0)
        first++;
    return first;
}

/* The length of the operator that is next; else 0. A blank beside one does not end an argument. */
static size_t operator_length(const char *at) {
    if (*at && strchr("=!<>", *at) && at[1] == '=')
        return 2;
    return *at && strchr("+-~/*|^&!<>", *at);
}

/* Takes a string, a character in quotes, or else one character. A string loses its quotes. */
static bool scan_piece(struct scanner *scanner, struct text *piece) {
    const char *const start = scanner->at;
    if (*start == '"')
        return scan_string(scanner, piece);
    if (*start == '=' && !operator_length(start))
        return scan_refuse(scanner, start,
                           "an argument cannot hold '='\nput the argument in double quotes");
    scanner->at =
        operator_length(start) ? start + operator_length(start) : skip_quoted(start, scanner->end);
    *piece = text_between(start, scanner->at);
    return true;
}

/* An argument ends at a comma or a blank, unless parentheses are open. */
static bool scan_argument(struct parameters *parameters, struct scanner *scanner,
                          struct span *value) {
    const char *const start = (scan_peek(scanner), scanner->at);
    bool follows_operator = false;
    size_t depth = 0;
    *value = (struct span){(uint32_t)parameters->texts.size, 0};
    for (const char *before = start; !scan_at_end(scanner); before = scanner->at) {
        const bool has_gap = scanner->at != before;
        const bool is_operator = operator_length(scanner->at) != 0;
        struct text piece;
        if (!depth && (*scanner->at == ',' || (has_gap && !is_operator && !follows_operator)))
            break;
        if (depth && has_gap)
            value->length += keep_text(parameters, text_of(" ")).length;
        depth += *scanner->at == '(';
        depth -= *scanner->at == ')' && depth;
        if (!scan_piece(scanner, &piece))
            return false;
        value->length += keep_text(parameters, piece).length;
        follows_operator = is_operator;
    }
    return !depth || scan_refuse(scanner, start, "this argument leaves a '(' open\nclose it");
}

static bool scan_qualifier(struct scanner *scanner, struct parameter *parameter) {
    parameter->is_required = scan_word(scanner, "req");
    parameter->takes_rest = !parameter->is_required && scan_word(scanner, "vararg");
    return parameter->is_required || parameter->takes_rest ||
           scan_expected(scanner, "req or vararg");
}

bool parameters_declare(struct parameters *parameters, struct scanner *scanner) {
    for (size_t count = 0; scan_take(scanner, ','), !scan_at_end(scanner); count++) {
        const struct text name = scan_name(scanner);
        if (!name.length)
            return scan_expected(scanner, "the name of a parameter");
        if (count == LIMIT_MACRO_PARAMETERS)
            return scan_refuse(scanner, name.start,
                               "more parameters than the limit of %d\nsplit the macro",
                               LIMIT_MACRO_PARAMETERS);
        if (count && parameter_at(parameters, count - 1)->takes_rest)
            return scan_refuse(scanner, name.start,
                               "a parameter follows one with :vararg\nput that one last");
        if (find(parameters, 0, count, name) < count)
            return scan_refuse(scanner, name.start,
                               "two parameters are named '" QUOTE "'\nrename one", QUOTED(name));
        struct parameter parameter = {keep_text(parameters, name)};
        if ((scan_take(scanner, ':') && !scan_qualifier(scanner, &parameter)) ||
            (scan_take(scanner, '=') && !scan_argument(parameters, scanner, &parameter.value)))
            return false;
        buffer_append(&parameters->items, &parameter, sizeof parameter);
        if (!check_memory(parameters, scanner->error))
            return false;
    }
    return true;
}

/* Takes "NAME=" if it is next, and returns the name; else an empty one. */
static struct text scan_keyword(struct scanner *scanner) {
    struct scanner ahead = *scanner;
    const struct text name = scan_name(&ahead);
    if (!name.length || !scan_take(&ahead, '=') || *ahead.at == '=')
        return (struct text){name.start, 0};
    *scanner = ahead;
    return name;
}

static bool bind_argument(struct parameters *bound, struct scanner *scanner, size_t index) {
    struct parameter *const parameter = parameter_at(bound, index);
    /* One that is left out keeps its default, but "" is an argument, though an empty one. */
    const bool is_given = !scan_at_end(scanner) && (parameter->takes_rest || *scanner->at != ',');
    struct span value;
    if (parameter->takes_rest)
        value = keep_text(bound, scan_rest(scanner));
    else if (!scan_argument(bound, scanner, &value))
        return false;
    if (is_given) {
        parameter->value = value;
        parameter->is_required = false;
    }
    return check_memory(bound, scanner->error);
}

bool parameters_bind(struct parameters *bound, const struct parameters *declared,
                     struct scanner *scanner, struct text macro) {
    const size_t count = parameters_count(declared);
    bool has_keywords = false;
    if (count) {
        buffer_append(&bound->items, declared->items.data, declared->items.size);
        buffer_append(&bound->texts, declared->texts.data, declared->texts.size);
    }
    if (!check_memory(bound, scanner->error))
        return false;
    for (size_t given = 0; !scan_at_end(scanner); given++) {
        if (given)
            scan_take(scanner, ',');
        const struct text keyword = scan_keyword(scanner);
        const size_t index = keyword.length ? find(bound, 0, count, keyword) : given;
        if (keyword.length && index == count)
            return scan_refuse(scanner, keyword.start,
                               "the macro " QUOTE " has no parameter '" QUOTE
                               "'\nuse a name from its .macro line",
                               QUOTED(macro), QUOTED(keyword));
        if (given == count)
            return scan_refuse(scanner, keyword.start,
                               "too many arguments: the macro " QUOTE " takes %zu\nput one that "
                               "holds a comma or a blank in double quotes",
                               QUOTED(macro), count);
        if (has_keywords && !keyword.length)
            return scan_refuse(scanner, keyword.start,
                               "this argument has no name, but follows one that has\nwrite it as "
                               "NAME=VALUE too");
        has_keywords = keyword.length;
        if (!bind_argument(bound, scanner, index))
            return false;
    }
    for (size_t i = 0; i < count; i++)
        if (parameter_at(bound, i)->is_required)
            return scan_refuse(scanner, macro.start,
                               "the macro " QUOTE " needs a value for '" QUOTE "'\ngive it one",
                               QUOTED(macro), QUOTED(text_at(bound, parameter_at(bound, i)->name)));
    return true;
}

bool parameters_list(struct parameters *parameters, struct scanner *scanner, bool by_character) {
    const struct text name = scan_name(scanner);
    if (!name.length)
        return scan_expected(scanner, "the name of a parameter");
    struct parameter pass = {keep_text(parameters, name)};
    struct span all;
    if (!scan_require(scanner, ',') || (by_character && !scan_argument(parameters, scanner, &all)))
        return false;
    for (uint32_t i = 0; by_character && i < all.length; i++) {
        pass.value = (struct span){all.at + i, 1};
        buffer_append(&parameters->items, &pass, sizeof pass);
    }
    while (!by_character && !scan_at_end(scanner)) {
        if (!scan_argument(parameters, scanner, &pass.value))
            return false;
        buffer_append(&parameters->items, &pass, sizeof pass);
        scan_take(scanner, ',');
    }
    return check_memory(parameters, scanner->error);
}

/* Finds what the backslash at `*at` stands for, and moves past the whole reference. One that names
 * no parameter stands for itself, since an inner block may know it. */
static struct text resolve(const struct substitution *values, const char **at, char digits[10]) {
    const char *const start = *at;
    if (start[1] == '+' || (start[1] == '@' && values->has_serial)) {
        *at += 2;
        return text_between(digits,
                            put_decimal(digits, start[1] == '+' ? values->pass : values->serial));
    }
    if (start[1] == '(' && start[2] == ')') {
        *at += 3;
        return text_of("");
    }
    for (++*at; is_name_part(**at);)
        ++*at;
    const size_t end = values->first + values->count;
    const size_t index = find(values->parameters, values->first, end, text_between(start + 1, *at));
    return index < end ? text_at(values->parameters, parameter_at(values->parameters, index)->value)
                       : text_between(start, *at);
}

bool substitute(const struct substitution *values, struct source_line *line,
                struct substituted *room, cop_message *error) {
    const char *const end = text_end(line->text);
    buffer_clear(&room->text);
    buffer_clear(&room->columns);
    for (const char *at = line->text.start; at <= end;) { /* the terminator is copied too */
        const uint32_t column = source_line_column(line, (size_t)(at - line->text.start));
        char digits[10];
        const struct text piece =
            *at == '\\' ? resolve(values, &at, digits) : (struct text){at++, 1};
        buffer_append(&room->text, piece.start, piece.length);
        for (size_t i = 0; i < piece.length; i++)
            buffer_append(&room->columns, &column, sizeof column);
        if (room->text.size > LIMIT_LINE)
            return refuse(error,
                          "with its arguments, the line is longer than the limit of %zu MiB\ngive "
                          "shorter ones",
                          LIMIT_LINE / MIB);
    }
    if (room->text.failed || room->columns.failed)
        return out_of_memory(error);
    *line = (struct source_line){{room->text.data, room->text.size - 1},
                                 line->number,
                                 source_line_written(line),
                                 room->columns.data};
    return true;
}
