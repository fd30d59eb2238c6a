#include "isa/operand.h"

#include "isa/constant.h"

/* clang-format off */
static const struct named_register named_registers[] = {
    {"vcc",                      REG_VCC,           2, EVERY_FAMILY,    KIND_VCC},
    {"vcc_lo",                   REG_VCC,           1, EVERY_FAMILY,    KIND_VCC},
    {"vcc_hi",                   REG_VCC + 1,       1, EVERY_FAMILY,    KIND_NUMBERED},
    {"exec",                     REG_EXEC,          2, EVERY_FAMILY,    KIND_EXEC},
    {"exec_lo",                  REG_EXEC,          1, EVERY_FAMILY,    KIND_EXEC},
    {"exec_hi",                  REG_EXEC + 1,      1, EVERY_FAMILY,    KIND_EXEC},
    {"m0",                       REG_M0,            1, EVERY_FAMILY,    KIND_M0},
    {"null",                     REG_NULL,          0, FROM_GFX10,      KIND_NULL},
    {"flat_scratch",             102,               2, ANY_GFX9,        KIND_NUMBERED},
    {"flat_scratch_lo",          102,               1, ANY_GFX9,        KIND_NUMBERED},
    {"flat_scratch_hi",          103,               1, ANY_GFX9,        KIND_NUMBERED},
    {"xnack_mask",               104,               2, ANY_GFX9,        KIND_NUMBERED},
    {"xnack_mask_lo",            104,               1, ANY_GFX9,        KIND_NUMBERED},
    {"xnack_mask_hi",            105,               1, ANY_GFX9,        KIND_NUMBERED},
    {"src_flat_scratch_base_lo", 230,               0, GFX125X,         KIND_READ_ONLY},
    {"src_flat_scratch_base_hi", 231,               1, GFX125X,         KIND_READ_ONLY},
    {"src_shared_base",          235,               0, EVERY_FAMILY,    KIND_APERTURE},
    {"src_shared_limit",         236,               0, EVERY_FAMILY,    KIND_APERTURE},
    {"src_private_base",         237,               0, EVERY_FAMILY,    KIND_APERTURE},
    {"src_private_limit",        238,               0, EVERY_FAMILY,    KIND_APERTURE},
    {"src_pops_exiting_wave_id", 239,               0, UNTIL_GFX10,     KIND_READ_ONLY},
    {"src_vccz",                 SOURCE_VCCZ,       0, UNTIL_GFX10,     KIND_READ_ONLY},
    {"src_execz",                SOURCE_EXECZ,      0, UNTIL_GFX10,     KIND_READ_ONLY},
    {"src_scc",                  SOURCE_SCC,        0, EVERY_FAMILY,    KIND_READ_ONLY},
    {"src_lds_direct",           SOURCE_LDS_DIRECT, 1, WITH_LDS_DIRECT, KIND_LDS_DIRECT},
};
/* clang-format on */

const struct named_register *register_by_name(struct text name) {
    for (size_t i = 0; i < COUNT_OF(named_registers); i++) {
        const struct named_register *const named = &named_registers[i];
        /* All but the newest read-only registers may go without their "src_". */
        const bool has_short_name = named->code >= SCALAR_REGISTERS && named->families != GFX125X;
        if (text_is(name, named->name) || (has_short_name && text_is(name, named->name + 4)))
            return named;
    }
    return NULL;
}

static const struct named_register *register_by_code(const struct target *target,
                                                     struct operand operand) {
    for (size_t i = 0; i < COUNT_OF(named_registers); i++) {
        const struct named_register *const named = &named_registers[i];
        if (named->code == operand.code && target_in(target, named->families) &&
            (!named->count || named->count == operand.count))
            return named;
    }
    return NULL;
}

static bool is_ttmp(unsigned code) {
    return code >= REG_TTMP0 && code < REG_M0;
}

unsigned special_operand_kind(const struct target *target, struct operand operand) {
    if (operand.code == LITERAL)
        return KIND_LITERAL;
    if (operand.code == LITERAL64)
        return target_in(target, WITH_LITERAL64) ? KIND_LITERAL64 : 0;
    if (is_ttmp(operand.code))
        return operand.code + operand.count <= REG_M0 ? KIND_NUMBERED : 0;
    const struct named_register *const named = register_by_code(target, operand);
    return named ? named->kind : 0;
}

/* Without a branch: register numbers are too varied to predict, and a plain loop makes decoding a
 * fifth slower. */
static inline char *put_register_number(char *out, unsigned number) {
    const uint32_t digits = number / 100 | number / 10 % 10 << 8 | number % 10 << 16;
    const unsigned leading_zeros = (number < 100) + (unsigned)(number < 10);
    store32(out, (digits + 0x303030) >> 8 * leading_zeros);
    return out + 3 - leading_zeros;
}

/* "4" or "[4:7]". */
static inline char *put_register_range(char *out, unsigned first, unsigned count) {
    if (count == 1)
        return put_register_number(out, first);
    out = put_register_number(put_string(out, "["), first);
    return put_string(put_register_number(put_string(out, ":"), first + count - 1), "]");
}

char *put_operand(char *out, const struct target *target, struct operand operand) {
    if (operand.code >= REG_V0) {
        *out++ = is_agpr(operand.code) ? 'a' : 'v';
        out = put_register_range(out, operand.code % 256, operand.count);
        if (operand.flags & OPERAND_HALF)
            out = put_string(out, operand.flags & OPERAND_HIGH ? ".h" : ".l");
        return out;
    }
    if (is_inline_constant(operand.code))
        return put_inline_constant(out, operand);
    if (is_ttmp(operand.code))
        return put_register_range(put_string(out, "ttmp"), operand.code - REG_TTMP0, operand.count);
    const struct named_register *const named =
        operand.code < target->family->sgprs ? NULL : register_by_code(target, operand);
    return named ? put_string(out, named->name)
                 : put_register_range(put_string(out, "s"), operand.code, operand.count);
}

struct operand_name operand_name(const struct target *target, struct operand operand) {
    struct operand_name name;
    *(!operand.count             ? put_string(name.text, "off")
      : is_literal(operand.code) ? put_string(name.text, "a literal")
                                 : put_operand(name.text, target, operand)) = '\0';
    return name;
}
