/* The format of a typed buffer access. gfx9 has a field for the layout and one for the type of
 * number. Later targets count the pairs that they support, and have a name for each. */
#include "isa/symbolic/kinds.h"
#include "isa/symbolic/names.h"

enum { UNORM, SNORM, USCALED, SSCALED, UINT, SINT, RESERVED, FLOAT };
enum { LAYOUT_INVALID = 0, LAYOUT_8 = 1, TYPE_SHIFT = 4, LAST_FORMAT = 127 };

/* clang-format off */
/* Each list is in the order of its values. */
static const struct name layouts[] = {
    {"INVALID", 0}, {"8", 1}, {"16", 2}, {"8_8", 3}, {"32", 4}, {"16_16", 5}, {"10_11_11", 6},
    {"11_11_10", 7}, {"10_10_10_2", 8}, {"2_10_10_10", 9}, {"8_8_8_8", 10}, {"32_32", 11},
    {"16_16_16_16", 12}, {"32_32_32", 13}, {"32_32_32_32", 14}, {"RESERVED_15", 15}};
static const struct name types[] = {
    {"UNORM", UNORM}, {"SNORM", SNORM}, {"USCALED", USCALED}, {"SSCALED", SSCALED}, {"UINT", UINT},
    {"SINT", SINT}, {"RESERVED_6", RESERVED, ANY_GFX9}, {"FLOAT", FLOAT}};

/* Sets of types. */
enum {
    NORMS = 1 << UNORM | 1 << SNORM,
    INTEGERS = 1 << UINT | 1 << SINT,
    FLOATS = 1 << FLOAT,
    FIXED = NORMS | 1 << USCALED | 1 << SSCALED | INTEGERS,
    WIDE = INTEGERS | FLOATS,
    ALL = FIXED | FLOATS,
};

/* The types that go with each layout: on gfx10, and from gfx11 on. */
static const uint8_t supported[2][COUNT_OF(layouts)] = {
    {1 << UNORM, FIXED, ALL, FIXED, WIDE, ALL, ALL,    ALL,    FIXED,            FIXED, FIXED, WIDE, ALL, WIDE, WIDE},
    {1 << UNORM, FIXED, ALL, FIXED, WIDE, ALL, FLOATS, FLOATS, NORMS | INTEGERS, FIXED, FIXED, WIDE, ALL, WIDE, WIDE},
};
/* clang-format on */

static const struct name_set layout_set = NAME_SET("data format", "BUF_DATA_FORMAT_", layouts);
static const struct name_set type_set = NAME_SET("number format", "BUF_NUM_FORMAT_", types);

struct pair {
    uint32_t layout, type;
};

/* Finds the supported pair that has this number; false past the last one. */
static bool pair_at(const struct target *target, uint32_t number, struct pair *pair) {
    const uint8_t *const sets = supported[target_in(target, FROM_GFX11)];
    for (pair->layout = 0; pair->layout < COUNT_OF(layouts); pair->layout++)
        for (pair->type = 0; pair->type < COUNT_OF(types); pair->type++)
            if (sets[pair->layout] >> pair->type & 1 && number-- == 0)
                return true;
    return false;
}

static char *put_unified_name(char *out, struct pair pair) {
    out = put_string(put_string(out, "BUF_FMT_"), layouts[pair.layout].text);
    if (pair.layout == LAYOUT_INVALID)
        return out;
    return put_string(put_string(out, "_"), types[pair.type].text);
}

static bool scan_unified_name(struct scanner *scanner, const struct target *target,
                              uint32_t *value) {
    const struct text text = scan_name(scanner);
    if (target_in(target, ANY_GFX9))
        return scan_refuse(scanner, text.start,
                           "%s has no BUF_FMT_ names\nwrite a pair such as "
                           "[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_FLOAT]",
                           target->name);
    struct pair pair;
    for (*value = 0; pair_at(target, *value, &pair); ++*value) {
        char name[SYMBOLIC_TEXT_SIZE];
        if (text_compare(text, text_between(name, put_unified_name(name, pair))) == 0)
            return true;
    }
    return scan_refuse(scanner, text.start,
                       "%s has no buffer format '" QUOTE "'\nuse one such as BUF_FMT_32_FLOAT or "
                       "BUF_FMT_8_8_8_8_UNORM",
                       target->name, QUOTED(text));
}

static bool at_prefix(const struct scanner *scanner, const char *prefix) {
    struct scanner ahead = *scanner;
    struct text name = scan_name(&ahead);
    return text_take_prefix(&name, prefix);
}

/* Reads a layout, a type, or both in either order. */
static bool scan_pair(struct scanner *scanner, const struct target *target, uint32_t *value) {
    const char *const place = scanner->at;
    struct pair wanted = {LAYOUT_8, UNORM};
    const bool type_first = at_prefix(scanner, "BUF_NUM");
    for (int i = 0; i < 2 && (i == 0 || scan_take(scanner, ',')); i++) {
        const bool is_type = type_first == (i == 0);
        if (!scan_name_in(scanner, target, is_type ? &type_set : &layout_set,
                          is_type ? &wanted.type : &wanted.layout))
            return false;
    }
    if (target_in(target, ANY_GFX9)) {
        *value = wanted.layout | wanted.type << TYPE_SHIFT;
        return true;
    }
    struct pair pair;
    for (*value = 0; pair_at(target, *value, &pair); ++*value)
        if (pair.layout == wanted.layout && pair.type == wanted.type)
            return true;
    return scan_refuse(scanner, place,
                       "%s has no buffer format with the layout %s and the type %s\nuse one such "
                       "as [BUF_FMT_32_FLOAT]",
                       target->name, layouts[wanted.layout].text, types[wanted.type].text);
}

bool buffer_format_parse(struct scanner *scanner, const struct target *target, uint32_t *value) {
    if (!scan_take(scanner, '['))
        return scan_unsigned(scanner, "the format", 0, LAST_FORMAT, value);
    return (at_prefix(scanner, "BUF_FMT") ? scan_unified_name(scanner, target, value)
                                          : scan_pair(scanner, target, value)) &&
           scan_require(scanner, ']');
}

char *buffer_format_print(char *out, const struct target *target, uint32_t value) {
    struct pair pair = {field_get(value, 0, TYPE_SHIFT), field_get(value, TYPE_SHIFT, 3)};
    if (target_in(target, FROM_GFX10))
        return pair_at(target, value, &pair)
                   ? put_string(put_unified_name(put_string(out, "["), pair), "]")
                   : put_decimal(out, value);
    const bool shows_type = pair.type != UNORM;
    out = put_string(out, "[");
    if (pair.layout != LAYOUT_8 || !shows_type)
        out = put_string(put_name(out, target, &layout_set, pair.layout), shows_type ? "," : "");
    if (shows_type)
        out = put_name(out, target, &type_set, pair.type);
    return put_string(out, "]");
}
