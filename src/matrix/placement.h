/* Where the elements of one matrix lie in a wave's registers.
 *
 * Every AMD layout only deals out bits: each bit of an element's row, column and block becomes one
 * bit of its lane, or of its slot, which is its number among the elements of that lane. */
#ifndef MATRIX_PLACEMENT_H
#define MATRIX_PLACEMENT_H

#include "base/buffer.h"

enum axis { AXIS_BLOCK, AXIS_ROW, AXIS_COLUMN, AXES };

struct matrix_element {
    unsigned at[AXES];
};

struct matrix_place {
    unsigned lane;
    unsigned bit; /* from the start of the operand's first register */
};

enum { LANE_BITS = 6, MOST_AXIS_BITS = 7, NOT_DEALT = UINT8_MAX };
enum { COPY_LANES = 16 }; /* from one copy of a matrix to the next */

struct placement_rule {
    uint8_t wave;
    uint8_t sizes[AXES];
    /* What each bit of a coordinate becomes: a bit of the lane, or from LANE_BITS on, a bit of the
     * slot. Elements that differ only in bits that are NOT_DEALT share a slot, as the four columns
     * of a sparse group do. */
    uint8_t targets[AXES][MOST_AXIS_BITS];
    uint8_t slots;  /* in a lane */
    uint8_t width;  /* of a slot, in bits */
    uint8_t stride; /* from one slot to the next */
    uint8_t first_bit;
    uint8_t first_lane;
    uint8_t copies; /* the bits of a lane's number that choose among copies of the matrix */
};

/* The few parameters from which a rule follows. Neighbouring lanes step along the `across` axis.
 * The lanes of the wave that are left form groups, which take turns along the other axis. */
struct placement_plan {
    unsigned wave;
    unsigned sizes[AXES];
    enum axis across;
    unsigned lanes_across; /* any further elements of that axis go to later slots */
    unsigned lane_blocks;  /* the blocks that lie side by side; likewise */
    unsigned shared;       /* the elements along the other axis that share a slot */
    unsigned run;          /* the slots that a lane takes in one turn */
    unsigned width;
};

struct placement_rule placement_from_plan(struct placement_plan plan);

/* Turns a rule for wave32 into one for wave64, whose upper lanes take the later half of the slots.
 */
void placement_spread(struct placement_rule *rule);

struct matrix_place placement_locate(const struct placement_rule *rule,
                                     struct matrix_element element);

/* The first element in a slot. False if the lane holds nothing of this matrix. */
bool placement_element(const struct placement_rule *rule, unsigned lane, unsigned slot,
                       struct matrix_element *element);

/* Steps through the elements by block, row and column; start with all zeros. False after the
 * last. */
bool placement_next(const struct placement_rule *rule, struct matrix_element *element);

/* How many neighbours along an axis share a slot. */
unsigned placement_shared(const struct placement_rule *rule, enum axis axis);

static inline unsigned placement_registers(const struct placement_rule *rule) {
    return divide_up((uint32_t)rule->slots * rule->stride, 32);
}

/* Each appends a C expression. The first two are in `block`, `row` and `column`. The third is in
 * `lane` and `n`, the slot. */
void placement_write_lane(const struct placement_rule *rule, struct buffer *text);
void placement_write_bit(const struct placement_rule *rule, struct buffer *text);
void placement_write_axis(const struct placement_rule *rule, enum axis axis, struct buffer *text);

const char *axis_name(enum axis axis);

#endif
