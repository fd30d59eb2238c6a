#include "matrix/placement.h"

enum { MOST_POSITION_BITS = LANE_BITS + MOST_AXIS_BITS };

static unsigned bits_of(unsigned power_of_two) {
    return (unsigned)__builtin_ctz(power_of_two);
}

/* Hands out the bits of the coordinates, each from its lowest on. */
struct dealer {
    struct placement_rule *rule;
    unsigned dealt[AXES];
};

/* Deals up to `count` bits of an axis to the places from `*next` on. */
static void deal(struct dealer *dealer, enum axis axis, unsigned count, unsigned *next) {
    const unsigned end = MIN(dealer->dealt[axis] + count, bits_of(dealer->rule->sizes[axis]));
    while (dealer->dealt[axis] < end)
        dealer->rule->targets[axis][dealer->dealt[axis]++] = (uint8_t)(*next)++;
}

struct placement_rule placement_from_plan(struct placement_plan plan) {
    const enum axis along = plan.across == AXIS_ROW ? AXIS_COLUMN : AXIS_ROW;
    struct placement_rule rule = {
        .wave = (uint8_t)plan.wave, .width = (uint8_t)plan.width, .stride = (uint8_t)plan.width};
    struct dealer dealer = {&rule};
    unsigned lane = 0;
    unsigned slot = LANE_BITS;
    for (enum axis axis = 0; axis < AXES; axis++)
        rule.sizes[axis] = (uint8_t)plan.sizes[axis];
    memset(rule.targets, NOT_DEALT, sizeof rule.targets);
    dealer.dealt[along] = bits_of(plan.shared);
    deal(&dealer, plan.across, bits_of(plan.lanes_across), &lane);
    deal(&dealer, AXIS_BLOCK, bits_of(plan.lane_blocks), &lane);
    deal(&dealer, along, bits_of(plan.run), &slot);
    deal(&dealer, along, bits_of(plan.wave) - lane, &lane);
    deal(&dealer, along, MOST_AXIS_BITS, &slot);
    deal(&dealer, plan.across, MOST_AXIS_BITS, &slot);
    deal(&dealer, AXIS_BLOCK, MOST_AXIS_BITS, &slot);
    rule.slots = (uint8_t)(1U << (slot - LANE_BITS));
    return rule;
}

void placement_spread(struct placement_rule *rule) {
    rule->slots /= 2;
    for (enum axis axis = 0; axis < AXES; axis++)
        for (unsigned bit = 0; bit < MOST_AXIS_BITS; bit++)
            if (rule->targets[axis][bit] == LANE_BITS + bits_of(rule->slots))
                rule->targets[axis][bit] = LANE_BITS - 1;
}

struct matrix_place placement_locate(const struct placement_rule *rule,
                                     struct matrix_element element) {
    unsigned position = 0;
    for (enum axis axis = 0; axis < AXES; axis++)
        for (unsigned bit = 0; element.at[axis] >> bit; bit++)
            if (rule->targets[axis][bit] != NOT_DEALT)
                position |= (element.at[axis] >> bit & 1) << rule->targets[axis][bit];
    return (struct matrix_place){rule->first_lane + field_get(position, 0, LANE_BITS),
                                 rule->first_bit + (position >> LANE_BITS) * rule->stride};
}

bool placement_element(const struct placement_rule *rule, unsigned lane, unsigned slot,
                       struct matrix_element *element) {
    const unsigned position = slot << LANE_BITS | lane;
    *element = (struct matrix_element){0};
    for (enum axis axis = 0; axis < AXES; axis++)
        for (unsigned bit = 0; bit < MOST_AXIS_BITS; bit++)
            if (rule->targets[axis][bit] != NOT_DEALT)
                element->at[axis] |= (position >> rule->targets[axis][bit] & 1) << bit;
    return placement_locate(rule, *element).lane == (lane & ~(unsigned)rule->copies);
}

bool placement_next(const struct placement_rule *rule, struct matrix_element *element) {
    for (enum axis axis = AXES; axis-- > 0;) {
        if (++element->at[axis] < rule->sizes[axis])
            return true;
        element->at[axis] = 0;
    }
    return false;
}

unsigned placement_shared(const struct placement_rule *rule, enum axis axis) {
    unsigned bits = 0;
    while (bits < bits_of(rule->sizes[axis]) && rule->targets[axis][bits] == NOT_DEALT)
        bits++;
    return 1U << bits;
}

const char *axis_name(enum axis axis) {
    static const char names[AXES][8] = {"block", "row", "column"};
    return names[axis];
}

/* One bit of a formula's value: which bit of which variable gives it. */
struct source_bit {
    const char *name; /* NULL where the bit is zero */
    unsigned bit;
    unsigned name_bits; /* that the variable has */
};

/* Appends weight * (name / 2^first % 2^count), without the steps that change nothing. */
static void write_field(struct source_bit low, unsigned count, unsigned weight,
                        struct buffer *text) {
    const bool is_cut = low.bit + count < low.name_bits;
    const bool has_brackets = weight > 1 && (low.bit || is_cut);
    if (weight > 1)
        buffer_printf(text, "%u*%s", weight, has_brackets ? "(" : "");
    buffer_puts(text, low.name);
    if (low.bit)
        buffer_printf(text, " / %u", 1U << low.bit);
    if (is_cut)
        buffer_printf(text, " %% %u", 1U << count);
    buffer_puts(text, has_brackets ? ")" : "");
}

/* Appends unit * value + constant, with a term for each stretch of bits that move together. */
static void write_sum(const struct source_bit *bits, unsigned count, unsigned unit,
                      unsigned constant, struct buffer *text) {
    const char *joint = "";
    for (unsigned end = count, first; end > 0; end = first) {
        first = end - 1;
        if (!bits[first].name)
            continue;
        while (first && bits[first - 1].name == bits[first].name &&
               bits[first - 1].bit + 1 == bits[first].bit)
            first--;
        buffer_puts(text, joint);
        write_field(bits[first], end - first, unit << first, text);
        joint = " + ";
    }
    if (constant || !*joint)
        buffer_printf(text, "%s%u", joint, constant);
}

static void list_position_bits(const struct placement_rule *rule,
                               struct source_bit bits[MOST_POSITION_BITS]) {
    memset(bits, 0, MOST_POSITION_BITS * sizeof *bits);
    for (enum axis axis = 0; axis < AXES; axis++)
        for (unsigned bit = 0; bit < MOST_AXIS_BITS; bit++)
            if (rule->targets[axis][bit] != NOT_DEALT)
                bits[rule->targets[axis][bit]] =
                    (struct source_bit){axis_name(axis), bit, bits_of(rule->sizes[axis])};
}

void placement_write_lane(const struct placement_rule *rule, struct buffer *text) {
    struct source_bit bits[MOST_POSITION_BITS];
    list_position_bits(rule, bits);
    write_sum(bits, LANE_BITS, 1, rule->first_lane, text);
}

void placement_write_bit(const struct placement_rule *rule, struct buffer *text) {
    struct source_bit bits[MOST_POSITION_BITS];
    list_position_bits(rule, bits);
    write_sum(bits + LANE_BITS, MOST_AXIS_BITS, rule->stride, rule->first_bit, text);
}

void placement_write_axis(const struct placement_rule *rule, enum axis axis, struct buffer *text) {
    static const char lane[] = "lane";
    static const char slot[] = "n";
    struct source_bit bits[MOST_AXIS_BITS] = {0};
    for (unsigned bit = 0; bit < MOST_AXIS_BITS; bit++) {
        const unsigned target = rule->targets[axis][bit];
        if (target < LANE_BITS)
            bits[bit] = (struct source_bit){lane, target, bits_of(rule->wave)};
        else if (target != NOT_DEALT)
            bits[bit] = (struct source_bit){slot, target - LANE_BITS, bits_of(rule->slots)};
    }
    write_sum(bits, MOST_AXIS_BITS, 1, 0, text);
}
