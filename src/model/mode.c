#include "model/mode.h"

#include "isa/numbers.h"
#include "model/alu/evaluate.h"

enum {
    ROUNDING_BITS = 0xf,
    DENORMAL_BITS = 0xf0,
    DX10_CLAMP_BIT = 1 << 8,
    IEEE_BIT = 1 << 9,
    VGPR_BANK_BITS = 0xff000, /* on gfx125x */
    FP16_OVERFLOW_BIT = 1 << 23,
};

/* The bits that the model obeys. It does not know which of the others can be set. */
static uint32_t modelled_bits(const struct target *target) {
    return ROUNDING_BITS | DENORMAL_BITS | FP16_OVERFLOW_BIT |
           (target_in(target, UNTIL_GFX11) ? DX10_CLAMP_BIT | IEEE_BIT : 0U) |
           (target_in(target, ANY_GFX9)
                ? MODE_INDEXES_VGPRS | MODE_SKIPS_VECTORS | UINT32_MAX << MODE_FORKS_SHIFT
                : 0U);
}

static void set_mode(struct model *model, uint32_t mode) {
    const bool is_fixed = target_in(model->isa.target, FROM_GFX12);
    const uint32_t modelled = mode & modelled_bits(model->isa.target);
    model->wave->mode = mode;
    model->wave->vector_modes = modelled & (MODE_INDEXES_VGPRS | MODE_SKIPS_VECTORS);
    model->wave->modes = (struct modes){
        .round32 = (uint8_t)field_get(mode, 0, 2),
        .round16 = (uint8_t)field_get(mode, 2, 2),
        .denorm32 = (uint8_t)field_get(mode, 4, 2),
        .denorm16 = (uint8_t)field_get(mode, 6, 2),
        .dx10_clamp = is_fixed || (mode & DX10_CLAMP_BIT),
        .ieee = is_fixed || (mode & IEEE_BIT),
        .fp16_overflow = mode & FP16_OVERFLOW_BIT,
    };
}

void mode_start(struct model *model) {
    const int32_t *const value = model->settings.value;
    const uint32_t mode = (uint32_t)(value[SETTING_ROUND32] | value[SETTING_ROUND16] << 2 |
                                     value[SETTING_DENORM32] << 4 | value[SETTING_DENORM16] << 6 |
                                     (value[SETTING_DX10_CLAMP] == 1 ? DX10_CLAMP_BIT : 0) |
                                     (value[SETTING_IEEE] == 1 ? IEEE_BIT : 0) |
                                     (value[SETTING_FP16_OVERFLOW] == 1 ? FP16_OVERFLOW_BIT : 0));
    set_mode(model, mode);
}

static bool refuse_banks(struct model *model) {
    return refuse_unmodelled(model, "the use of VGPRs above v255");
}

static bool change_mode(struct model *model, uint32_t bits, struct scalar value) {
    const uint32_t given = (uint32_t)(value.value | value.unknown) & bits;
    if (target_in(model->isa.target, GFX125X) && (given & VGPR_BANK_BITS))
        return refuse_banks(model);
    value.unknown &= bits & modelled_bits(model->isa.target);
    if (can_steer(model, value))
        set_mode(model, (model->wave->mode & ~bits) |
                            (value.unknown ? (uint32_t)value.value & bits : given));
    return true;
}

/* The operand of s_getreg and s_setreg. */
struct hardware_field {
    unsigned id;
    unsigned shift;
    unsigned width;
};

static struct hardware_field field_named(const struct insn *insn) {
    const uint32_t operand = insn_field(insn, FIELD_IMMEDIATE);
    return (struct hardware_field){field_get(operand, 0, 6), field_get(operand, 6, 5),
                                   field_get(operand, 11, 5) + 1};
}

static void get_register(struct model *model, const struct prepared_insn *prepared) {
    enum { CLUSTER_ID_BITS = 0xf << 6 }; /* 0, since cop launches no clusters */
    const struct target *const target = model->isa.target;
    const struct hardware_field field = field_named(&prepared->insn);
    const uint32_t mode = model->wave->mode;
    struct scalar whole = {0, UINT32_MAX};
    if (field.id == HWREG_MODE)
        whole = (struct scalar){mode, mode & ~modelled_bits(target)};
    else if (field.id == HWREG_CLUSTER && target_in(target, GFX125X))
        whole.unknown &= ~(uint64_t)CLUSTER_ID_BITS;
    struct scalar part = scalar_bits(whole, field.shift, field.width);
    part.cause = part.unknown ? cause_here(model, CAUSE_HARDWARE_STATE, 0) : 0;
    write_scalar(model, prepared->result, part);
}

static bool set_register(struct model *model, const struct prepared_insn *prepared) {
    const struct hardware_field field = field_named(&prepared->insn);
    if (field.id == HWREG_SCHEDULING_MODE && target_in(model->isa.target, FROM_GFX12))
        return true;
    if (field.id != HWREG_MODE)
        return refuse_unmodelled(model, "setting a hardware register other than MODE");
    return change_mode(
        model, (uint32_t)(low_bits(field.width) << field.shift),
        scalar_join(known(0), read_uniform(model, &prepared->sources[0]), field.shift));
}

static void set_m0_bits(struct model *model, unsigned shift, unsigned width, struct scalar value) {
    const struct operand m0 = {REG_M0, 1};
    const struct scalar kept = alu_track(PRIMITIVE_AND_NOT, ELEMENT_U32, read_scalar(model, m0),
                                         known(low_bits(width) << shift));
    write_scalar(model, m0, scalar_join(kept, scalar_bits(value, 0, width), shift));
}

bool execute_mode(struct model *model, const struct prepared_insn *prepared) {
    const uint32_t immediate = insn_field(&prepared->insn, FIELD_IMMEDIATE);
    const struct source *const sources = prepared->sources;
    switch (prepared->meaning->variant) {
    case MODE_GET: get_register(model, prepared); return true;
    case MODE_SET: return set_register(model, prepared);
    case MODE_ROUNDING: return change_mode(model, ROUNDING_BITS, known(immediate));
    case MODE_DENORMALS: return change_mode(model, DENORMAL_BITS, known(immediate << 4));
    case MODE_INDEX_ON:
        set_m0_bits(model, 0, 8, read_uniform(model, &sources[0]));
        set_m0_bits(model, 12, 4, known(immediate));
        return change_mode(model, MODE_INDEXES_VGPRS, known(UINT32_MAX));
    case MODE_INDEX_OFF: return change_mode(model, MODE_INDEXES_VGPRS, known(0));
    case MODE_INDEX: set_m0_bits(model, 0, 8, read_uniform(model, &sources[0])); return true;
    case MODE_INDEXED_OPERANDS: set_m0_bits(model, 12, 4, known(immediate)); return true;
    case MODE_SKIP: {
        const struct scalar bit =
            alu_track(PRIMITIVE_SHR, ELEMENT_U32, read_uniform(model, &sources[0]),
                      read_uniform(model, &sources[1]));
        return change_mode(model, MODE_SKIPS_VECTORS, scalar_extend(bit, 1, true));
    }
    default: return !(immediate & 0xff) || refuse_banks(model);
    }
}
