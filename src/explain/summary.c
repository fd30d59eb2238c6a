#include "explain/summary.h"

#include "base/text.h"

#include <stdio.h>

/* The rows as one run of terminated strings, which needs no pointers. */
#define MEMBER_AT(line) row_##line
#define MEMBER(line) MEMBER_AT(line)
static const struct {
#define SAYS(patterns, sentence) char MEMBER(__LINE__)[sizeof(patterns "\0" sentence)];
#include "explain/summaries.def"
#undef SAYS
} table = {
#define SAYS(patterns, sentence) patterns "\0" sentence,
#include "explain/summaries.def"
#undef SAYS
};

enum { KEY_SIZE = 96, TYPE_SIZE = 32 };

/* A mnemonic, taken apart. */
struct name_parts {
    const char *whole;
    char key[KEY_SIZE]; /* the name without its types */
    char first_type[TYPE_SIZE];
    char last_type[3 * TYPE_SIZE];
    unsigned type_count;
    struct text shape;
};

/* Puts a word such as "u16" as "unsigned 16-bit". False if it names no type. */
static bool spell_type(struct text word, char type[TYPE_SIZE]) {
    static const char older[][2][8] = {{"byte", "b8"},      {"ubyte", "u8"},     {"sbyte", "i8"},
                                       {"short", "b16"},    {"ushort", "u16"},   {"sshort", "i16"},
                                       {"dword", "b32"},    {"dwordx2", "b64"},  {"dwordx3", "b96"},
                                       {"dwordx4", "b128"}, {"dwordx8", "b256"}, {"x2", "b64"}};
    static const char kinds[][2][20] = {
        {"b", ""}, {"u", "unsigned "}, {"i", "signed "}, {"iu", "signed or unsigned "}};
    static const char floats[][3] = {"f", "bf", "fp", "xf"};
    for (size_t i = 0; i < COUNT_OF(older); i++)
        word = text_is(word, older[i][0]) ? text_of(older[i][1]) : word;
    word = text_is(word, "dwordx16") ? text_of("b512") : word;
    const struct text kind = {word.start, strcspn(word.start, "0123456789_")};
    if (kind.length >= word.length)
        return false;
    const struct text bits = text_between(text_end(kind), text_end(word));
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_is(kind, kinds[i][0]))
            return snprintf(type, TYPE_SIZE, "%s" QUOTE "-bit", kinds[i][1], QUOTED(bits)) > 0;
    for (size_t i = 0; i < COUNT_OF(floats); i++)
        if (text_is(kind, floats[i]))
            return snprintf(type, TYPE_SIZE, QUOTE, QUOTED(word)) > 0;
    return false;
}

/* Older matrix names run the shape and the type together, as in 32x32x8f16. */
static struct text take_shape(struct text word, struct name_parts *parts) {
    const size_t length = strspn(word.start, "0123456789x");
    if (!is_digit(word.start[0]) || length < strlen("4x4x1"))
        return word;
    parts->shape = (struct text){word.start, length};
    return text_between(text_end(parts->shape), text_end(word));
}

/* After the result's type, a product may name one for each factor. */
static void add_type(struct name_parts *parts, const char type[TYPE_SIZE]) {
    const bool is_other_factor = parts->type_count == 2 && strcmp(type, parts->last_type) != 0;
    const size_t kept = is_other_factor ? strlen(parts->last_type) : 0;
    if (!parts->type_count++)
        snprintf(parts->first_type, sizeof parts->first_type, "%s", type);
    snprintf(parts->last_type + kept, sizeof parts->last_type - kept, "%s%s", kept ? " and " : "",
             type);
}

static struct name_parts take_apart(const char *name) {
    struct name_parts parts = {.whole = name, .last_type = "32-bit"};
    size_t length = 0;
    for (const char *at = name; *at; at += *at == '_') {
        const struct text word = take_shape(text_between(at, strchrnul(at, '_')), &parts);
        at = text_end(word);
        char type[TYPE_SIZE];
        if (spell_type(word, type)) {
            add_type(&parts, type);
        } else if (word.length && length + word.length + 2 < KEY_SIZE) {
            length += (size_t)snprintf(parts.key + length, KEY_SIZE - length, "%s" QUOTE,
                                       length ? "_" : "", QUOTED(word));
        }
    }
    return parts;
}

static const char *memory_of(const char *name) {
    static const char places[][2][32] = {
        {"ds_", "LDS"},           {"flat_", "global memory, LDS or scratch"},
        {"scratch_", "scratch"},  {"s_scratch_", "scratch"},
        {"buffer_", "a buffer"},  {"s_buffer_", "a buffer"},
        {"tbuffer_", "a buffer"}, {"image_", "an image"}};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (text_starts_with(text_of(name), places[i][0]))
            return places[i][1];
    return "global memory";
}

static bool fits_start(struct text pattern, const char *text) {
    for (size_t i = 0; i < pattern.length; i++)
        if (!text[i] || (pattern.start[i] != '?' && pattern.start[i] != text[i]))
            return false;
    return true;
}

/* `*rest` gets what the pattern's star stands for. */
static bool fits(struct text pattern, struct text key, struct text *rest) {
    const char *const star = memchr(pattern.start, '*', pattern.length);
    if (!star)
        return pattern.length == key.length && fits_start(pattern, key.start);
    const struct text head = text_between(pattern.start, star);
    const struct text tail = text_between(star + 1, text_end(pattern));
    if (head.length + tail.length > key.length)
        return false;
    *rest = text_between(key.start + head.length, text_end(key) - tail.length);
    return fits_start(head, key.start) && fits_start(tail, text_end(*rest));
}

static bool look_up(const struct name_parts *parts, const char *key, struct buffer *out);

static bool put_reference(const struct name_parts *parts, struct text reference, struct text rest,
                          struct buffer *out) {
    const bool has_star = text_end(reference)[-1] == '*';
    char key[KEY_SIZE];
    reference.length -= has_star;
    rest.length = has_star ? rest.length : 0;
    snprintf(key, sizeof key, QUOTE QUOTE, QUOTED(reference), QUOTED(rest));
    return look_up(parts, key, out);
}

static void put_part(const struct name_parts *parts, char letter, struct buffer *out) {
    if (letter == 's')
        buffer_append(out, parts->shape.start, parts->shape.length);
    else if (letter == 'm')
        buffer_puts(out, memory_of(parts->whole));
    else
        buffer_puts(out, letter == 'r' ? parts->first_type : parts->last_type);
}

static bool put_sentence(const struct name_parts *parts, const char *sentence, struct text rest,
                         struct buffer *out) {
    for (const char *at = sentence; *at; at++) {
        if (*at == '{') {
            const struct text reference = text_between(at + 1, strchrnul(at, '}'));
            if (!put_reference(parts, reference, rest, out))
                return false;
            at = text_end(reference);
        } else if (*at == '%') {
            put_part(parts, *++at, out);
        } else {
            buffer_append(out, at, 1);
        }
    }
    return true;
}

static bool look_up(const struct name_parts *parts, const char *key, struct buffer *out) {
    const char *const end = (const char *)&table + sizeof table;
    const size_t before = out->size;
    for (const char *at = (const char *)&table; at < end;) {
        const char *const sentence = strchr(at, '\0') + 1;
        while (at < sentence) {
            const bool is_whole = *at == '=';
            const struct text pattern = text_between(at + is_whole, strchrnul(at, ' '));
            struct text rest = text_of("");
            if (fits(pattern, text_of(is_whole ? parts->whole : key), &rest) &&
                put_sentence(parts, sentence, rest, out))
                return true;
            out->size = before;
            at = text_end(pattern) + 1;
        }
        at = strchr(sentence, '\0') + 1;
    }
    return false;
}

bool summary_write(const char *name, struct buffer *out) {
    const struct name_parts parts = take_apart(name);
    return look_up(&parts, parts.key, out);
}
