#include "inspect/descriptor_fields.h"

#include "object/code_object.h"

enum {
    RSRC1 = offsetof(struct descriptor, rsrc1),
    RSRC2 = offsetof(struct descriptor, rsrc2),
    RSRC3 = offsetof(struct descriptor, rsrc3),
    PROPERTIES = offsetof(struct descriptor, properties), /* and the preload, in the high half */
};

/* The fields that are plain bits. Source: LLVM's AMDGPUUsage. */
/* clang-format off */
static const struct bit_field {
    const char *name;
    enum field_group group;
    uint16_t families;
    uint8_t word_at, shift, width;
} bit_fields[] = {
    {"user_sgprs",             GROUP_REGISTERS, EVERY_FAMILY & ~GFX125X, RSRC2, 1,  5},
    {"user_sgprs",             GROUP_REGISTERS, GFX125X,             RSRC2,      1,  6},
    {"workitem_id",            GROUP_SETUP,   EVERY_FAMILY,          RSRC2,      11, 2},
    {"exceptions",             GROUP_SETUP,   EVERY_FAMILY,          RSRC2,      24, 7},
    {"kernarg_preload_length", GROUP_SETUP,   WITH_EVEN_TUPLES,      PROPERTIES, 16, 7},
    {"kernarg_preload_offset", GROUP_SETUP,   WITH_EVEN_TUPLES,      PROPERTIES, 23, 9},
    {"shared_vgpr_count",      GROUP_SETUP,   ANY_GFX10 | GFX11XX,   RSRC3,      0,  4},
    {"inst_pref_size",         GROUP_SETUP,   GFX11XX,               RSRC3,      4,  6},
    {"inst_pref_size",         GROUP_SETUP,   FROM_GFX12,            RSRC3,      4,  8},
    {"named_barrier_count",    GROUP_SETUP,   GFX125X,               RSRC3,      14, 3},
    {"private_segment_buffer", GROUP_ENABLES, EVERY_FAMILY,          PROPERTIES, 0,  1},
    {"dispatch_ptr",           GROUP_ENABLES, EVERY_FAMILY,          PROPERTIES, 1,  1},
    {"queue_ptr",              GROUP_ENABLES, EVERY_FAMILY,          PROPERTIES, 2,  1},
    {"kernarg_segment_ptr",    GROUP_ENABLES, EVERY_FAMILY,          PROPERTIES, 3,  1},
    {"dispatch_id",            GROUP_ENABLES, EVERY_FAMILY,          PROPERTIES, 4,  1},
    {"flat_scratch_init",      GROUP_ENABLES, EVERY_FAMILY,          PROPERTIES, 5,  1},
    {"private_segment_size",   GROUP_ENABLES, EVERY_FAMILY,          PROPERTIES, 6,  1},
    {"workgroup_id_x",         GROUP_ENABLES, EVERY_FAMILY,          RSRC2,      7,  1},
    {"workgroup_id_y",         GROUP_ENABLES, EVERY_FAMILY,          RSRC2,      8,  1},
    {"workgroup_id_z",         GROUP_ENABLES, EVERY_FAMILY,          RSRC2,      9,  1},
    {"workgroup_info",         GROUP_ENABLES, EVERY_FAMILY,          RSRC2,      10, 1},
    {"private_segment",        GROUP_ENABLES, EVERY_FAMILY,          RSRC2,      0,  1},
    {"dynamic_stack",          GROUP_ENABLES, EVERY_FAMILY,          PROPERTIES, 11, 1},
    {"tg_split",               GROUP_ENABLES, WITH_UNIFIED_AGPRS,    RSRC3,      16, 1},
    {"round_robin",            GROUP_ENABLES, FROM_GFX12,            RSRC1,      21, 1},
    {"wgp_mode",               GROUP_ENABLES, WITH_WGP_MODE,         RSRC1,      29, 1},
    {"memory_ordered",         GROUP_ENABLES, FROM_GFX10,            RSRC1,      30, 1},
    {"forward_progress",       GROUP_ENABLES, FROM_GFX10,            RSRC1,      31, 1},
    {"rsrc1",                  GROUP_WORDS,   EVERY_FAMILY,          RSRC1,      0,  32},
    {"rsrc2",                  GROUP_WORDS,   EVERY_FAMILY,          RSRC2,      0,  32},
    {"rsrc3",                  GROUP_WORDS,   EVERY_FAMILY,          RSRC3,      0,  32},
    {"properties",             GROUP_WORDS,   EVERY_FAMILY,          PROPERTIES, 0,  16},
};
/* clang-format on */

static struct descriptor_field *add_bit_fields(const struct target *target,
                                               const struct descriptor *descriptor,
                                               enum field_group first, enum field_group last,
                                               struct descriptor_field *out) {
    for (const struct bit_field *field = bit_fields; field < bit_fields + COUNT_OF(bit_fields);
         field++)
        if (field->group >= first && field->group <= last && target_in(target, field->families))
            *out++ = (struct descriptor_field){
                field->name, field->group,
                field_get(load32((const uint8_t *)descriptor + field->word_at), field->shift,
                          field->width)};
    return out;
}

size_t descriptor_fields(const struct target *target, const struct descriptor *descriptor,
                         struct descriptor_field fields[MOST_DESCRIPTOR_FIELDS]) {
    struct descriptor_field *out = fields;
    if (target != &unknown_target)
        *out++ =
            (struct descriptor_field){"wave", GROUP_SIZES, descriptor_wave(target, descriptor)};
    *out++ = (struct descriptor_field){"lds", GROUP_SIZES, descriptor->lds};
    *out++ = (struct descriptor_field){"scratch", GROUP_SIZES, descriptor->scratch};
    *out++ = (struct descriptor_field){"kernarg_size", GROUP_SIZES, descriptor->kernarg_size};
    if (target == &unknown_target) /* what the other bits mean changes with the generation */
        return (size_t)(out - fields);
    const struct settings settings = descriptor_settings(target, descriptor);
    const struct registers registers = descriptor_registers(target, descriptor);
    *out++ = (struct descriptor_field){"vgprs", GROUP_REGISTERS, registers.vgprs};
    if (target_in(target, WITH_AGPRS))
        *out++ = (struct descriptor_field){"agprs", GROUP_REGISTERS, registers.agprs};
    if (target_in(target, ANY_GFX9)) /* later GPUs give every wave all of them */
        *out++ = (struct descriptor_field){"sgprs", GROUP_REGISTERS,
                                           total_scalar_registers(target, registers)};
    out = add_bit_fields(target, descriptor, GROUP_REGISTERS, GROUP_REGISTERS, out);
    for (enum setting mode = FIRST_MODE; mode < SETTING_COUNT; mode++)
        if (settings.value[mode] != UNSET)
            *out++ = (struct descriptor_field){setting_infos[mode].key, GROUP_MODES,
                                               (uint32_t)settings.value[mode],
                                               setting_infos[mode].names[settings.value[mode]]};
    return (size_t)(add_bit_fields(target, descriptor, GROUP_SETUP, GROUP_WORDS, out) - fields);
}
