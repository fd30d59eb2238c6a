#include "base/utf8.h"

/* The bytes of the character that starts the text, which is past ASCII; 0 if they break a rule of
 * RFC 3629. Jansson checks only as it allocates, and gives one answer for both failures. */
static size_t character_length(struct text text) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t first = (uint8_t)text.start[0];
    const size_t length = first >= 0xf0 ? 4 : first >= 0xe0 ? 3 : 2;
    uint32_t code = first & 0xffU >> length;
    if (first < 0xc0 || length > text.length)
        return 0;
    for (size_t i = 1; i < length; i++) {
        if ((text.start[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text.start[i] & 0x3f);
    }
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

bool is_utf8(struct text text) {
    for (size_t at = 0, length; at < text.length; at += length) {
        const struct text rest = {text.start + at, text.length - at};
        length = (uint8_t)rest.start[0] < 0x80 ? 1 : character_length(rest);
        if (!length)
            return false;
    }
    return true;
}

struct text utf8_start(struct text text, size_t most) {
    size_t length = MIN(text.length, most);
    while (length && length < text.length && (text.start[length] & 0xc0) == 0x80)
        length--;
    return (struct text){text.start, length};
}

/* The controls of ASCII and of Latin-1, and the marks that end a line or turn its direction. */
static bool is_control(struct text character) {
    const uint8_t *const bytes = (const uint8_t *)character.start;
    if (bytes[0] == 0xe2)
        return (bytes[1] == 0x80 && bytes[2] >= 0xa8 && bytes[2] <= 0xae) ||
               (bytes[1] == 0x81 && bytes[2] >= 0xa6 && bytes[2] <= 0xa9);
    return bytes[0] < ' ' || bytes[0] == 0x7f || (bytes[0] == 0xc2 && bytes[1] < 0xa0);
}

/* Takes a character off the text, and returns what to print for it. */
static struct text take_printable(struct text *rest) {
    const size_t length = (uint8_t)rest->start[0] < 0x80 ? 1 : character_length(*rest);
    const struct text character = {rest->start, MAX(length, 1)};
    *rest = text_between(text_end(character), text_end(*rest));
    if (length && !is_control(character))
        return character;
    return text_of(character.start[0] == '\t' ? " " : "?");
}

void copy_printable(char *to, size_t capacity, struct text text) {
    while (text.length) {
        const struct text character = take_printable(&text);
        if (character.length >= capacity)
            break;
        to = mempcpy(to, character.start, character.length);
        capacity -= character.length;
    }
    *to = '\0';
}

void put_printable(struct buffer *out, struct text text) {
    char *const room = buffer_reserve(out, text.length);
    if (room) {
        copy_printable(room, text.length + 1, text);
        out->size += strlen(room);
    }
}
