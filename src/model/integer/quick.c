/* The quick forms of the commonest integer functions: up to 32 bits, and all of them defined. */
#include "model/integer/integer.h"

/* The inner loop has a fixed length, so that it vectorises with no remainder. */
#define EACH_LANE(lanes, statement)                                                                \
    for (size_t first = 0; first < (lanes); first += 32)                                           \
        for (size_t i = first; i < first + 32; i++)                                                \
    statement

/* Packs a 0 or 1 from each lane into a mask. */
static inline uint64_t mask_of(const uint32_t *bits, size_t lanes) {
    uint64_t mask = 0;
    for (size_t first = 0; first < lanes; first += 32) {
        uint32_t half = 0;
        for (uint32_t i = 0; i < 32; i++)
            half |= bits[first + i] << i;
        mask |= (uint64_t)half << first;
    }
    return mask;
}

static inline void bits_of(uint64_t mask, uint32_t *bits, size_t lanes) {
    for (size_t first = 0; first < lanes; first += 32)
        for (uint32_t i = 0; i < 32; i++)
            bits[first + i] = (uint32_t)(mask >> first) >> i & 1;
}

/* Adding this to two numbers lets an unsigned comparison order them. */
static uint32_t order_bias(enum element element) {
    return element_is_signed(element) ? UINT32_C(1) << 31 : 0;
}

VECTORISED static void apply(enum primitive primitive, enum element element, size_t lanes,
                             const uint32_t *restrict a, const uint32_t *restrict b,
                             uint32_t *restrict result) {
    const uint32_t shifts = element_bits(element) - 1;
    const uint32_t bias = order_bias(element);
    switch (primitive) {
    case PRIMITIVE_ADD: EACH_LANE(lanes, result[i] = a[i] + b[i]); break;
    case PRIMITIVE_AND: EACH_LANE(lanes, result[i] = a[i] & b[i]); break;
    case PRIMITIVE_OR: EACH_LANE(lanes, result[i] = a[i] | b[i]); break;
    case PRIMITIVE_XOR: EACH_LANE(lanes, result[i] = a[i] ^ b[i]); break;
    case PRIMITIVE_SHL: EACH_LANE(lanes, result[i] = a[i] << (b[i] & shifts)); break;
    case PRIMITIVE_SHR: /* with the bias, the sign's copies come from the subtraction */
        EACH_LANE(lanes,
                  result[i] = ((a[i] ^ bias) >> (b[i] & shifts)) - (bias >> (b[i] & shifts)));
        break;
    case PRIMITIVE_MIN: EACH_LANE(lanes, result[i] = MIN(a[i] ^ bias, b[i] ^ bias) ^ bias); break;
    case PRIMITIVE_MAX: EACH_LANE(lanes, result[i] = MAX(a[i] ^ bias, b[i] ^ bias) ^ bias); break;
    default: EACH_LANE(lanes, result[i] = a[i]); break;
    }
}

uint64_t integer_combine_quickly(const struct operation *operation, struct wave_operands *wave) {
    const unsigned variant = operation->variant;
    const bool swaps = variant & SWAPS;
    uint32_t first[64];
    if (element_bits(operation->result) > 32 ||
        (variant & (INVERTS_FIRST | INVERTS_SECOND | INVERTS_RESULT)))
        return UINT64_MAX;
    apply(first_primitive(variant), operation->result, wave->lanes, wave->low[swaps],
          wave->low[!swaps], second_primitive(variant) ? first : wave->result_low);
    if (second_primitive(variant))
        apply(second_primitive(variant), operation->result, wave->lanes, first, wave->low[2],
              wave->result_low);
    return 0;
}

/* No vector instruction has a flag for a signed or a 16-bit sum. */
VECTORISED uint64_t integer_sum_quickly(const struct operation *operation,
                                        struct wave_operands *wave) {
    const bool swaps = operation->variant & SWAPS;
    const uint32_t *const restrict a = wave->low[swaps];
    const uint32_t *const restrict b = wave->low[!swaps];
    /* a - b - borrow is a + ~b + !borrow, and borrows when that does not carry. */
    const uint32_t flip = first_primitive(operation->variant) == PRIMITIVE_SUB ? UINT32_MAX : 0;
    const size_t lanes = wave->lanes;
    uint32_t carries[64];
    uint32_t sums[64];
    if (element_bits(operation->result) > 32)
        return UINT64_MAX;
    bits_of(flip ? ~wave->flags_in : wave->flags_in, carries, lanes);
    EACH_LANE(lanes, sums[i] = a[i] + (b[i] ^ flip) + carries[i]);
    EACH_LANE(lanes,
              carries[i] = ((sums[i] < a[i]) | ((sums[i] == a[i]) & carries[i])) ^ (flip & 1));
    memcpy(wave->result_low, sums, lanes * sizeof *sums);
    wave->flags_out = mask_of(carries, lanes);
    return 0;
}

VECTORISED static void multiply(size_t lanes, const uint32_t *restrict a,
                                const uint32_t *restrict b, const uint32_t *restrict addend,
                                uint32_t *restrict result) {
    if (addend) {
        EACH_LANE(lanes, result[i] = a[i] * b[i] + addend[i]);
    } else {
        EACH_LANE(lanes, result[i] = a[i] * b[i]);
    }
}

uint64_t integer_product_quickly(const struct operation *operation, struct wave_operands *wave) {
    if (element_bits(operation->result) > 32 || operation->variant != PRIMITIVE_MUL)
        return UINT64_MAX;
    multiply(wave->lanes, wave->low[0], wave->low[1], operation->sources[2] ? wave->low[2] : NULL,
             wave->result_low);
    return 0;
}

VECTORISED uint64_t integer_compare_quickly(const struct operation *operation,
                                            struct wave_operands *wave) {
    const uint32_t *const a = wave->low[0];
    const uint32_t *const b = wave->low[1];
    const uint32_t bias = order_bias(operation->sources[0]);
    const uint32_t holds = operation->variant - (uint32_t)PRIMITIVE_NEVER;
    const size_t lanes = wave->lanes;
    uint32_t bits[64];
    if (element_bits(operation->sources[0]) > 32)
        return UINT64_MAX;
    EACH_LANE(lanes, bits[i] = holds >> ((uint32_t)((a[i] ^ bias) >= (b[i] ^ bias)) +
                                         (uint32_t)((a[i] ^ bias) > (b[i] ^ bias))) &
                               1);
    wave->flags_out = mask_of(bits, lanes);
    return 0;
}

VECTORISED uint64_t integer_select_quickly(const struct operation *operation,
                                           struct wave_operands *wave) {
    const bool swaps = operation->variant & SWAPS;
    const uint32_t *const if_set = wave->low[swaps];
    const uint32_t *const if_clear = wave->low[!swaps];
    const size_t lanes = wave->lanes;
    uint32_t chosen[64];
    bits_of(wave->flags_in, chosen, lanes);
    EACH_LANE(lanes, chosen[i] = (if_set[i] & -chosen[i]) | (if_clear[i] & (chosen[i] - 1)));
    memcpy(wave->result_low, chosen, lanes * sizeof *chosen);
    return 0;
}
