#include "base/json_text.h"

#include "base/utf8.h"

void json_put_text(struct buffer *out, struct text text) {
    const bool keeps_bytes = is_utf8(text);
    char *at = buffer_reserve(out, 6 * text.length + 16);
    if (!at)
        return;
    *at++ = '"';
    for (size_t i = 0; i < text.length; i++) {
        const uint8_t c = (uint8_t)text.start[i];
        if (c == '"' || c == '\\' || c == '\n' || c == '\t') {
            *at++ = '\\';
            *at++ = (char)(c == '\n' ? 'n' : c == '\t' ? 't' : c);
        } else if (c < ' ' || (c >= 0x80 && !keeps_bytes)) {
            put_hex8(put_string(at, "\\u"), (c < ' ' ? c : 0xfffdU) << 16);
            at += 6;
        } else {
            *at++ = (char)c;
        }
    }
    *at++ = '"';
    *at = '\0';
    buffer_commit(out, at);
}
