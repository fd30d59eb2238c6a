#include "isa/operand.h"

#include "isa/constant.h"

extern const struct named_register named_registers[]; /* an empty one ends them */

const struct named_register *register_by_name(struct text name) {
    for (const struct named_register *named = named_registers; named->length; named++)
        if (named->length == name.length && text_is(name, named->name))
            return named;
    return NULL;
}

static const struct named_register *register_by_code(const struct target *target,
                                                     struct operand operand) {
    for (const struct named_register *named = named_registers; named->length; named++)
        if (named->code == operand.code && (named->sets >> target->set & 1) &&
            (!named->count || named->count == operand.count))
            return named;
    return NULL;
}

static bool is_ttmp(unsigned code) {
    return code >= REG_TTMP0 && code < REG_M0;
}

unsigned scalar_tuple_kind(const struct target *target, struct operand operand) {
    const unsigned end = operand.code + operand.count;
    if (end <= target->family->sgprs || (is_ttmp(operand.code) && end <= REG_M0))
        return KIND_NUMBERED;
    operand.code = (uint16_t)renumber_operand(target, operand.code);
    const struct named_register *const named = register_by_code(target, operand);
    return named                              ? named->kind
           : is_inline_constant(operand.code) ? KIND_INLINE
           : operand.code == LITERAL          ? KIND_LITERAL
                                              : 0;
}

static char *put_register_number(char *out, unsigned number) {
    if (number > UINT8_MAX) /* a tuple of gfx125x may reach so far */
        return put_decimal(out, number);
    const struct operand_text *const vgpr = &operand_texts[0][REG_V0 + number];
    memcpy(out, vgpr->text + 1, sizeof(uint32_t));
    return out + vgpr->length - 1;
}

/* "4" or "[4:7]". */
static inline char *put_register_range(char *out, unsigned first, unsigned count) {
    if (count <= 1)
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
    if (operand.code < target->family->sgprs)
        return put_register_range(put_string(out, "s"), operand.code, operand.count);
    if (is_inline_constant(operand.code))
        return put_inline_constant(out, operand);
    if (is_ttmp(operand.code))
        return put_register_range(put_string(out, "ttmp"), operand.code - REG_TTMP0, operand.count);
    const struct named_register *const named = register_by_code(target, operand);
    if (!named)
        return put_register_range(put_string(out, "s"), operand.code, operand.count);
    memcpy(out, named->name, sizeof named->name);
    return out + named->length;
}

struct operand_name operand_name(const struct target *target, struct operand operand) {
    struct operand_name name;
    *(!operand.count             ? put_string(name.text, "off")
      : is_literal(operand.code) ? put_string(name.text, "a literal")
                                 : put_operand(name.text, target, operand)) = '\0';
    return name;
}
