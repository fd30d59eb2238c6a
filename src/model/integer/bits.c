/* Functions on bit fields and single bits. Where one sets SCC, it says that the result is not 0. */
#include "model/integer/integer.h"

static struct outcome flagged(const struct operation *operation, uint64_t bits) {
    return (struct outcome){bits, .flag = (bits & low_bits(element_bits(operation->result))) != 0};
}

/* The scalar forms take the width from bits 22:16 of the offset's source. */
struct outcome integer_extract(const struct operation *operation, const struct lane *lane) {
    const unsigned bits = element_bits(operation->result);
    const unsigned offset = (unsigned)lane->sources[1] & (bits - 1);
    const unsigned width =
        operation->is_scalar ? MIN(lane->sources[1] >> 16 & 0x7f, bits) : lane->sources[2] & 31;
    if (!element_is_signed(operation->result))
        return flagged(operation, lane->sources[0] >> offset & low_bits(width));
    const uint64_t field = (uint64_t)((int64_t)lane->sources[0] >> offset);
    return flagged(operation, width ? (uint64_t)sign_extend(field, width) : 0);
}

/* The variant is the bits in a unit of the shift. */
struct outcome integer_align(const struct operation *operation, const struct lane *lane) {
    return (struct outcome){(lane->sources[0] << 32 | lane->sources[1]) >>
                            (lane->sources[2] * operation->variant & 31)};
}

struct outcome integer_reverse(const struct operation *operation, const struct lane *lane) {
    uint64_t reversed = 0;
    for (unsigned bit = 0; bit < element_bits(operation->result); bit++)
        reversed = reversed << 1 | (lane->sources[0] >> bit & 1);
    return (struct outcome){reversed};
}

struct outcome integer_replicate(const struct operation *operation, const struct lane *lane) {
    uint64_t doubled = 0;
    for (unsigned bit = 0; bit < element_bits(operation->sources[0]); bit++)
        doubled |= (lane->sources[0] >> bit & 1) * 3 << 2 * bit;
    return (struct outcome){doubled};
}

struct outcome integer_quads(const struct operation *operation, const struct lane *lane) {
    uint64_t bits = 0;
    for (unsigned quad = 0; quad < 16; quad++)
        if (lane->sources[0] >> 4 * quad & 0xf)
            bits |=
                operation->variant == QUADS_FILL ? UINT64_C(0xf) << 4 * quad : UINT64_C(1) << quad;
    return flagged(operation, bits);
}

/* A half of each source: bits 0 and 1 of the variant choose the upper ones. */
struct outcome integer_pack(const struct operation *operation, const struct lane *lane) {
    const uint64_t low = lane->sources[0] >> (operation->variant & 1 ? 16 : 0);
    const uint64_t high = lane->sources[1] >> (operation->variant & 2 ? 16 : 0);
    return (struct outcome){(low & 0xffff) | high << 16};
}

/* v_pk_mov_b32: a word of each source, as op_sel chooses. */
struct outcome integer_pick_words(const struct operation *operation, const struct lane *lane) {
    const uint64_t low = lane->sources[0] >> (operation->op_sel & 1 ? 32 : 0);
    const uint64_t high = lane->sources[1] >> (operation->op_sel & 2 ? 32 : 0);
    return (struct outcome){(low & UINT32_MAX) | high << 32};
}

struct outcome integer_mask(const struct operation *operation, const struct lane *lane) {
    const unsigned last = element_bits(operation->result) - 1;
    return (struct outcome){low_bits((unsigned)lane->sources[0] & last)
                            << (lane->sources[1] & last)};
}

/* The vector form adds its second source, which its manual leaves out (Mesa's README-ISA). */
struct outcome integer_count(const struct operation *operation, const struct lane *lane) {
    const unsigned ones = (unsigned)__builtin_popcountll(lane->sources[0]);
    return flagged(operation, operation->variant == COUNT_ONES
                                  ? ones + lane->sources[1]
                                  : element_bits(operation->sources[0]) - ones);
}

/* How far a bit lies from the end that the search starts at; -1 if there is none. */
struct outcome integer_find(const struct operation *operation, const struct lane *lane) {
    const unsigned width = element_bits(operation->sources[0]);
    const enum find find = operation->variant;
    const bool inverts = find == FIND_LOWEST_ZERO ||
                         (find == FIND_HIGHEST_UNLIKE_SIGN && lane->sources[0] >> (width - 1) & 1);
    const uint64_t bits = (inverts ? ~lane->sources[0] : lane->sources[0]) & low_bits(width);
    if (!bits)
        return (struct outcome){UINT64_MAX};
    return (struct outcome){find == FIND_LOWEST_ZERO || find == FIND_LOWEST_ONE
                                ? (unsigned)__builtin_ctzll(bits)
                                : (unsigned)__builtin_clzll(bits) - (64 - width)};
}

struct outcome integer_random(const struct operation *operation, const struct lane *lane) {
    (void)operation;
    return (struct outcome){prng_step((uint32_t)lane->sources[0])};
}

/* The address for ds_bpermute_b32 of a lane within this lane's group. */
struct outcome integer_lane_index(const struct operation *operation, const struct lane *lane) {
    const uint64_t size = lane->sources[1];
    (void)operation;
    if (__builtin_popcountll(size) != 1)
        return (struct outcome){.unknown = UINT64_MAX, .doubt = DOUBT_LANE_GROUP};
    return (struct outcome){4 * ((lane->sources[0] & 63 & (size - 1)) + (lane->index & -size))};
}
