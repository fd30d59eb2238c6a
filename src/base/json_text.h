/* Text into JSON. Records are written by hand, since a sweep writes millions. */
#ifndef BASE_JSON_TEXT_H
#define BASE_JSON_TEXT_H

#include "base/buffer.h"
#include "base/text.h"

/* Appends a quoted string. In text that is not UTF-8, each byte past ASCII becomes U+FFFD. */
void json_put_text(struct buffer *out, struct text text);

#endif
