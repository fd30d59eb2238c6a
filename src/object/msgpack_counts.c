#include "object/msgpack_counts.h"

enum unit { BYTES, ITEMS, PAIRS };

/* After its first byte, a value has a big-endian count, some fixed bytes, and what it counts. */
struct shape {
    uint8_t count_size;
    uint8_t fixed_size;
    uint8_t unit;
    uint8_t count; /* that the first byte holds */
};

static struct shape shape_of(uint8_t first) {
    /* clang-format off */
    static const struct shape from_c0[32] = {
        {0}, {0}, {0}, {0},                               /* nil, unused, false, true */
        {1}, {2}, {4}, {1, 1}, {2, 1}, {4, 1},            /* bin, ext */
        {0, 4}, {0, 8},                                   /* float */
        {0, 1}, {0, 2}, {0, 4}, {0, 8},                   /* uint */
        {0, 1}, {0, 2}, {0, 4}, {0, 8},                   /* int */
        {0, 2}, {0, 3}, {0, 5}, {0, 9}, {0, 17},          /* fixext */
        {1}, {2}, {4},                                    /* str */
        {2, 0, ITEMS}, {4, 0, ITEMS}, {2, 0, PAIRS}, {4, 0, PAIRS}};
    /* clang-format on */
    if (first < 0x80 || first >= 0xe0)
        return (struct shape){0};
    if (first >= 0xc0)
        return from_c0[first - 0xc0];
    if (first >= 0xa0)
        return (struct shape){.count = first & 31};
    return (struct shape){.unit = first >= 0x90 ? ITEMS : PAIRS, .count = first & 15};
}

bool msgpack_counts_hold(const uint8_t *bytes, size_t size) {
    uint64_t at = 0;
    for (uint64_t owed = 1; owed; owed--) {
        if (!span_fits(at, owed, size))
            return false;
        const struct shape shape = shape_of(bytes[at++]);
        uint64_t count = shape.count;
        for (unsigned i = 0; i < shape.count_size; i++, at++)
            count = count << 8 | (at < size ? bytes[at] : 0);
        at += shape.fixed_size + (shape.unit == BYTES ? count : 0);
        owed += shape.unit * count;
    }
    return at <= size;
}
