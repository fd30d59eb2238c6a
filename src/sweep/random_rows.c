#include "sweep/random_rows.h"

#include "base/hash.h"

static const uint32_t integer_edges[] = {
    0,       1,          2,          31,         32,         63,        64,
    0x7f,    0x80,       0xff,       0x100,      0x7fff,     0x8000,    0xffff,
    0x10000, 0x7fffffff, 0x80000000, 0x80000001, 0xfffffffe, 0xffffffff};

/* An edge of the float format with these widths, of either sign. */
static uint64_t float_edge(uint64_t *state, unsigned exponent_bits, unsigned fraction_bits) {
    const uint64_t fraction = low_bits(fraction_bits);
    const uint64_t infinity = low_bits(exponent_bits) << fraction_bits;
    const uint64_t one = low_bits(exponent_bits - 1) << fraction_bits;
    const uint64_t quiet = (fraction + 1) / 2;
    const uint64_t noise = random_next(state) & fraction;
    /* clang-format off */
    const uint64_t edges[] = {
        0, 1, fraction, noise | 1,                              /* zero and denormals */
        fraction + 1, one - 1, one, one | noise, infinity - 1,  /* normal numbers */
        infinity, infinity,
        infinity | quiet, infinity | quiet | noise,             /* quiet NaNs */
        infinity | 1, infinity | noise >> 1 | 1,                /* signalling NaNs */
    };
    /* clang-format on */
    const uint64_t draw = random_next(state);
    return edges[(draw >> 1) % COUNT_OF(edges)] | (draw & 1) << (exponent_bits + fraction_bits);
}

static uint32_t packed_edges(uint64_t *state, unsigned exponent_bits) {
    const uint64_t low = float_edge(state, exponent_bits, 15 - exponent_bits);
    return (uint32_t)(low | float_edge(state, exponent_bits, 15 - exponent_bits) << 16);
}

/* Comparisons and wrapping counters turn on operands that are equal, or one apart. */
static uint32_t random_word(uint64_t *state, const uint32_t *row, size_t column) {
    const uint64_t draw = random_next(state);
    const uint32_t bits = (uint32_t)(draw >> 32);
    switch (draw % 16) {
    case 0:
    case 1:
    case 2:
    case 3: return integer_edges[bits % COUNT_OF(integer_edges)];
    case 4:
    case 5:
    case 6:
    case 7:
    case 8: return (uint32_t)float_edge(state, 8, 23);
    case 9: return packed_edges(state, bits & 1 ? 5 : 8); /* f16 or bf16 */
    case 10:
    case 11: return column ? row[bits % column] + (uint32_t)(draw >> 4) % 3 - 1 : bits;
    default: return bits;
    }
}

bool probe_set_random_rows(cop_probe *probe, size_t count, uint64_t seed, cop_message *error) {
    uint32_t *row = buffer_resize(&probe->rows, count * probe_row_bytes(probe));
    uint64_t state = hash_mix(seed);
    if (!row)
        return out_of_memory(error);
    for (; count--; row += probe->row_width) {
        for (size_t column = 0; column < probe->row_width; column++)
            row[column] = random_word(&state, row, column);
        for (size_t pair = 0; pair + 1 < probe->row_width; pair += 2)
            if (random_next(&state) % 8 == 0)
                store64(row + pair, float_edge(&state, 11, 52));
    }
    return true;
}
