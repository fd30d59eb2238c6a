/* The integer functions, and what their rows' variants mean. */
#ifndef MODEL_INTEGER_INTEGER_H
#define MODEL_INTEGER_INTEGER_H

#include "model/tracked.h"

/* A lane as `struct lane` has it, with its undefined bits. */
struct tracked_lane {
    struct scalar sources[MOST_SOURCES];
    struct scalar flag;
    unsigned index;
};

struct tracked_outcome {
    struct scalar value;
    struct scalar flag;
    uint32_t kept; /* as in struct outcome */
    uint8_t doubt; /* enum doubt, which leaves all of the value unknown */
};

typedef struct tracked_outcome tracking_function(const struct operation *operation,
                                                 const struct tracked_lane *lane);

/* Most variants are a primitive for the first two sources, perhaps THEN one for that result and
 * the third source, and some of these flags. */
enum {
    PRIMITIVE_BITS = 5,
    SWAPS = 1 << 10, /* the first two sources, as in the instructions named "rev" */
    INVERTS_FIRST = 1 << 11,
    INVERTS_SECOND = 1 << 12,
    INVERTS_RESULT = 1 << 13,
    SPLIT_INDEX = 1 << 14, /* M0 holds the source's index in bits 9:0, and the result's in 25:16 */
    RECTIFIES = 1 << 15,   /* clamp turns a negative result into 0 */
};
#define THEN(primitive) (PRIMITIVE_##primitive << PRIMITIVE_BITS)

static inline enum primitive first_primitive(unsigned variant) {
    return field_get(variant, 0, PRIMITIVE_BITS);
}

static inline enum primitive second_primitive(unsigned variant) {
    return field_get(variant, PRIMITIVE_BITS, PRIMITIVE_BITS);
}

enum count { COUNT_ZEROS, COUNT_ONES };
enum find { FIND_LOWEST_ZERO, FIND_LOWEST_ONE, FIND_HIGHEST_ONE, FIND_HIGHEST_UNLIKE_SIGN };
enum quads { QUADS_FILL, QUADS_TO_BITS };

/* A sum of differences: the width of the parts, and these flags. */
enum { PART_BITS = 0xff, SKIPS_ZEROS = 1 << 8, INTO_HIGH_HALF = 1 << 9 };

/* A dot product: the bits of a factor, and whether factors are signed. */
enum { DOT_WIDTH_MASK = 31, DOT_SIGNED = 32, DOT_SIGNED_BY_NEG = 64 };

/* Wide enough for any exact sum or product. */
__extension__ typedef __int128 wide_int;

/* A source as the number that it stands for. */
static inline wide_int number_of(enum element element, uint64_t bits) {
    return element_is_signed(element) ? (wide_int)(int64_t)bits : (wide_int)bits;
}

static inline wide_int saturate(wide_int number, unsigned bits, bool is_signed) {
    const wide_int most = low_bits(bits - is_signed);
    const wide_int least = is_signed ? -most - 1 : 0;
    return MIN(MAX(number, least), most);
}

static inline wide_int saturate_to(enum element element, wide_int number) {
    return saturate(number, element_bits(element), element_is_signed(element));
}

#define FUNCTION(name) lane_function name;
#define MOVING_FUNCTION(name, moved) lane_function name;
#define TRACKING_FUNCTION(name) tracking_function name;
#define QUICK_TRACKING_FUNCTION(name)                                                              \
    tracking_function name;                                                                        \
    wave_function name##_quickly;
#include "model/integer/functions.def"
#undef FUNCTION
#undef MOVING_FUNCTION
#undef TRACKING_FUNCTION
#undef QUICK_TRACKING_FUNCTION

#endif
