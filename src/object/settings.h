/* The settings that a kernel's descriptor holds. */
#ifndef OBJECT_SETTINGS_H
#define OBJECT_SETTINGS_H

#include "isa/target.h"

enum setting {
    SETTING_WAVE,
    SETTING_LDS,
    SETTING_DENORM32,
    SETTING_DENORM16,
    SETTING_ROUND32,
    SETTING_ROUND16,
    SETTING_IEEE,
    SETTING_DX10_CLAMP,
    SETTING_FP16_OVERFLOW,
    SETTING_COUNT,
    FIRST_MODE = SETTING_DENORM32,
};

enum { UNSET = -1 };

struct settings {
    int32_t value[SETTING_COUNT]; /* UNSET where not given, or where the target lacks it */
};

struct setting_info {
    const char *key;    /* in records */
    const char *option; /* on the command line */
    uint16_t families;
    int32_t fallback;
    uint8_t shift, width;     /* of a mode, in the descriptor's rsrc1 */
    const char *const *names; /* of a mode's values */
};

extern const struct setting_info setting_infos[SETTING_COUNT];

static inline struct settings settings_unset(void) {
    struct settings settings;
    memset(&settings, 0xff, sizeof settings);
    return settings;
}

/* Reads a number or a name, in either case, and checks all that does not depend on the target. */
bool setting_parse(enum setting setting, const char *text, int32_t *value, cop_message *error);

/* Refuses a given setting that the target lacks, or a value beyond its limit. */
bool settings_check(const struct target *target, const struct settings *settings,
                    cop_message *error);

/* Gives every unset setting that the target has its default. */
void settings_complete(const struct target *target, struct settings *settings);

#endif
