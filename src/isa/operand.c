#include "isa/operand.h"

/* clang-format off */
static const struct {
    const char *name;
    uint32_t f32;
    uint64_t f64;
} floats[] = {
    {"0.5", 0x3f000000, 0x3fe0000000000000}, {"-0.5", 0xbf000000, 0xbfe0000000000000},
    {"1.0", 0x3f800000, 0x3ff0000000000000}, {"-1.0", 0xbf800000, 0xbff0000000000000},
    {"2.0", 0x40000000, 0x4000000000000000}, {"-2.0", 0xc0000000, 0xc000000000000000},
    {"4.0", 0x40800000, 0x4010000000000000}, {"-4.0", 0xc0800000, 0xc010000000000000},
    {"0.15915494", 0x3e22f983, 0x3fc45f306dc9c882},
};

/* Of two names for one register, the first is printed. */
static const struct named_register named_registers[] = {
    {"vcc", REG_VCC, 2, EVERY_FAMILY},
    {"vcc_lo", REG_VCC, 1, EVERY_FAMILY},       {"vcc_hi", REG_VCC + 1, 1, EVERY_FAMILY},
    {"exec", REG_EXEC, 2, EVERY_FAMILY},
    {"exec_lo", REG_EXEC, 1, EVERY_FAMILY},     {"exec_hi", REG_EXEC + 1, 1, EVERY_FAMILY},
    {"m0", REG_M0, 1, EVERY_FAMILY},            {"null", REG_NULL, 0, FROM_GFX10},
    {"flat_scratch", 102, 2, ANY_GFX9},
    {"flat_scratch_lo", 102, 1, ANY_GFX9},      {"flat_scratch_hi", 103, 1, ANY_GFX9},
    {"xnack_mask", 104, 2, ANY_GFX9},
    {"xnack_mask_lo", 104, 1, ANY_GFX9},        {"xnack_mask_hi", 105, 1, ANY_GFX9},
    {"src_flat_scratch_base_lo", 230, 0, GFX125X},
    {"src_flat_scratch_base_hi", 231, 1, GFX125X},
    {"src_shared_base", 235, 0, EVERY_FAMILY},  {"shared_base", 235, 0, EVERY_FAMILY},
    {"src_shared_limit", 236, 0, EVERY_FAMILY}, {"shared_limit", 236, 0, EVERY_FAMILY},
    {"src_private_base", 237, 0, EVERY_FAMILY}, {"private_base", 237, 0, EVERY_FAMILY},
    {"src_private_limit", 238, 0, EVERY_FAMILY}, {"private_limit", 238, 0, EVERY_FAMILY},
    {"src_pops_exiting_wave_id", 239, 0, UNTIL_GFX10},
    {"pops_exiting_wave_id", 239, 0, UNTIL_GFX10},
    {"src_vccz", SOURCE_VCCZ, 0, UNTIL_GFX10},   {"vccz", SOURCE_VCCZ, 0, UNTIL_GFX10},
    {"src_execz", SOURCE_EXECZ, 0, UNTIL_GFX10}, {"execz", SOURCE_EXECZ, 0, UNTIL_GFX10},
    {"src_lds_direct", SOURCE_LDS_DIRECT, 1, WITH_LDS_DIRECT},
    {"lds_direct", SOURCE_LDS_DIRECT, 1, WITH_LDS_DIRECT},
    {"src_scc", SOURCE_SCC, 0, EVERY_FAMILY},    {"scc", SOURCE_SCC, 0, EVERY_FAMILY},
};
/* clang-format on */

uint64_t inline_constant_value(unsigned code, unsigned count) {
    if (code >= CONSTANT_FLOATS)
        return count == 2 ? floats[code - CONSTANT_FLOATS].f64 : floats[code - CONSTANT_FLOATS].f32;
    const uint64_t value =
        code < CONSTANT_MINUS_ONE ? code - CONSTANT_ZERO : ~(uint64_t)(code - CONSTANT_MINUS_ONE);
    return value & low_bits(32 * count);
}

unsigned inline_constant_for(uint64_t bits, unsigned count) {
    const int64_t value = count == 2 ? (int64_t)bits : (int32_t)bits;
    if (value >= -16 && value <= 64)
        return (unsigned)(value >= 0 ? CONSTANT_ZERO + value : CONSTANT_MINUS_ONE - 1 - value);
    for (unsigned i = 0; i < COUNT_OF(floats); i++)
        if (count == 2 ? bits == floats[i].f64 : (uint32_t)bits == floats[i].f32)
            return CONSTANT_FLOATS + i;
    return LITERAL;
}

const struct named_register *register_by_name(struct text name) {
    for (size_t i = 0; i < COUNT_OF(named_registers); i++)
        if (text_is(name, named_registers[i].name))
            return &named_registers[i];
    return NULL;
}

static const char *special_name(const struct target *target, struct operand operand) {
    for (size_t i = 0; i < COUNT_OF(named_registers); i++) {
        const struct named_register *const named = &named_registers[i];
        if (named->code == operand.code && target_in(target, named->families) &&
            (!named->count || named->count == operand.count))
            return named->name;
    }
    return NULL;
}

static bool is_ttmp(unsigned code) {
    return code >= REG_TTMP0 && code < REG_M0;
}

bool scalar_register_exists(const struct target *target, struct operand operand) {
    if (operand.code < target->family->sgprs || is_ttmp(operand.code))
        return operand.count == 1 || operand.code % 2 == 0;
    return special_name(target, operand) != NULL;
}

static char *put_constant(char *out, struct operand operand) {
    if (operand.code == CONSTANT_FLOATS + 8 && operand.count == 2)
        return put_string(out, "0.15915494309189532");
    if (operand.code >= CONSTANT_FLOATS)
        return put_string(out, floats[operand.code - CONSTANT_FLOATS].name);
    if (operand.code < CONSTANT_MINUS_ONE)
        return put_decimal(out, operand.code - CONSTANT_ZERO);
    return put_decimal(put_string(out, "-"), operand.code - CONSTANT_MINUS_ONE + 1U);
}

char *put_operand(char *out, const struct target *target, struct operand operand) {
    if (operand.code >= REG_V0) {
        *out++ = is_agpr(operand.code) ? 'a' : 'v';
        return put_register_range(out, operand.code % 256, operand.count);
    }
    if (is_inline_constant(operand.code))
        return put_constant(out, operand);
    if (is_ttmp(operand.code))
        return put_register_range(put_string(out, "ttmp"), operand.code - REG_TTMP0, operand.count);
    const char *const name =
        operand.code < target->family->sgprs ? NULL : special_name(target, operand);
    return name ? put_string(out, name)
                : put_register_range(put_string(out, "s"), operand.code, operand.count);
}

struct operand_name operand_name(const struct target *target, struct operand operand) {
    struct operand_name name;
    *(is_literal(operand.code) ? put_string(name.text, "a literal")
                               : put_operand(name.text, target, operand)) = '\0';
    return name;
}
