#include "record/retarget.h"

#include "record/record.h"

bool probe_retarget(cop_probe *probe, const struct target_id *id, unsigned *dropped,
                    cop_message *error) {
    int32_t *const value = probe->settings.value;
    cop_message unused;
    if (probe->target.target)
        value[SETTING_WAVE] = (int32_t)probe_wave(probe);
    probe->target = *id;
    if (has_refused_target(probe))
        buffer_clear(&probe->refused);
    for (enum setting mode = FIRST_MODE; mode < SETTING_COUNT; mode++) {
        if (value[mode] != UNSET && !target_in(id->target, setting_infos[mode].families)) {
            value[mode] = UNSET;
            *dropped |= 1U << mode;
        }
    }
    if (target_check_wave(id->target, probe_wave(probe), &unused))
        return true;
    if (!probe->rows.size &&
        cop_probe_set_rows(probe, probe_rows(probe), cop_probe_row_count(probe), error) != COP_OK)
        return false;
    value[SETTING_WAVE] = UNSET;
    *dropped |= 1U << SETTING_WAVE;
    return true;
}
