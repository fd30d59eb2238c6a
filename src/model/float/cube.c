/* The face of a cube map that a vector points at, and the coordinates on that face. */
#include "model/float/rules.h"

enum axis { X, Y, Z };

/* Which source gives a coordinate, and whether it is negated on the positive and the negative face.
 */
static const struct coordinate {
    enum axis axis;
    bool negated[2];
} coordinates[][2] = {
    [X] = {{Z, {true, false}}, {Y, {true, true}}},
    [Y] = {{X, {false, false}}, {Z, {false, true}}},
    [Z] = {{X, {false, true}}, {Y, {true, true}}},
};

/* The comparisons flush in every mode, and are false for a NaN. */
static bool reaches(uint64_t a, uint64_t b) {
    return !float_is_nan(FLOAT_F32, a) && float_magnitude(FLOAT_F32, float_flush(FLOAT_F32, a)) >=
                                              float_magnitude(FLOAT_F32, float_flush(FLOAT_F32, b));
}

static struct outcome cube_part(const struct operation *operation, const uint64_t sources[3]) {
    enum axis axis = reaches(sources[Y], sources[X]) ? Y : X;
    if (reaches(sources[Z], sources[X]) && reaches(sources[Z], sources[Y]))
        axis = Z;
    const struct real major = float_unpack(FLOAT_F32, float_flush(FLOAT_F32, sources[axis]));
    const bool is_negative = major.negative && major.kind != REAL_ZERO && major.kind != REAL_NAN;
    if (operation->variant == CUBE_FACE)
        return float_result(operation, real_from_integer(2 * axis + is_negative));
    if (operation->variant == CUBE_MAJOR_AXIS)
        return float_result(operation, real_add(real_scale(major, 1), real_from_integer(0),
                                                float_rounding(operation, FLOAT_F32).mode));
    const struct coordinate *coordinate = &coordinates[axis][operation->variant == CUBE_T];
    const uint64_t flip = coordinate->negated[is_negative] ? float_sign_bit(FLOAT_F32) : 0;
    return float_passed(operation, FLOAT_F32, sources[coordinate->axis] ^ flip);
}

struct outcome float_cube(const struct operation *operation, const struct lane *lane) {
    return float_finish_flushed(operation, cube_part(operation, lane->sources));
}
