#include "base/comment.h"

static bool is_spreadsheet_error(struct text text) {
    static const char *const errors[] = {"#n/a",   "#ref!", "#div/0!", "#value!",
                                         "#name?", "#num!", "#null!"};
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        if (text_starts_with(text, errors[i]))
            return true;
    return false;
}

struct text text_before_comment(struct text line) {
    const char *const end = text_end(line);
    for (const char *at = line.start; at < end; at++)
        if ((*at == '#' && !is_spreadsheet_error(text_between(at, end))) ||
            (*at == '/' && at + 1 < end && at[1] == '/'))
            return text_between(line.start, at);
    return line;
}
