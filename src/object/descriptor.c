#include "object/descriptor.h"

/* gfx9 allocates VCC, FLAT_SCRATCH and XNACK_MASK after a kernel's own SGPRs. */
enum { GFX9_NAMED_SGPRS = 6, VCC_SGPRS = 2 };
enum { NAMED_BARRIERS_SHIFT = 14, NAMED_BARRIERS_WIDTH = 3 }; /* in rsrc3 */

static uint32_t vgpr_granule(const struct target *target, unsigned wave) {
    return target->family->vgpr_granule * target_default_wave(target) / wave;
}

static uint32_t allocated_vectors(const struct target *target,
                                  const struct descriptor *descriptor) {
    return (field_get(descriptor->rsrc1, 0, 6) + 1) *
           vgpr_granule(target, descriptor_wave(target, descriptor));
}

struct settings descriptor_settings(const struct target *target,
                                    const struct descriptor *descriptor) {
    struct settings settings = settings_unset();
    settings.value[SETTING_WAVE] = (int32_t)descriptor_wave(target, descriptor);
    settings.value[SETTING_LDS] = (int32_t)MIN(descriptor->lds, INT32_MAX);
    for (enum setting mode = FIRST_MODE; mode < SETTING_COUNT; mode++) {
        const struct setting_info *const info = &setting_infos[mode];
        if (target_in(target, info->families))
            settings.value[mode] = (int32_t)field_get(descriptor->rsrc1, info->shift, info->width);
    }
    return settings;
}

struct registers descriptor_registers(const struct target *target,
                                      const struct descriptor *descriptor) {
    const uint32_t vectors = allocated_vectors(target, descriptor);
    struct registers registers = {vectors, target_in(target, GFX908) ? vectors : 0,
                                  target->family->sgprs};
    if (target_in(target, WITH_UNIFIED_AGPRS)) {
        registers.vgprs = MIN(vectors, 4 * (field_get(descriptor->rsrc3, 0, 6) + 1));
        registers.agprs = vectors - registers.vgprs;
    }
    if (target_in(target, ANY_GFX9))
        registers.sgprs = 8 * (field_get(descriptor->rsrc1, 6, 4) + 1) - GFX9_NAMED_SGPRS;
    if (target_in(target, GFX125X))
        registers.named_barriers =
            NAMED_BARRIER_GRANULE *
            field_get(descriptor->rsrc3, NAMED_BARRIERS_SHIFT, NAMED_BARRIERS_WIDTH);
    return registers;
}

uint32_t total_vector_registers(const struct target *target, struct registers registers) {
    if (target_in(target, WITH_UNIFIED_AGPRS) && registers.agprs)
        return round_up(registers.vgprs, 4) + registers.agprs;
    return MAX(registers.vgprs, registers.agprs);
}

uint32_t total_scalar_registers(const struct target *target, struct registers registers) {
    return registers.sgprs + (target_in(target, ANY_GFX9) ? GFX9_NAMED_SGPRS : VCC_SGPRS);
}

static void set_registers(const struct target *target, struct descriptor *descriptor,
                          struct registers registers) {
    const uint32_t granule = vgpr_granule(target, descriptor_wave(target, descriptor));
    const uint32_t vectors = MAX(total_vector_registers(target, registers), 1);
    descriptor->rsrc1 = field_set(descriptor->rsrc1, 0, 6, divide_up(vectors, granule) - 1);
    if (target_in(target, WITH_UNIFIED_AGPRS))
        descriptor->rsrc3 =
            field_set(descriptor->rsrc3, 0, 6, divide_up(MAX(registers.vgprs, 1), 4) - 1);
    if (target_in(target, ANY_GFX9))
        descriptor->rsrc1 = field_set(descriptor->rsrc1, 6, 4,
                                      divide_up(total_scalar_registers(target, registers), 8) - 1);
    if (target_in(target, GFX125X))
        descriptor->rsrc3 = field_set(descriptor->rsrc3, NAMED_BARRIERS_SHIFT, NAMED_BARRIERS_WIDTH,
                                      divide_up(registers.named_barriers, NAMED_BARRIER_GRANULE));
}

void descriptor_raise(const struct target *target, struct descriptor *descriptor,
                      struct registers least, bool uses_agprs) {
    const struct registers old = descriptor_registers(target, descriptor);
    const bool only_rounding = !uses_agprs && old.agprs <= 4 && least.vgprs > old.vgprs;
    const uint32_t agprs = MAX(only_rounding ? 0 : old.agprs, least.agprs);
    if (least.vgprs > old.vgprs || least.agprs > old.agprs || least.sgprs > old.sgprs ||
        least.named_barriers > old.named_barriers)
        set_registers(target, descriptor,
                      (struct registers){MAX(old.vgprs, least.vgprs), MIN(agprs, 256),
                                         MAX(old.sgprs, least.sgprs),
                                         MAX(old.named_barriers, least.named_barriers)});
}

/* The VGPR field counts in units that depend on the wave size. */
static void set_wave(const struct target *target, struct descriptor *descriptor, int32_t wave) {
    const struct registers registers = descriptor_registers(target, descriptor);
    descriptor->properties ^= PROPERTY_WAVE32;
    if (wave == 32 && target_in(target, ANY_GFX10 | GFX11XX))
        descriptor->rsrc3 = field_set(descriptor->rsrc3, 0, 4, 0); /* VGPRs that halves share */
    set_registers(target, descriptor, registers);
}

void descriptor_update(const struct target *target, struct descriptor *descriptor,
                       const struct settings *settings, const struct registers *registers) {
    const int32_t *const value = settings->value;
    if (value[SETTING_WAVE] != UNSET &&
        value[SETTING_WAVE] != (int32_t)descriptor_wave(target, descriptor))
        set_wave(target, descriptor, value[SETTING_WAVE]);
    if (value[SETTING_LDS] != UNSET)
        descriptor->lds = (uint32_t)value[SETTING_LDS];
    for (enum setting mode = FIRST_MODE; mode < SETTING_COUNT; mode++)
        if (value[mode] != UNSET)
            descriptor->rsrc1 = field_set(descriptor->rsrc1, setting_infos[mode].shift,
                                          setting_infos[mode].width, (uint32_t)value[mode]);
    if (registers)
        set_registers(target, descriptor, *registers);
}

uint32_t descriptor_max_group(const struct target *target, const struct descriptor *descriptor) {
    const uint32_t wave = descriptor_wave(target, descriptor);
    const uint32_t widening = wave / target_default_wave(target);
    /* From gfx103x, the hardware hands out its file in 64ths, whatever the descriptor's unit. */
    const uint32_t unit = target_in(target, FROM_GFX11 | GFX103X)
                              ? target->vgpr_file / 64 / widening
                              : vgpr_granule(target, wave);
    const uint32_t waves_in_simd =
        target->vgpr_file / widening / round_up(allocated_vectors(target, descriptor), unit);
    const bool half_wgp = target_in(target, WITH_WGP_MODE) && !(descriptor->rsrc1 & RSRC1_WGP_MODE);
    return MIN(MAX_GROUP_LANES, (half_wgp ? 2 : 4) * waves_in_simd * wave);
}
