/* What the pipeline and the table of meanings need of the float functions. */
#ifndef MODEL_FLOAT_FLOAT_H
#define MODEL_FLOAT_FLOAT_H

#include "model/float/real.h"
#include "model/function.h"

#define FUNCTION(name) lane_function name;
#define QUICK_FUNCTION(name)                                                                       \
    lane_function name;                                                                            \
    wave_function name##_quickly;
#include "model/float/functions.def"
#undef FUNCTION
#undef QUICK_FUNCTION

/* The format of a float element, or of each half of a pair. */
static inline enum float_type float_type_of(enum element element) {
    switch (element) {
    case ELEMENT_F64: return FLOAT_F64;
    case ELEMENT_F16:
    case ELEMENT_F16_PAIR: return FLOAT_F16;
    case ELEMENT_BF16:
    case ELEMENT_BF16_PAIR: return FLOAT_BF16;
    default: return FLOAT_F32;
    }
}

/* Applies omod, and then clamp, to a rounded result. */
void float_finish(const struct operation *operation, struct outcome *outcome);

/* The rest gives the meaning of a row's `variant`, function by function. */

enum float_sum { SUM_PLAIN, SUM_SUBTRACTS, SUM_SUBTRACTS_REVERSED };

/* Of float_multiply and float_multiply_add. */
enum {
    PRODUCT_ZERO_WINS = 1, /* Direct3D 9's rule: zero times anything is +0 */
    PRODUCT_ROUNDED = 2,   /* before the addition, as in v_mad */
};

/* Of float_compare: the relations for which it is true. */
enum { IF_LESS = 1, IF_EQUAL = 2, IF_GREATER = 4, IF_UNORDERED = 8 };

/* Of float_choose, which takes the smaller of two at each step unless told otherwise. */
enum {
    CHOOSE_FIRST_MAX = 1,
    CHOOSE_SECOND_MAX = 2,
    CHOOSE_MAX = CHOOSE_FIRST_MAX | CHOOSE_SECOND_MAX,
    CHOOSE_MEDIAN = 4,
    CHOOSE_NAN = 8, /* IEEE 754's minimum and maximum, where any NaN wins */
};

/* Of float_to_integer. A pair of halves is unsigned unless INTEGER_SIGNED is added. */
enum {
    INTEGER_TRUNCATED,
    INTEGER_FLOOR,
    INTEGER_NEAREST_UP, /* a tie goes up */
    INTEGER_NORMALISED, /* 1.0 is the largest integer */
    INTEGER_SIGNED = 4,
};

enum cube_part { CUBE_FACE, CUBE_S, CUBE_T, CUBE_MAJOR_AXIS };

enum transcendental {
    TAKE_RCP,
    TAKE_RSQ,
    TAKE_SQRT,
    TAKE_EXP,
    TAKE_LOG,
    TAKE_SIN,
    TAKE_COS,
    TAKE_TANH
};

/* Of float_dot and float_convert_packed: two formats. */
enum { FORMAT_BITS = 4 };
#define FORMATS(first, second) (FLOAT_##first | FLOAT_##second << FORMAT_BITS)

/* Of float_convert_packed, with its FORMATS. The operands are the values, a random number and a
 * scale, in that order. */
enum {
    PACKS_SHIFT = 2 * FORMAT_BITS, /* three bits for the logarithm of the number of values */
    PACKS_1 = 0,
    PACKS_2 = 1 << PACKS_SHIFT,
    PACKS_8 = 3 << PACKS_SHIFT,
    PACKS_16 = 4 << PACKS_SHIFT,
    PACKS_32 = 5 << PACKS_SHIFT,
    PACKS_TWO_SOURCES = 1 << 11, /* the values come from two operands in turn */
    PACKS_RANDOMLY = 1 << 12,
    PACKS_WITH_SCALE = 1 << 13,       /* an f32, of which only the exponent counts */
    PACKS_WITH_SCALE_BYTES = 1 << 14, /* E8M0 bytes, which lanes share */
};

#endif
