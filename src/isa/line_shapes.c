#include "isa/line_shapes.h"

typedef uint8_t characters __attribute__((vector_size(16)));
typedef uint16_t digit_pairs __attribute__((vector_size(16)));
typedef uint64_t halves __attribute__((vector_size(16)));
typedef uint8_t two_words __attribute__((vector_size(8)));

static bool is_mark(char c) {
    return c == ',' || is_blank(c) || c == '[' || c == ']' || c == '\r';
}

/* False unless the line is marks and `wanted` bytes: all of two digits, or all in words of eight.
 */
static bool find_bytes(struct text line, size_t wanted, uint8_t byte_at[4 * SHAPE_WORDS]) {
    size_t found = 0;
    size_t width = 0;
    for (const char *at = line.start; *at != '\n';) {
        if (is_mark(*at)) {
            at++;
            continue;
        }
        at = skip_hex_prefix(at);
        const char *const number = at;
        while (digit_value(*at) < 16)
            at++;
        width = width ? width : (size_t)(at - number);
        if (at != number + width || (width != 2 && width != 8) || found + width / 2 > wanted)
            return false;
        for (const char *pair = at; pair > number; pair -= 2)
            byte_at[found++] = (uint8_t)(pair - 2 - line.start);
    }
    return found == wanted;
}

void line_shapes_learn(struct line_shapes *shapes, struct text line, size_t count) {
    uint8_t byte_at[4 * SHAPE_WORDS] = {0};
    if (!count || count > SHAPE_WORDS || line.length > SHAPE_WIDTH || text_end(line)[-1] != '\n' ||
        !find_bytes(line, 4 * count, byte_at))
        return;
    struct line_shape *const shape = &shapes->by_words[count - 1];
    *shape = (struct line_shape){.last = (uint8_t)(line.length - 1)};
    memcpy(shape->fixed, line.start, line.length);
    memset(shape->is_fixed, 0xff, line.length);
    /* Words are read two at a time, so the places of missing ones must hold digits too. */
    for (size_t i = 0; i < sizeof byte_at; i++) {
        shape->byte_at[i] = byte_at[i < 4 * count ? i : 0];
        memset(shape->is_fixed + shape->byte_at[i], 0, 2);
    }
}

static characters load_characters(const void *from) {
    characters loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

static characters differences(const struct line_shape *shape, const char *line, size_t from) {
    characters found = {0};
    for (size_t at = from; at < from + SHAPE_WIDTH / 2; at += sizeof found)
        found |= (load_characters(line + at) ^ load_characters(shape->fixed + at)) &
                 load_characters(shape->is_fixed + at);
    return found;
}

/* Returns the characters that are no hex digits. */
static inline characters read_two_words(const char *line, const uint8_t at[8], uint32_t words[2]) {
    const characters digits = (characters)(digit_pairs){
        load16(line + at[0]), load16(line + at[1]), load16(line + at[2]), load16(line + at[3]),
        load16(line + at[4]), load16(line + at[5]), load16(line + at[6]), load16(line + at[7])};
    const characters is_decimal = (characters)(digits - '0' < 10);
    const characters is_letter = (characters)((digits | 0x20) - 'a' < 6);
    const digit_pairs values = (digit_pairs)((digits & 15) + (is_letter & 9));
    const two_words bytes = __builtin_convertvector(values << 4 | values >> 8, two_words);
    memcpy(words, &bytes, sizeof bytes);
    return ~(is_decimal | is_letter);
}

static bool read_line(const struct line_shapes *shapes, const char *text,
                      struct shaped_line *line) {
    /* One word or two is a toss-up, so that is settled without a branch. */
    uint32_t index = text[shapes->by_words[0].last] != '\n';
    while (text[shapes->by_words[index].last] != '\n')
        if (++index == SHAPE_WORDS)
            return false;
    const struct line_shape *const shape = &shapes->by_words[index];
    line->count = index + 1;
    line->length = shape->last + 1U;
    characters faults =
        differences(shape, text, 0) | read_two_words(text, shape->byte_at, line->words);
    if (shape->last >= SHAPE_WIDTH / 2)
        faults |= differences(shape, text, SHAPE_WIDTH / 2);
    if (index >= 2)
        faults |= read_two_words(text, shape->byte_at + 8, line->words + 2);
    return !(((halves)faults)[0] | ((halves)faults)[1]);
}

size_t line_shapes_read(const struct line_shapes *shapes, struct text text,
                        struct shaped_line *restrict lines, size_t most) {
    size_t count = 0;
    while (count < most && text.length >= SHAPE_WIDTH &&
           read_line(shapes, text.start, &lines[count]))
        text = text_between(text.start + lines[count++].length, text_end(text));
    return count;
}
