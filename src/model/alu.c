#include "model/alu.h"

static uint64_t extend(enum value_type type, uint64_t value) {
    const unsigned bits = type_bits(type);
    return type_is_signed(type) ? (uint64_t)sign_extend(value, bits) : value & low_bits(bits);
}

static uint64_t result_mask(enum value_type type) {
    return type_bits(type) == 64 ? UINT64_MAX : UINT32_MAX;
}

static uint64_t apply(enum function function, enum value_type type, uint64_t a, uint64_t b) {
    const uint64_t shift = b & (type_bits(type) - 1);
    const bool less = type_is_signed(type) ? (int64_t)a < (int64_t)b : a < b;
    switch (function) {
    case FUNCTION_MOVE: return a;
    case FUNCTION_NOT: return ~a;
    case FUNCTION_ADD: return a + b;
    case FUNCTION_SUB: return a - b;
    case FUNCTION_RSUB: return b - a;
    case FUNCTION_MUL: return a * b;
    case FUNCTION_MUL_HIGH: return a * b >> 32;
    case FUNCTION_MIN: return less ? a : b;
    case FUNCTION_MAX: return less ? b : a;
    case FUNCTION_AND: return a & b;
    case FUNCTION_AND_NOT: return a & ~b;
    case FUNCTION_OR: return a | b;
    case FUNCTION_XOR: return a ^ b;
    case FUNCTION_SHL: return a << shift;
    case FUNCTION_SHR: return type_is_signed(type) ? (uint64_t)((int64_t)a >> shift) : a >> shift;
    case FUNCTION_INC: return less ? a + 1 : 0;
    case FUNCTION_DEC: return a == 0 || a > b ? b : a - 1;
    case FUNCTION_COND_SUB: return less ? a : a - b;
    case FUNCTION_SUB_CLAMP: return less ? 0 : a - b;
    default: return (function - FUNCTION_NEVER) >> (less ? 0 : a == b ? 1 : 2) & 1;
    }
}

uint64_t alu_apply(enum function function, enum value_type type, uint64_t a, uint64_t b) {
    return apply(function, type, extend(type, a), extend(type, b)) & result_mask(type);
}

static uint64_t unknown_product(enum function function, struct scalar a, struct scalar b) {
    const uint64_t either = a.unknown | b.unknown;
    if (!(a.value | a.unknown) || !(b.value | b.unknown))
        return 0;
    return function == FUNCTION_MUL ? either | -either : UINT64_MAX;
}

static uint64_t unknown_bits(enum function function, enum value_type type, struct scalar a,
                             struct scalar b) {
    const uint64_t either = a.unknown | b.unknown;
    switch (function) {
    case FUNCTION_MOVE:
    case FUNCTION_NOT: return a.unknown;
    case FUNCTION_XOR: return either;
    case FUNCTION_AND: return either & (a.value | a.unknown) & (b.value | b.unknown);
    case FUNCTION_AND_NOT: return either & (a.value | a.unknown) & (~b.value | b.unknown);
    case FUNCTION_OR: return either & (~a.value | a.unknown) & (~b.value | b.unknown);
    case FUNCTION_ADD: /* a bit is safe if the least and the greatest sums agree in it */
        return either | (((a.value & ~a.unknown) + (b.value & ~b.unknown)) ^
                         ((a.value | a.unknown) + (b.value | b.unknown)));
    case FUNCTION_SUB:
        return either | (((a.value & ~a.unknown) - (b.value | b.unknown)) ^
                         ((a.value | a.unknown) - (b.value & ~b.unknown)));
    case FUNCTION_RSUB: return unknown_bits(FUNCTION_SUB, type, b, a);
    case FUNCTION_MUL:
    case FUNCTION_MUL_HIGH: return unknown_product(function, a, b);
    case FUNCTION_SHL:
    case FUNCTION_SHR:
        return b.unknown & (type_bits(type) - 1) ? UINT64_MAX
                                                 : alu_apply(function, type, a.unknown, b.value);
    case FUNCTION_NEVER:
    case FUNCTION_ALWAYS: return 0;
    case FUNCTION_EQ:
    case FUNCTION_NE: return !((a.value ^ b.value) & ~either);
    default: return function > FUNCTION_NEVER ? 1 : UINT64_MAX;
    }
}

struct scalar alu_track_undefined(enum function function, enum value_type type, struct scalar a,
                                  struct scalar b) {
    const uint64_t value = alu_apply(function, type, a.value, b.value);
    a = scalar_bits(a, 0, type_bits(type));
    b = scalar_bits(b, 0, type_bits(type));
    if (!(a.unknown | b.unknown))
        return known(value);
    return (struct scalar){value, unknown_bits(function, type, a, b) & result_mask(type),
                           a.unknown ? a.cause : b.cause};
}

struct scalar scalar_select(struct scalar condition, struct scalar if_set, struct scalar if_clear) {
    if (!(condition.unknown & 1))
        return condition.value & 1 ? if_set : if_clear;
    return (struct scalar){if_set.value,
                           (if_set.value ^ if_clear.value) | if_set.unknown | if_clear.unknown,
                           condition.cause};
}
