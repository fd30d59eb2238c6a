#include "probe/edge_rows.h"

#include "base/hash.h"

struct edges {
    uint64_t values[MOST_EDGES];
    size_t count;
};

static struct edges float_edges(enum float_type type) {
    const struct float_format format = float_format(type);
    const uint64_t unit = UINT64_C(1) << format.fraction_bits; /* of the exponent */
    const uint64_t one = float_one(type);
    const uint64_t infinity = float_infinity(type);
    const uint64_t sign = float_sign_bit(type);
    /* Each NaN has a payload of its own, so that a result shows which one it came from. */
    const uint64_t quiet = infinity | float_quiet_bit(type);
    return (struct edges){{
                              0,
                              sign, /* zeros */
                              1,
                              sign | 1, /* the least denormals */
                              unit - 1,
                              sign | (unit - 1), /* and the largest */
                              unit,
                              sign | unit, /* the least normal numbers */
                              one - unit,
                              one - 1, /* 0.5, and just below 1 */
                              one,
                              sign | one, /* 1 */
                              one + 1,
                              sign | (one + unit / 2), /* just above 1, and -1.5 */
                              one + unit + unit / 4,   /* 2.5 */
                              infinity - 1,
                              sign | (infinity - 1), /* the largest numbers */
                              infinity,
                              sign | infinity, /* infinities */
                              quiet,
                              sign | quiet | 2, /* quiet NaNs */
                              infinity | 1,
                              sign | infinity | 3, /* signalling NaNs */
                          },
                          MOST_EDGES};
}

/* Counts around the width, and the limits of each narrower width and of its own. */
static struct edges integer_edges(unsigned bits) {
    static const uint8_t widths[] = {8, 16, 24, 32, 64};
    const uint64_t ones = low_bits(bits);
    struct edges edges = {{0, 1, 2, bits - 1, bits, bits + 1, ones - 1, ones / 3}, 8};
    for (size_t i = 0; i < COUNT_OF(widths) && widths[i] <= bits; i++) {
        edges.values[edges.count++] = low_bits(widths[i] - 1);
        edges.values[edges.count++] = low_bits(widths[i] - 1) + 1;
        edges.values[edges.count++] = low_bits(widths[i]);
    }
    return edges;
}

static struct edges edges_of(struct column_type type) {
    return type.is_float ? float_edges(type.format) : integer_edges(type.bits);
}

static bool starts_a_value(struct column_type type) {
    return type.bits && !(type.bits == 64 && type.parts == HIGH_PART);
}

/* `second` is for the high half of a pair. */
static void put_value(uint32_t *word, struct column_type type, uint64_t value, uint64_t second) {
    if (type.bits == 64)
        store64(word, value);
    else if (type.bits == 32 || type.parts == LOW_PART)
        *word = (uint32_t)value;
    else if (type.parts == HIGH_PART)
        *word = (uint32_t)value << 16;
    else
        *word = (uint32_t)(second << 16 | value);
}

static uint32_t *add_rows(cop_probe *probe, size_t count) {
    uint32_t *const rows = buffer_extend(&probe->rows, count * probe_row_bytes(probe));
    return rows ? memset(rows, 0, count * probe_row_bytes(probe)) : NULL;
}

/* Stops counting once there are more than `most`. */
static size_t count_combinations(const cop_probe *probe, const struct column_type *types,
                                 size_t most) {
    size_t count = 1;
    for (size_t i = 0; i < probe->row_width && count <= most; i++)
        count *= starts_a_value(types[i]) ? edges_of(types[i]).count : 1;
    return count;
}

bool add_edge_rows(cop_probe *probe, const struct column_type *types, size_t most,
                   cop_message *error) {
    const size_t combinations = count_combinations(probe, types, most);
    const bool has_all = combinations <= most;
    const size_t count = has_all ? combinations : MOST_EDGES * MOST_EDGES;
    if (combinations == 1)
        return refuse(error, "there are no edge rows, since the body reads none of its inputs as a "
                             "value\nread v4 to v7, or name the body's sources with --inputs");
    uint32_t *const rows = add_rows(probe, count);
    if (!rows)
        return out_of_memory(error);
    /* The last input changes fastest. For pairs, row (a, b) gives the k-th input the edge a + k *
     * b: modulo a prime, any two such inputs run through every combination. */
    for (size_t column = 0, period = count, k = 0; column < probe->row_width; column++) {
        if (!starts_a_value(types[column]))
            continue;
        const struct edges edges = edges_of(types[column]);
        period /= edges.count;
        for (size_t row = 0; row < count; row++) {
            const size_t turn = has_all ? row / period : (row / MOST_EDGES + k * row) % MOST_EDGES;
            put_value(rows + row * probe->row_width + column, types[column],
                      edges.values[turn % edges.count],
                      edges.values[(turn + edges.count / 2) % edges.count]);
        }
        k++;
    }
    return true;
}

/* A float within `spread` powers of two of 1. Few fraction bits make exact results and ties. */
static uint64_t float_near_one(enum float_type type, unsigned spread, uint64_t *state) {
    const unsigned fraction_bits = float_format(type).fraction_bits;
    const uint64_t draw = random_next(state);
    const uint64_t cleared = draw & 1 ? low_bits((unsigned)(draw >> 8) % fraction_bits) : 0;
    const uint64_t least = float_one(type) - ((uint64_t)spread << fraction_bits);
    return (draw & 2 ? float_sign_bit(type) : 0) |
           ((least + random_next(state) % ((uint64_t)spread << (fraction_bits + 1))) & ~cleared);
}

static uint64_t random_value(struct column_type type, enum row_style style, uint64_t previous,
                             uint64_t *state) {
    enum { AN_EDGE, ANOTHER_EDGE, NEXT_TO_PREVIOUS, ANY_BITS, MODERATE, KINDS = 8 };
    const uint64_t kind = random_next(state) % KINDS;
    const uint64_t draw = random_next(state);
    if (style != ROWS_MIXED && !type.is_float)
        return draw & low_bits(type.bits);
    if (style == ROWS_NEAR_ONE)
        return float_near_one(type.format, 2, state);
    if (style == ROWS_EXACT)
        return float_near_one(type.format, 1, state) &
               ~low_bits(float_format(type.format).fraction_bits - 1U);
    if (kind <= ANOTHER_EDGE) {
        const struct edges edges = edges_of(type);
        return edges.values[draw % edges.count];
    }
    if (kind == NEXT_TO_PREVIOUS)
        return (previous + draw % 3 - 1) & low_bits(type.bits);
    if (kind == ANY_BITS || (kind > MODERATE && !type.is_float))
        return draw & low_bits(type.bits);
    if (type.is_float) /* the wider spread passes the limits of f16 and of the integers */
        return float_near_one(type.format, kind == MODERATE && type.format != FLOAT_F16 ? 34 : 8,
                              state);
    return draw & low_bits(1 + (unsigned)(random_next(state) % type.bits));
}

bool add_random_rows(cop_probe *probe, const struct column_type *types, size_t count,
                     enum row_style style, uint64_t *state, cop_message *error) {
    uint32_t *const rows = add_rows(probe, count);
    uint64_t value = 0;
    if (!rows)
        return out_of_memory(error);
    for (size_t i = 0; i < count * probe->row_width; i++) {
        struct column_type type = types[i % probe->row_width];
        if (!starts_a_value(type))
            continue;
        type.parts |=
            type.bits == 16 ? LOW_PART | HIGH_PART : 0; /* the other half must not matter */
        value = random_value(type, style, value, state);
        put_value(rows + i, type, value, random_value(type, style, value, state));
    }
    return true;
}
