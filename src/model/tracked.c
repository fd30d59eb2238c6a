#include "model/tracked.h"

static uint64_t extend(enum element type, uint64_t value) {
    const unsigned bits = element_bits(type);
    return element_is_signed(type) ? (uint64_t)sign_extend(value, bits) : value & low_bits(bits);
}

static uint64_t result_mask(enum element type) {
    return element_bits(type) == 64 ? UINT64_MAX : UINT32_MAX;
}

static bool compare_holds(enum primitive compare, bool is_less, bool is_equal) {
    const unsigned relation = is_less ? 0 : is_equal ? 1 : 2;
    return field_get(compare - PRIMITIVE_NEVER, relation, 1);
}

static uint64_t apply(enum primitive primitive, enum element type, uint64_t a, uint64_t b) {
    const uint64_t shift = b & (element_bits(type) - 1);
    const bool less = element_is_signed(type) ? (int64_t)a < (int64_t)b : a < b;
    switch (primitive) {
    case PRIMITIVE_MOVE: return a;
    case PRIMITIVE_ADD: return a + b;
    case PRIMITIVE_SUB: return a - b;
    case PRIMITIVE_RSUB: return b - a;
    case PRIMITIVE_MUL: return a * b;
    case PRIMITIVE_MIN: return less ? a : b;
    case PRIMITIVE_MAX: return less ? b : a;
    case PRIMITIVE_AND: return a & b;
    case PRIMITIVE_AND_NOT: return a & ~b;
    case PRIMITIVE_OR: return a | b;
    case PRIMITIVE_XOR: return a ^ b;
    case PRIMITIVE_SHL: return a << shift;
    case PRIMITIVE_SHR:
        return element_is_signed(type) ? (uint64_t)((int64_t)a >> shift) : a >> shift;
    case PRIMITIVE_INC: return less ? a + 1 : 0;
    case PRIMITIVE_DEC: return a == 0 || a > b ? b : a - 1;
    case PRIMITIVE_COND_SUB: return less ? a : a - b;
    case PRIMITIVE_SUB_CLAMP: return less ? 0 : a - b;
    default: return compare_holds(primitive, less, a == b);
    }
}

uint64_t alu_apply(enum primitive primitive, enum element type, uint64_t a, uint64_t b) {
    return apply(primitive, type, extend(type, a), extend(type, b)) & result_mask(type);
}

static uint64_t unknown_product(struct scalar a, struct scalar b) {
    const uint64_t either = a.unknown | b.unknown;
    if (!(a.value | a.unknown) || !(b.value | b.unknown))
        return 0;
    return either | -either; /* the lowest unknown bit, and all above it */
}

static uint64_t unknown_bits(enum primitive primitive, enum element type, struct scalar a,
                             struct scalar b) {
    const uint64_t either = a.unknown | b.unknown;
    switch (primitive) {
    case PRIMITIVE_MOVE: return a.unknown;
    case PRIMITIVE_XOR: return either;
    case PRIMITIVE_AND: return either & (a.value | a.unknown) & (b.value | b.unknown);
    case PRIMITIVE_AND_NOT: return either & (a.value | a.unknown) & (~b.value | b.unknown);
    case PRIMITIVE_OR: return either & (~a.value | a.unknown) & (~b.value | b.unknown);
    case PRIMITIVE_ADD: /* a bit is safe if the least and the greatest sums agree in it */
        return either | (((a.value & ~a.unknown) + (b.value & ~b.unknown)) ^
                         ((a.value | a.unknown) + (b.value | b.unknown)));
    case PRIMITIVE_SUB:
        return either | (((a.value & ~a.unknown) - (b.value | b.unknown)) ^
                         ((a.value | a.unknown) - (b.value & ~b.unknown)));
    case PRIMITIVE_RSUB: return unknown_bits(PRIMITIVE_SUB, type, b, a);
    case PRIMITIVE_MUL: return unknown_product(a, b);
    case PRIMITIVE_SHL:
    case PRIMITIVE_SHR:
        return b.unknown & (element_bits(type) - 1)
                   ? UINT64_MAX
                   : alu_apply(primitive, type, a.unknown, b.value);
    case PRIMITIVE_NEVER:
    case PRIMITIVE_ALWAYS: return 0;
    case PRIMITIVE_EQ:
    case PRIMITIVE_NE: return !((a.value ^ b.value) & ~either);
    default: return primitive > PRIMITIVE_NEVER ? 1 : UINT64_MAX;
    }
}

struct scalar alu_track_undefined(enum primitive primitive, enum element type, struct scalar a,
                                  struct scalar b) {
    const uint64_t value = alu_apply(primitive, type, a.value, b.value);
    a = scalar_bits(a, 0, element_bits(type));
    b = scalar_bits(b, 0, element_bits(type));
    if (!(a.unknown | b.unknown))
        return known(value);
    return (struct scalar){value, unknown_bits(primitive, type, a, b) & result_mask(type),
                           cause_of_both(a, b)};
}

struct scalar scalar_select(struct scalar condition, struct scalar if_set, struct scalar if_clear) {
    if (!(condition.unknown & 1))
        return condition.value & 1 ? if_set : if_clear;
    return (struct scalar){condition.value & 1 ? if_set.value : if_clear.value,
                           (if_set.value ^ if_clear.value) | if_set.unknown | if_clear.unknown,
                           worse_cause(condition.cause, cause_of_both(if_set, if_clear))};
}
