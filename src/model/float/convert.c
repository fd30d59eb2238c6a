/* Conversions among integers and the formats of 16 bits or more. */
#include "model/float/rules.h"

/* Sources disagree on whether narrowing quiets a signalling NaN outside IEEE mode. */
static struct outcome narrowed(struct outcome outcome, enum float_type type) {
    if (!float_is_signalling(type, outcome.bits))
        return outcome;
    return float_either(outcome, outcome.bits | float_quiet_bit(type), DOUBT_NAN_BITS);
}

struct outcome float_convert(const struct operation *operation, const struct lane *lane) {
    const struct outcome outcome = float_result(operation, float_source(operation, lane, 0));
    if (element_bits(operation->result) > element_bits(operation->sources[0]))
        return outcome;
    return narrowed(outcome, float_type_of(operation->result));
}

struct outcome float_convert_high_half(const struct operation *operation, const struct lane *lane) {
    const uint64_t half = float_input(operation, FLOAT_F16, lane->sources[0] >> 16);
    return float_result(operation, float_unpack(FLOAT_F16, half));
}

static struct outcome finished_pair(const struct operation *operation, struct outcome outcome) {
    float_finish(operation, &outcome);
    return outcome;
}

/* The variant is the round_mode. */
struct outcome float_convert_pair(const struct operation *operation, const struct lane *lane) {
    const enum float_type type = float_type_of(operation->result);
    struct rounding rounding = float_rounding(operation, type);
    struct outcome halves[2];
    rounding.mode = (enum round_mode)operation->variant;
    for (unsigned i = 0; i < 2; i++)
        halves[i] = narrowed(
            float_result_as(operation, type, float_source(operation, lane, i), rounding), type);
    const struct outcome bare = float_pair(halves[0], halves[1]);
    if (rounding.mode != ROUND_TO_ZERO)
        return finished_pair(operation, bare);
    if (float_has(operation, WITH_BARE_TRUNCATING_PAIR))
        return bare;
    return float_either(bare, finished_pair(operation, bare).bits, DOUBT_OUTPUT_MODIFIER);
}

/* No source says whether clamp applies. */
struct outcome float_pack_halves(const struct operation *operation, const struct lane *lane) {
    const struct outcome bare =
        float_pair(float_passed(operation, FLOAT_F16, float_source_bits(operation, lane, 0)),
                   float_passed(operation, FLOAT_F16, float_source_bits(operation, lane, 1)));
    return float_either(bare, finished_pair(operation, bare).bits, DOUBT_OUTPUT_MODIFIER);
}

struct outcome float_from_integer(const struct operation *operation, const struct lane *lane) {
    return float_result(operation, real_from_integer((int64_t)lane->sources[0]));
}

/* The variant is the byte's number. */
struct outcome float_from_byte(const struct operation *operation, const struct lane *lane) {
    const uint8_t byte = (uint8_t)(lane->sources[0] >> 8 * operation->variant);
    return float_result(operation, real_from_integer(byte));
}

/* Four signed bits count sixteenths. */
struct outcome float_from_offset(const struct operation *operation, const struct lane *lane) {
    return float_result(operation,
                        real_scale(real_from_integer(sign_extend(lane->sources[0], 4)), -4));
}

static struct outcome to_integer(const struct operation *operation, struct real value,
                                 unsigned bits, bool is_signed) {
    const int64_t most = (int64_t)low_bits(bits - is_signed);
    int64_t least = is_signed ? -most - 1 : 0;
    enum round_mode mode = ROUND_DOWN;
    switch (operation->variant & ~INTEGER_SIGNED) {
    case INTEGER_TRUNCATED: mode = ROUND_TO_ZERO; break;
    case INTEGER_NEAREST_UP:
        value = real_add(value, real_scale(real_from_integer(1), -1), ROUND_NEAREST_EVEN);
        break;
    case INTEGER_NORMALISED:
        value = real_multiply(value, real_from_integer(most));
        least = MAX(least, -most);
        mode = ROUND_NEAREST_EVEN;
        break;
    default: break;
    }
    if (value.kind != REAL_NAN || mode != ROUND_DOWN)
        return (struct outcome){(uint64_t)real_to_integer(value, mode, least, most)};
    const struct outcome saturated = {(uint64_t)(value.negative ? least : most) & low_bits(bits)};
    return float_has(operation, WITH_SATURATED_NAN)
               ? saturated
               : float_either(saturated, 0, DOUBT_NAN_TO_INTEGER);
}

struct outcome float_to_integer(const struct operation *operation, const struct lane *lane) {
    const struct real first = float_source(operation, lane, 0);
    const bool is_signed = operation->variant & INTEGER_SIGNED;
    if (operation->result != ELEMENT_U16_PAIR)
        return to_integer(operation, first, element_bits(operation->result),
                          element_is_signed(operation->result));
    return float_pair(to_integer(operation, first, 16, is_signed),
                      to_integer(operation, float_source(operation, lane, 1), 16, is_signed));
}

/* Puts the byte into the third source, where the second says. */
struct outcome float_to_byte(const struct operation *operation, const struct lane *lane) {
    const enum round_mode mode = float_rounding(operation, FLOAT_F32).mode;
    const int64_t byte = real_to_integer(float_source(operation, lane, 0), mode, 0, UINT8_MAX);
    const unsigned shift = 8 * (lane->sources[1] & 3);
    return (struct outcome){field_set((uint32_t)lane->sources[2], shift, 8, (uint32_t)byte)};
}
