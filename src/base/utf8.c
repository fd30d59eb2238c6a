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
