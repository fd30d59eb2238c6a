#include "isa/constant.h"

#include "base/number.h"

#include <math.h>

enum float_format { F16, BF16, F32, F64, FLOAT_FORMATS };

/* clang-format off */
static const uint64_t floats[][FLOAT_FORMATS] = {
    {0x3800, 0x3f00, 0x3f000000, 0x3fe0000000000000}, /* 0.5 */
    {0xb800, 0xbf00, 0xbf000000, 0xbfe0000000000000}, /* -0.5 */
    {0x3c00, 0x3f80, 0x3f800000, 0x3ff0000000000000}, /* 1.0 */
    {0xbc00, 0xbf80, 0xbf800000, 0xbff0000000000000}, /* -1.0 */
    {0x4000, 0x4000, 0x40000000, 0x4000000000000000}, /* 2.0 */
    {0xc000, 0xc000, 0xc0000000, 0xc000000000000000}, /* -2.0 */
    {0x4400, 0x4080, 0x40800000, 0x4010000000000000}, /* 4.0 */
    {0xc400, 0xc080, 0xc0800000, 0xc010000000000000}, /* -4.0 */
    {0x3118, 0x3e22, 0x3e22f983, 0x3fc45f306dc9c882}, /* 1/(2 pi) */
};

static const struct type_rule {
    uint8_t bits;       /* that an integer may have */
    uint8_t format;     /* that a float becomes */
    uint8_t must_fit;   /* the format whose range it must keep to */
    bool is_float;
} type_rules[TYPE_COUNT] = {
    [TYPE_B32]     = {32, F32,  F32},        [TYPE_I32]    = {32, F32, F32},
    [TYPE_F32]     = {32, F32,  F32, true},  [TYPE_MASK]   = {32, F32, F32},
    [TYPE_B64]     = {64, F64,  F64},        [TYPE_I64]    = {64, F64, F64},
    [TYPE_F64]     = {64, F64,  F64, true},  [TYPE_PK_F32] = {32, F32, F32},
    [TYPE_B16]     = {16, F32,  F16},        [TYPE_I16]    = {16, F32, F16},
    [TYPE_F16]     = {16, F16,  F16, true},  [TYPE_BF16]   = {16, BF16, F16, true},
    [TYPE_PK_B16]  = {32, F32,  F32},        [TYPE_PK_I16] = {32, F32, F32},
    [TYPE_PK_F16]  = {32, F16,  F16},        [TYPE_PK_BF16] = {32, BF16, BF16},
};
/* clang-format on */

enum { ONE_OVER_TWO_PI = CONSTANT_FLOATS + 8 };

unsigned type_constant_bits(enum value_type type) {
    return type_rules[type].bits;
}

uint64_t inline_constant_value(unsigned code, enum value_type type) {
    const struct type_rule rule = type_rules[type];
    const uint64_t value = code >= CONSTANT_FLOATS     ? floats[code - CONSTANT_FLOATS][rule.format]
                           : code < CONSTANT_MINUS_ONE ? code - CONSTANT_ZERO
                                                       : ~(uint64_t)(code - CONSTANT_MINUS_ONE);
    return value & low_bits(rule.bits);
}

/* The inline constant with these bits, or LITERAL. */
static unsigned inline_constant_for(uint64_t bits, struct type_rule rule) {
    const unsigned width = rule.bits == 16 && !rule.is_float ? 32 : rule.bits;
    const int64_t value = sign_extend(bits, width);
    if (value >= -16 && value <= 64)
        return (unsigned)(value >= 0 ? CONSTANT_ZERO + value : CONSTANT_MINUS_ONE - 1 - value);
    for (unsigned i = 0; i < COUNT_OF(floats); i++)
        if ((bits & low_bits(width)) == floats[i][rule.format])
            return CONSTANT_FLOATS + i;
    return LITERAL;
}

/* The same where a float constant stands for both halves. LLVM takes an integer once or twice. */
static unsigned inline_pair_for(uint32_t bits, struct type_rule rule) {
    const unsigned whole = inline_constant_for(bits, rule);
    if (whole < CONSTANT_FLOATS)
        return whole;
    rule.bits = 16;
    rule.is_float = true;
    return bits >> 16 == (uint16_t)bits ? inline_constant_for(bits, rule) : LITERAL;
}

/* Rounds to the nearest value of a format narrower than f64. */
static enum number_fault narrow(double value, enum float_format format, uint64_t *bits) {
    static const struct {
        int fraction, bias;
        uint32_t sign;
    } widths[] = {
        [F16] = {10, 15, 0x8000}, [BF16] = {7, 127, 0x8000}, [F32] = {23, 127, 0x80000000}};
    const int fraction = widths[format].fraction;
    const int bias = widths[format].bias;
    const int exponent = MAX((int)(load64(&value) >> 52 & 0x7ff) - 1023, 1 - bias);
    if (exponent > bias)
        return NUMBER_TOO_LARGE;
    /* Each step here is exact, so the host's rounding mode does not matter. */
    double scale;
    store64(&scale, (uint64_t)(1023 + fraction - exponent) << 52);
    const double exact = fabs(value) * scale;
    const uint64_t steps = (uint64_t)exact;
    const double rest = exact - (double)steps;
    const bool rounds_up = rest > 0.5 || (rest == 0.5 && steps % 2);
    *bits = ((uint64_t)(exponent + bias - 1) << fraction) + steps + rounds_up;
    if (*bits >> fraction > 2 * (uint64_t)bias)
        return NUMBER_TOO_LARGE;
    if (*bits >> fraction == 0 && rest != 0)
        return NUMBER_TOO_SMALL;
    *bits |= signbit(value) ? widths[format].sign : 0;
    return NUMBER_FITS;
}

static uint64_t with_signs(uint64_t bits, unsigned width, unsigned signs) {
    const uint64_t sign = low_bits(width) ^ low_bits(width - 1);
    if (signs & OPERAND_ABS)
        bits &= ~sign;
    return signs & OPERAND_NEG ? bits ^ sign : bits;
}

static bool fits_bits(int64_t value, unsigned width) {
    return value == sign_extend((uint64_t)value, width) || (uint64_t)value <= low_bits(width);
}

/* A literal of 32 bits is the upper half of an f64, and the whole value of an integer. */
static enum number_fault encode_wide(const struct target *target, const struct item *item,
                                     const struct number *number, struct constant *constant) {
    const struct type_rule rule = type_rules[item->type];
    const bool has_literal64 = target_in(target, WITH_LITERAL64);
    const bool is_short = !number->is_float && fits_bits(number->integer, 32);
    uint64_t bits = number->is_float ? with_signs(load64(&number->real), 64, number->signs)
                                     : (uint64_t)number->integer;
    if (number->signs && !number->is_float)
        return NUMBER_HAS_SIGNS;
    const bool may_inline = !number->forcing && item->coding != CODING_CONSTANT;
    *constant = (struct constant){may_inline ? (uint16_t)inline_constant_for(bits, rule) : LITERAL};
    if (constant->code != LITERAL)
        return NUMBER_FITS;
    if (number->is_float && !rule.is_float)
        return NUMBER_IS_FLOAT;
    if (!number->is_float && !is_short && !has_literal64)
        return NUMBER_TOO_WIDE;
    if (rule.is_float && is_short && number->forcing != FORCED_LIT64)
        bits <<= 32;
    const uint32_t half = (uint32_t)(rule.is_float ? bits >> 32 : bits);
    const bool has_room = has_literal64 && (item->accepts & KIND_LITERAL64);
    const bool needs_both = rule.is_float ? (uint32_t)bits && (has_room || !number->is_float)
                                          : bits > INT32_MAX && (has_room || !is_short);
    if (item->coding == CODING_CONSTANT)
        *constant = (struct constant){LITERAL64, bits};
    else if (has_literal64 && (number->forcing || needs_both))
        *constant = (struct constant){LITERAL64, number->forcing == FORCED_LIT ? half : bits};
    else if (rule.is_float && is_short && may_inline && inline_constant_for(bits, rule) != LITERAL)
        constant->code = (uint16_t)inline_constant_for(bits, rule);
    else
        constant->literal = half;
    return number->forcing == FORCED_LIT64 && !has_literal64 && (item->flags & ITEM_TAKES_SIGNS)
               ? NUMBER_NO_LIT64
               : NUMBER_FITS;
}

enum number_fault number_encode(const struct target *target, const struct item *item,
                                const struct number *number, struct constant *constant) {
    const struct type_rule rule =
        type_rules[item->constants == CONSTANTS_AS_INTEGERS ? TYPE_I16 : item->type];
    if (item->constants == CONSTANTS_ANY_WORD) {
        *constant =
            (struct constant){LITERAL, (uint32_t)(number->is_float ? load64(&number->real)
                                                                   : (uint64_t)number->integer)};
        return number->signs ? NUMBER_HAS_SIGNS : NUMBER_FITS;
    }
    if (rule.bits == 64)
        return encode_wide(target, item, number, constant);
    if (number->forcing == FORCED_LIT64 && !target_in(target, WITH_LITERAL64) &&
        (item->flags & ITEM_TAKES_SIGNS))
        return NUMBER_NO_LIT64;
    if (number->signs && !rule.is_float)
        return NUMBER_HAS_SIGNS;
    uint64_t bits = (uint64_t)number->integer;
    if (number->is_float) {
        const enum number_fault fault = narrow(number->real, rule.must_fit, &bits);
        if (fault != NUMBER_FITS)
            return fault;
        narrow(number->real, rule.format, &bits);
        /* The hardware's bf16 is this number cut short, not rounded. */
        if (rule.format == BF16 && number->real == 0.15915494)
            bits = floats[ONE_OVER_TWO_PI - CONSTANT_FLOATS][BF16];
    } else if (!fits_bits(number->integer, rule.bits)) {
        return NUMBER_TOO_WIDE;
    }
    bits = with_signs(bits, rule.bits, number->signs) &
           low_bits(rule.is_float && item->coding != CODING_CONSTANT ? rule.bits : 32);
    const bool may_inline = !number->forcing && (item->accepts & KIND_INLINE);
    *constant = (struct constant){LITERAL, bits};
    if (may_inline && item->constants == CONSTANTS_DOUBLED)
        constant->code = (uint16_t)inline_pair_for((uint32_t)bits, rule);
    else if (may_inline)
        constant->code = (uint16_t)inline_constant_for(bits, rule);
    return NUMBER_FITS;
}

char *put_inline_constant(char *out, struct operand operand) {
    if (operand.code != ONE_OVER_TWO_PI)
        return put_operand_text(out, &operand_texts[0][operand.code]);
    return put_string(out,
                      type_rules[operand.type].bits == 64 ? "0.15915494309189532" : "0.15915494");
}

static bool gives(const struct target *target, const struct item *item, const struct number *number,
                  struct constant wanted) {
    struct constant got;
    return number_encode(target, item, number, &got) == NUMBER_FITS && got.code == wanted.code &&
           got.literal == wanted.literal;
}

char *put_literal(char *out, const struct target *target, const struct item *item,
                  struct constant constant, bool *is_exact) {
    const struct type_rule rule = type_rules[item->type];
    const bool is_constant = item->coding == CODING_CONSTANT;
    const struct operand alike = {(uint16_t)inline_constant_for(constant.literal, rule), 1,
                                  item->type};
    if (item->constants == CONSTANTS_ANY_WORD && alike.code != LITERAL) {
        *is_exact &= alike.code < CONSTANT_FLOATS;
        return put_inline_constant(out, alike);
    }
    uint64_t shown = constant.literal;
    if (rule.bits == 16 && !is_constant)
        shown = (uint16_t)shown;
    if (rule.bits == 64 && is_constant && !(uint32_t)shown)
        shown >>= 32;
    struct number number = {.integer = (int64_t)shown};
    /* A value that has a shorter encoding needs LLVM's lit() to stay as it is. */
    const bool is_plain = gives(target, item, &number, constant);
    if (constant.code == LITERAL64 && (is_constant ? !is_plain : shown <= UINT32_MAX || !is_plain))
        number.forcing = FORCED_LIT64;
    else if (!is_plain && shown == constant.literal && !is_constant)
        number.forcing = FORCED_LIT;
    *is_exact &= number.forcing ? gives(target, item, &number, constant) : is_plain;
    if (!number.forcing)
        return put_hex(out, shown);
    out = put_string(out, number.forcing == FORCED_LIT ? "lit(" : "lit64(");
    return put_string(put_hex(out, shown), ")");
}
