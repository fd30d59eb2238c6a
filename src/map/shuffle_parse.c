/* A wanted lane map, as people write it. */
#include "map/shuffle.h"

#include "base/lines.h"

#include <inttypes.h>

#define SEPARATORS ",; \t\r\n[]{}\"'"

/* The next entry of a list, past separators and comments; empty at the end. */
static struct text next_entry(const char **at) {
    *at += strspn(*at, SEPARATORS);
    while (**at == '#' || strncmp(*at, "//", 2) == 0) {
        *at += strcspn(*at, "\r\n");
        *at += strspn(*at, SEPARATORS);
    }
    const struct text entry = {*at, strcspn(*at, SEPARATORS "#")};
    *at += entry.length;
    return entry;
}

/* Whether the text has several entries, and none of an expression's operators or names. */
static bool is_list(const char *text) {
    unsigned count = 0;
    for (struct text entry; (entry = next_entry(&text)).length; count++)
        if (strcspn(entry.start, "+*/%&|^~<>()?") < entry.length || text_is(entry, "-") ||
            memmem(entry.start, entry.length, "lane", 4))
            return false;
    return count > 1;
}

static bool parse_list(struct shuffle *shuffle, const char *text, cop_message *error) {
    const unsigned wave = shuffle->isa.wave;
    unsigned count = 0;
    int32_t highest = 0;
    for (struct text entry; (entry = next_entry(&text)).length; count++) {
        uint64_t source = 0;
        const bool is_free = text_is(entry, "x") || text_is(entry, "_");
        if (count == wave)
            return refuse(error, "the list has more than %u lanes\ngive one entry a lane%s", wave,
                          wave == 32 ? ", or use --wave 64" : "");
        if (!is_free && (!text_to_unsigned(entry, &source) || source >= wave))
            return refuse(error,
                          "lane %u cannot read lane '" QUOTE "'\nuse 0 to %u, or x where any "
                          "will do",
                          count, QUOTED(entry), wave - 1);
        shuffle->sources[count] = is_free ? NO_VALUE : (int32_t)source;
        highest = MAX(highest, shuffle->sources[count]);
    }
    if (!count || wave % count)
        return refuse(error,
                      "the list has %u entries, but the wave has %u lanes\ngive them all, or the "
                      "pattern within a group of 2, 4, 8, 16 or 32 lanes, such as 1,0,3,2",
                      count, wave);
    if (highest >= (int32_t)count)
        return refuse(error,
                      "lane %d is outside the group of %u lanes that the list describes\nuse 0 to "
                      "%u, or give a longer list",
                      highest, count, count - 1);
    for (unsigned lane = count; lane < wave; lane++) {
        const int32_t source = shuffle->sources[lane - count];
        shuffle->sources[lane] = source == NO_VALUE ? NO_VALUE : source + (int32_t)count;
    }
    return true;
}

bool shuffle_parse(struct shuffle *shuffle, const char *text, cop_message *error) {
    const unsigned wave = shuffle->isa.wave;
    if (!check_not_utf16(text_of(text), error))
        return false;
    if (is_list(text))
        return parse_list(shuffle, text, error);
    for (unsigned lane = 0; lane < wave; lane++) {
        int64_t source;
        if (!formula_evaluate(text, lane, NULL, &source, error))
            return false;
        if (source < 0 || source >= wave)
            return refuse(error,
                          "lane %u would read lane %" PRId64 ", but the wave has lanes 0 to "
                          "%u\nto wrap around, write (%.64s) & %u",
                          lane, source, wave - 1, text, wave - 1);
        shuffle->sources[lane] = (int32_t)source;
    }
    return true;
}
