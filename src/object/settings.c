#include "object/settings.h"

static const char *const denormals[] = {"flush", "keep-inputs", "keep-outputs", "keep"};
static const char *const roundings[] = {"nearest", "up", "down", "zero"};
static const char *const switches[] = {"off", "on"};

/* clang-format off */
const struct setting_info setting_infos[SETTING_COUNT] = {
    /* key            option           families   default  rsrc1  names */
    {"wave",          "wave",          EVERY_FAMILY, 0,    0,  0, NULL},
    {"lds",           "lds",           EVERY_FAMILY, 4096, 0,  0, NULL},
    {"denorm32",      "denorm32",      EVERY_FAMILY, 3,    16, 2, denormals},
    {"denorm16",      "denorm16",      EVERY_FAMILY, 3,    18, 2, denormals},
    {"round32",       "round32",       EVERY_FAMILY, 0,    12, 2, roundings},
    {"round16",       "round16",       EVERY_FAMILY, 0,    14, 2, roundings},
    {"ieee",          "ieee",          UNTIL_GFX11,  1,    23, 1, switches},
    {"dx10_clamp",    "dx10-clamp",    UNTIL_GFX11,  1,    21, 1, switches},
    {"fp16_overflow", "fp16-overflow", EVERY_FAMILY, 0,    26, 1, switches},
};

/* Other names that people know the values by. */
static const struct {
    const char *const *names;
    const char *name;
    int32_t value;
} synonyms[] = {
    {denormals, "flush-outputs", 1}, {denormals, "flush-inputs", 2}, {denormals, "preserve", 3},
    {denormals, "ftz", 0},
    {roundings, "nearest-even", 0},  {roundings, "rne", 0}, {roundings, "rtp", 1},
    {roundings, "rtn", 2},           {roundings, "rtz", 3}, {roundings, "toward-zero", 3},
    {switches, "false", 0},          {switches, "true", 1},
};
/* clang-format on */

static bool parse_mode(const struct setting_info *info, struct text text, int32_t *value,
                       cop_message *error) {
    const char *const *const names = info->names;
    uint64_t number;
    const bool is_number = text_to_unsigned(text, &number);
    for (*value = 0; *value < 1 << info->width; ++*value)
        if (is_number ? number == (uint64_t)*value : text_is(text, names[*value]))
            return true;
    for (size_t i = 0; i < COUNT_OF(synonyms); i++) {
        *value = synonyms[i].value;
        if (synonyms[i].names == names && text_is(text, synonyms[i].name))
            return true;
    }
    if (info->width == 1)
        return refuse(error, "%s cannot be '" QUOTE "'\nuse 0 or 1", info->option, QUOTED(text));
    return refuse(error, "%s cannot be '" QUOTE "'\nuse 0 to 3, or their names: %s, %s, %s, %s",
                  info->option, QUOTED(text), names[0], names[1], names[2], names[3]);
}

bool setting_parse(enum setting setting, const char *text, int32_t *value, cop_message *error) {
    const struct text given = text_trim(text_of(text));
    uint64_t number = 0;
    int32_t mode;
    if (setting >= FIRST_MODE) {
        if (!parse_mode(&setting_infos[setting], given, &mode, error))
            return false;
        *value = mode;
        return true;
    }
    const bool is_number = text_to_unsigned(given, &number);
    if (setting == SETTING_WAVE && (!is_number || (number != 32 && number != 64)))
        return refuse(error, "wave cannot be '" QUOTE "'\nuse 32 or 64", QUOTED(given));
    if (!is_number || number > INT32_MAX)
        return refuse(error,
                      "lds cannot be '" QUOTE "'\ngive a number of bytes, such as 4096, up to the "
                      "limit that 'cop targets' shows",
                      QUOTED(given));
    *value = (int32_t)number;
    return true;
}

bool settings_check(const struct target *target, const struct settings *settings,
                    cop_message *error) {
    const int32_t *const value = settings->value;
    if (value[SETTING_WAVE] != UNSET &&
        !target_check_wave(target, (unsigned)value[SETTING_WAVE], error))
        return false;
    if (value[SETTING_LDS] > (int32_t)target->family->max_lds)
        return refuse(error, "%d bytes of LDS are more than %s has\nuse --lds %u or less",
                      value[SETTING_LDS], target->name, target->family->max_lds);
    for (enum setting mode = FIRST_MODE; mode < SETTING_COUNT; mode++)
        if (value[mode] != UNSET && !target_in(target, setting_infos[mode].families))
            return refuse(error, "%s has no %s mode: gfx12 removed it\nleave out --%s",
                          target->name, setting_infos[mode].option, setting_infos[mode].option);
    return true;
}

void settings_complete(const struct target *target, struct settings *settings) {
    if (settings->value[SETTING_WAVE] == UNSET)
        settings->value[SETTING_WAVE] = (int32_t)target_default_wave(target);
    for (enum setting setting = SETTING_LDS; setting < SETTING_COUNT; setting++)
        if (settings->value[setting] == UNSET && target_in(target, setting_infos[setting].families))
            settings->value[setting] = setting_infos[setting].fallback;
}
