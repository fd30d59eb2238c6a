/* Export targets, interpolation attributes and the dimensions of images. */
#include "isa/symbolic/kinds.h"
#include "isa/symbolic/names.h"

#include <strings.h>

/* clang-format off */
static const struct name export_targets[] = {
    {"mrt0", 0}, {"mrt1", 1}, {"mrt2", 2}, {"mrt3", 3},
    {"mrt4", 4}, {"mrt5", 5}, {"mrt6", 6}, {"mrt7", 7},
    {"mrtz", 8}, {"null", 9, UNTIL_GFX10},
    {"pos0", 12}, {"pos1", 13}, {"pos2", 14}, {"pos3", 15}, {"pos4", 16, FROM_GFX10},
    {"prim", 20, FROM_GFX10},
    {"dual_src_blend0", 21, FROM_GFX11}, {"dual_src_blend1", 22, FROM_GFX11},
#define PARAM(n) {"param" #n, 32 + (n), UNTIL_GFX10}
    PARAM(0),  PARAM(1),  PARAM(2),  PARAM(3),  PARAM(4),  PARAM(5),  PARAM(6),  PARAM(7),
    PARAM(8),  PARAM(9),  PARAM(10), PARAM(11), PARAM(12), PARAM(13), PARAM(14), PARAM(15),
    PARAM(16), PARAM(17), PARAM(18), PARAM(19), PARAM(20), PARAM(21), PARAM(22), PARAM(23),
    PARAM(24), PARAM(25), PARAM(26), PARAM(27), PARAM(28), PARAM(29), PARAM(30), PARAM(31),
};
static const struct name dims[] = {
    {"1D", 0}, {"2D", 1}, {"3D", 2}, {"CUBE", 3}, {"1D_ARRAY", 4}, {"2D_ARRAY", 5}, {"2D_MSAA", 6},
    {"2D_MSAA_ARRAY", 7}};
/* clang-format on */

static const struct name_set export_set = NAME_SET("export target", "", export_targets);
static const struct name_set dim_set = NAME_SET("image dimension", "SQ_RSRC_IMG_", dims);

bool export_target_parse(struct scanner *scanner, const struct target *target, uint32_t *value) {
    return scan_name_in(scanner, target, &export_set, value);
}

char *export_target_print(char *out, const struct target *target, uint32_t value) {
    return put_name(out, target, &export_set, value);
}

static const char channels[4] = {'x', 'y', 'z', 'w'};
enum { LAST_ATTRIBUTE = 32 };

bool attribute_parse(struct scanner *scanner, const struct target *target, uint32_t *value) {
    (void)target;
    const struct text name = scan_name(scanner);
    const bool has_prefix = text_starts_with(name, "attr");
    const char *const digits = name.start + (has_prefix ? strlen("attr") : 0);
    const char *at = digits;
    uint32_t number = 0;
    for (; is_digit(*at); at++)
        number = MIN(10 * number + digit_value(*at), LAST_ATTRIBUTE + 1);
    const bool has_shape = has_prefix && at > digits && at + 2 == text_end(name) && *at == '.';
    const char *const channel =
        has_shape ? memchr(channels, to_lower(at[1]), sizeof channels) : NULL;
    if (!channel)
        return scan_refuse(scanner, name.start,
                           "expected an attribute and its channel\nwrite it like attr0.x; the "
                           "channels are x, y, z and w");
    if (number > LAST_ATTRIBUTE)
        return scan_refuse(scanner, name.start, QUOTE " is out of range\nuse attr0 to attr%d",
                           QUOTED(name), LAST_ATTRIBUTE);
    *value = number << 2 | (uint32_t)(channel - channels);
    return true;
}

char *attribute_print(char *out, const struct target *target, uint32_t value) {
    (void)target;
    if (value >> 2 > LAST_ATTRIBUTE)
        return NULL;
    out = put_string(put_decimal(put_string(out, "attr"), value >> 2), ".");
    *out = channels[value & 3];
    return out + 1;
}

/* The prefix may be left out, so the name may start with a digit. Either case will do. */
bool dim_parse(struct scanner *scanner, const struct target *target, uint32_t *value) {
    scan_peek(scanner);
    const char *const start = scanner->at;
    while (is_name_part(*scanner->at))
        scanner->at++;
    const struct text text = text_between(start, scanner->at);
    struct text rest = text;
    text_take_prefix(&rest, dim_set.prefix);
    for (const struct name *dim = dims; dim < dims + COUNT_OF(dims); dim++) {
        if (strncasecmp(rest.start, dim->text, rest.length) == 0 && !dim->text[rest.length]) {
            *value = dim->value;
            return true;
        }
    }
    return refuse_name(scanner, target, &dim_set, text);
}

char *dim_print(char *out, const struct target *target, uint32_t value) {
    return put_name(out, target, &dim_set, value);
}
