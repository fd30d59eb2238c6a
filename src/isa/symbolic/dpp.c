/* The controls of DPP, which say what lane each lane reads. */
#include "isa/dpp.h"
#include "isa/symbolic/kinds.h"
#include "isa/symbolic/names.h"

enum argument { NO_ARGUMENT, LANE_LIST, NUMBER };

/* clang-format off */
/* The numbers from `low` to `high` give the codes from `first` up. */
static const struct control {
    char name[16];
    uint16_t first;
    uint8_t argument, low, high;
    uint16_t families;
} controls[] = {
    {"quad_perm",       0,                   LANE_LIST,   0,  255, EVERY_FAMILY},
    {"row_shl",         DPP_ROW_SHL + 1,     NUMBER,      1,  15,  EVERY_FAMILY},
    {"row_shr",         DPP_ROW_SHR + 1,     NUMBER,      1,  15,  EVERY_FAMILY},
    {"row_ror",         DPP_ROW_ROR + 1,     NUMBER,      1,  15,  EVERY_FAMILY},
    {"wave_shl",        DPP_WAVE_SHL,        NUMBER,      1,  1,   ANY_GFX9},
    {"wave_rol",        DPP_WAVE_ROL,        NUMBER,      1,  1,   ANY_GFX9},
    {"wave_shr",        DPP_WAVE_SHR,        NUMBER,      1,  1,   ANY_GFX9},
    {"wave_ror",        DPP_WAVE_ROR,        NUMBER,      1,  1,   ANY_GFX9},
    {"row_mirror",      DPP_ROW_MIRROR,      NO_ARGUMENT, 0,  0,   EVERY_FAMILY},
    {"row_half_mirror", DPP_ROW_HALF_MIRROR, NO_ARGUMENT, 0,  0,   EVERY_FAMILY},
    {"row_bcast",       DPP_ROW_BCAST15,     NUMBER,      15, 15,  ANY_GFX9},
    {"row_bcast",       DPP_ROW_BCAST31,     NUMBER,      31, 31,  ANY_GFX9},
    {"row_newbcast",    DPP_ROW_SHARE,       NUMBER,      0,  15,  GFX90A | GFX942 | GFX950},
    {"row_share",       DPP_ROW_SHARE,       NUMBER,      0,  15,  FROM_GFX10},
    {"row_xmask",       DPP_ROW_XMASK,       NUMBER,      0,  15,  FROM_GFX10},
};
/* clang-format on */

static const struct control *const controls_end = controls + COUNT_OF(controls);

/* Reads a list such as [3,2,1,0], which has 1 << `width` entries of `width` bits each. */
static bool scan_lanes(struct scanner *scanner, unsigned width, uint32_t *value) {
    const unsigned count = 1U << width;
    *value = 0;
    if (!scan_require(scanner, '['))
        return false;
    for (uint32_t i = 0, lane = 0; i < count; i++) {
        if (!scan_unsigned(scanner, "the lane", 0, count - 1, &lane))
            return false;
        *value |= lane << i * width;
        if (scan_peek(scanner) == (i + 1 < count ? ']' : ','))
            return scan_refuse(scanner, scanner->at,
                               "the list must have %u lanes\ngive each lane of a group of %u the "
                               "lane that it reads",
                               count, count);
        if (!scan_require(scanner, i + 1 < count ? ',' : ']'))
            return false;
    }
    return true;
}

static char *put_lanes(char *out, unsigned width, uint32_t value) {
    for (unsigned i = 0; i < 1U << width; i++) {
        *out++ = i ? ',' : '[';
        *out++ = (char)('0' + field_get(value, i * width, width));
    }
    return put_string(out, "]");
}

bool dpp8_parse(struct scanner *scanner, const struct target *target, uint32_t *value) {
    (void)target;
    return scan_lanes(scanner, 3, value);
}

char *dpp8_print(char *out, const struct target *target, uint32_t value) {
    (void)target;
    return put_lanes(out, 3, value);
}

static const struct control *find_control(const struct control *from, struct text name) {
    if (!name.length || name.length >= sizeof from->name)
        return NULL;
    /* Most names start alike, so the last letter is compared first. */
    const char last = to_lower(name.start[name.length - 1]);
    for (; from < controls_end; from++)
        if (from->name[name.length - 1] == last && text_is(name, from->name))
            return from;
    return NULL;
}

bool is_dpp_control_name(struct text name) {
    return find_control(controls, name) != NULL;
}

static bool scan_number(struct scanner *scanner, const struct control *control, uint32_t *value) {
    const struct control *const second = find_control(control + 1, text_of(control->name));
    scan_peek(scanner);
    const char *const place = scanner->at;
    uint32_t number = 0;
    if (!scan_unsigned(scanner, control->name, control->low, (second ? second : control)->high,
                       &number))
        return false;
    if (second && number > control->high) {
        if (number < second->low)
            return scan_refuse(scanner, place, "%s cannot be %u\nuse %u or %u", control->name,
                               number, control->low, second->low);
        control = second;
    }
    *value = control->first + number - control->low;
    return true;
}

bool dpp_control_parse(struct scanner *scanner, const struct target *target, uint32_t *value) {
    const struct text name = scan_name(scanner);
    const struct control *const control = find_control(controls, name);
    char list[FAMILIES_TEXT_SIZE];
    if (!control)
        return scan_refuse(scanner, name.start,
                           "expected a DPP control\nuse one such as quad_perm:[0,1,2,3] or "
                           "row_shr:1");
    if (!target_in(target, control->families))
        return scan_refuse(scanner, name.start, "%s has no DPP control %s\nit exists on %s",
                           target->name, control->name, families_format(control->families, list));
    *value = control->first;
    if (control->argument == NO_ARGUMENT)
        return true;
    return scan_require(scanner, ':') &&
           (control->argument == LANE_LIST ? scan_lanes(scanner, 2, value)
                                           : scan_number(scanner, control, value));
}

char *dpp_control_print(char *out, const struct target *target, uint32_t value) {
    for (const struct control *control = controls; control < controls_end; control++) {
        const uint32_t number = value - control->first + control->low;
        if (value < control->first || number > control->high ||
            !target_in(target, control->families))
            continue;
        out = put_string(out, control->name);
        if (control->argument == NO_ARGUMENT)
            return out;
        out = put_string(out, ":");
        return control->argument == LANE_LIST ? put_lanes(out, 2, value) : put_decimal(out, number);
    }
    return NULL;
}
