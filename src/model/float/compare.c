/* Comparisons, classes, and the instructions that choose among their operands. */
#include "model/float/rules.h"

struct outcome float_compare(const struct operation *operation, const struct lane *lane) {
    const enum float_type type = float_type_of(operation->sources[0]);
    const uint64_t a = float_source_bits(operation, lane, 0);
    const uint64_t b = float_source_bits(operation, lane, 1);
    unsigned relation = float_rank(type, a) < float_rank(type, b) ? IF_LESS : IF_GREATER;
    if (float_is_nan(type, a) || float_is_nan(type, b))
        relation = IF_UNORDERED;
    else if (a == b || float_is_zero(type, a | b))
        relation = IF_EQUAL;
    return (struct outcome){.flag = operation->variant & relation};
}

/* The mask's bits are the signalling and the quiet NaN, and then the classes from -inf to +inf. */
struct outcome float_class(const struct operation *operation, const struct lane *lane) {
    enum { NEGATIVE_ZERO = 5, POSITIVE_ZERO = 6 };
    const enum float_type type = float_type_of(operation->sources[0]);
    const uint64_t bits = lane->sources[0];
    const unsigned from_zero = float_is_zero(type, bits)       ? 0
                               : float_is_denormal(type, bits) ? 1
                               : float_is_infinite(type, bits) ? 3
                                                               : 2;
    unsigned class =
        float_is_negative(type, bits) ? NEGATIVE_ZERO - from_zero : POSITIVE_ZERO + from_zero;
    if (float_is_nan(type, bits))
        class = float_is_signalling(type, bits) ? 0 : 1;
    return (struct outcome){.flag = lane->sources[1] >> class & 1};
}

/* The captures of gfx10 to gfx12 and the gfx9 manuals differ in small things. */
enum reading { AS_CAPTURED, AS_IN_GFX9_MANUALS };

static uint64_t choose_among_nans(const struct operation *operation, enum reading reading,
                                  uint64_t a, uint64_t b) {
    const enum float_type type = float_type_of(operation->result);
    const uint64_t quiet = float_quiet_bit(type);
    const bool nan_wins = operation->variant & CHOOSE_NAN;
    const bool signalling_wins = nan_wins
                                     ? reading == AS_IN_GFX9_MANUALS
                                     : operation->modes.ieee && !float_has(operation, WITH_MIN_NUM);
    if (signalling_wins && (float_is_signalling(type, a) || float_is_signalling(type, b)))
        return (float_is_signalling(type, a) ? a : b) | quiet;
    if (nan_wins)
        return (float_is_nan(type, a) ? a : b) | quiet;
    if (!float_is_nan(type, a) || !float_is_nan(type, b))
        return float_is_nan(type, a) ? b : a;
    return (reading == AS_CAPTURED ? a : b) | (operation->modes.ieee ? quiet : 0);
}

static uint64_t choose(const struct operation *operation, enum reading reading, bool larger,
                       uint64_t a, uint64_t b) {
    const enum float_type type = float_type_of(operation->result);
    if (float_is_nan(type, a) || float_is_nan(type, b))
        return choose_among_nans(operation, reading, a, b);
    return (float_rank(type, a) > float_rank(type, b)) == larger ? a : b;
}

/* Drops the first of three numbers that equals their largest, and takes the larger of the rest. */
static uint64_t median(const struct operation *operation, enum reading reading,
                       const uint64_t values[3]) {
    const enum float_type type = float_type_of(operation->result);
    const uint64_t largest = choose(operation, reading, true, values[2],
                                    choose(operation, reading, true, values[0], values[1]));
    unsigned dropped = 0;
    while (values[dropped] != largest &&
           !(reading == AS_IN_GFX9_MANUALS && float_is_zero(type, values[dropped] | largest)))
        dropped++;
    return choose(operation, reading, true, values[(dropped + 1) % 3], values[(dropped + 2) % 3]);
}

static uint64_t choose_all(const struct operation *operation, const struct lane *lane,
                           enum reading reading) {
    const enum float_type type = float_type_of(operation->result);
    const unsigned count = operation->sources[2] == ELEMENT_NONE ? 2 : 3;
    uint64_t values[3] = {0};
    bool has_nan = false;
    for (unsigned i = 0; i < count; i++) {
        values[i] = float_source_bits(operation, lane, i);
        has_nan |= float_is_nan(type, values[i]);
    }
    /* With a NaN, the median is the minimum. */
    if (operation->variant & CHOOSE_MEDIAN && !has_nan)
        return median(operation, reading, values);
    const uint64_t first =
        choose(operation, reading, operation->variant & CHOOSE_FIRST_MAX, values[0], values[1]);
    if (count == 2)
        return first;
    return choose(operation, reading, operation->variant & CHOOSE_SECOND_MAX, first, values[2]);
}

/* Only the inputs are flushed. */
struct outcome float_choose(const struct operation *operation, const struct lane *lane) {
    const struct outcome outcome = {choose_all(operation, lane, AS_CAPTURED)};
    if (float_has(operation, WITH_KNOWN_NANS))
        return outcome;
    const bool is_nan = float_is_nan(float_type_of(operation->result), outcome.bits);
    return float_either(outcome, choose_all(operation, lane, AS_IN_GFX9_MANUALS),
                        is_nan ? DOUBT_NAN_BITS : DOUBT_ZERO_SIGN);
}
