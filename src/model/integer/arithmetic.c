/* The less common arithmetic on whole integers. */
#include "model/integer/integer.h"

static wide_int source_number(const struct operation *operation, const struct lane *lane,
                              size_t index) {
    return number_of(operation->sources[index], lane->sources[index]);
}

struct outcome integer_median(const struct operation *operation, const struct lane *lane) {
    const wide_int a = source_number(operation, lane, 0);
    const wide_int b = source_number(operation, lane, 1);
    const wide_int limited = MIN(MAX(a, b), source_number(operation, lane, 2));
    return (struct outcome){(uint64_t)MAX(MIN(a, b), limited)};
}

/* Of the first source less the second, if there is one. The difference wraps first. */
struct outcome integer_absolute(const struct operation *operation, const struct lane *lane) {
    const int64_t difference =
        sign_extend(lane->sources[0] - lane->sources[1], element_bits(operation->result));
    return (struct outcome){(uint64_t)(difference < 0 ? -difference : difference),
                            .flag = difference != 0};
}

/* The scalar forms shift by the variant, and flag an overflow of either step. v_lshl_add_u64
 * shifts by three bits of its second source, and takes more than 4 for 0. */
struct outcome integer_shift_add(const struct operation *operation, const struct lane *lane) {
    if (operation->is_scalar) {
        const uint64_t sum = (lane->sources[0] << operation->variant) + lane->sources[1];
        return (struct outcome){sum, .flag = sum > UINT32_MAX};
    }
    const uint64_t shift = lane->sources[1] & 7;
    return (struct outcome){(lane->sources[0] << (shift > 4 ? 0 : shift)) + lane->sources[2]};
}

/* A sum that always saturates, and then MIN or MAX. Here clamp turns a negative result into 0. */
struct outcome integer_add_then_limit(const struct operation *operation, const struct lane *lane) {
    const wide_int sum = saturate_to(operation->result, source_number(operation, lane, 0) +
                                                            source_number(operation, lane, 1));
    const wide_int limit = source_number(operation, lane, 2);
    const wide_int result = operation->variant == PRIMITIVE_MIN ? MIN(sum, limit) : MAX(sum, limit);
    return (struct outcome){(uint64_t)(operation->clamp ? MAX(result, 0) : result)};
}

/* Two sources, shifted right by the third if there is one, and saturated to the element that the
 * variant names. */
struct outcome integer_narrow_pair(const struct operation *operation, const struct lane *lane) {
    const unsigned bits = MIN(element_bits(operation->variant), 16U);
    uint64_t pair = 0;
    for (unsigned i = 0; i < 2; i++) {
        const wide_int number = source_number(operation, lane, i) >> (lane->sources[2] & 31);
        pair |= ((uint64_t)saturate_to(operation->variant, number) & low_bits(bits)) << i * bits;
    }
    return (struct outcome){pair};
}
