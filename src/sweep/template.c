#include "sweep/template.h"

#include "base/hash.h"
#include "base/input_limits.h"

struct piece {
    struct text before;
    size_t variable; /* LIMIT_VARIABLES in the last piece */
};

size_t name_length(struct text text) {
    size_t length = 0;
    while (length < text.length && (is_letter(text.start[length]) || text.start[length] == '_' ||
                                    (length && is_digit(text.start[length]))))
        length++;
    return length;
}

/* Finds the name in the first place. Any other @ is ordinary text. */
static bool find_place(struct text text, struct text *name) {
    for (size_t i = 0; i < text.length; i++) {
        if (text.start[i] != '@')
            continue;
        *name = text_between(text.start + i + 1, text_end(text));
        name->length = name_length(*name);
        if (name->length && text_end(*name) < text_end(text) && *text_end(*name) == '@')
            return true;
    }
    return false;
}

bool has_places(struct text text) {
    struct text name;
    return find_place(text, &name);
}

static bool refuse_place(struct text text, struct text name, cop_message *error) {
    struct text before = text_between(text.start, name.start);
    message_format(error, COP_REFUSED, "@" QUOTE "@ has no values\nadd --set " QUOTE "=VALUES",
                   QUOTED(name), QUOTED(name));
    for (struct text line; text_next_line(&before, &line); error->line++)
        error->column = (uint32_t)text_without_bom(line).length;
    return false;
}

static bool is_space(char c) {
    return is_blank(c) || c == '\r' || c == '\n';
}

/* The text on both sides of a place, without the characters next to it that `skips` takes. */
struct surroundings {
    struct text before, after;
};

static struct surroundings around(struct text text, struct text name, bool (*skips)(char)) {
    const char *start = name.start - 1;
    const char *end = text_end(name) + 1;
    text = text_without_bom(text);
    while (start > text.start && skips(start[-1]))
        start--;
    while (end < text_end(text) && skips(*end))
        end++;
    return (struct surroundings){text_between(text.start, start),
                                 text_between(end, text_end(text))};
}

static bool has_own_line(struct text text, struct text name) {
    const struct surroundings sides = around(text, name, is_blank);
    return (!sides.before.length || is_space(text_end(sides.before)[-1])) &&
           (!sides.after.length || is_space(sides.after.start[0]) || sides.after.start[0] == ';' ||
            text_starts_with(sides.after, "//"));
}

bool template_parse(struct text_template *template, struct text text, const struct text *names,
                    size_t count, cop_message *error) {
    struct text rest = text;
    for (struct text name; find_place(rest, &name);) {
        struct piece piece = {text_between(rest.start, name.start - 1), 0};
        while (piece.variable < count && text_compare(names[piece.variable], name) != 0)
            piece.variable++;
        if (piece.variable == count)
            return refuse_place(text, name, error);
        const struct surroundings sides = around(text, name, is_space);
        template->is_one_place = !sides.before.length && !sides.after.length;
        template->uses |= UINT32_C(1) << piece.variable;
        template->uses_within_lines |= (uint32_t)!has_own_line(text, name) << piece.variable;
        buffer_append(&template->pieces, &piece, sizeof piece);
        rest = text_between(text_end(name) + 1, text_end(text));
    }
    buffer_append(&template->pieces, &(struct piece){rest, LIMIT_VARIABLES}, sizeof(struct piece));
    return !template->pieces.failed || out_of_memory(error);
}

void template_fill(const struct text_template *template, const struct text *values,
                   struct buffer *out) {
    buffer_clear(out);
    /* Past the limit the text is refused anyway. */
    for (const struct piece *piece = template->pieces.data; out->size <= LIMIT_BODY; piece++) {
        buffer_append(out, piece->before.start, piece->before.length);
        if (piece->variable == LIMIT_VARIABLES)
            return;
        buffer_append(out, values[piece->variable].start, values[piece->variable].length);
    }
}

uint64_t template_hash(const struct text_template *template, uint64_t hash) {
    const struct piece *const pieces = template->pieces.data;
    for (size_t i = 0; i < template->pieces.size / sizeof *pieces; i++)
        hash =
            hash_bytes(hash + pieces[i].variable, pieces[i].before.start, pieces[i].before.length);
    return hash;
}
