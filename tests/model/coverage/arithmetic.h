/* The words in which formulas.def is written, and a function for each of its formulas. */
#ifndef TESTS_MODEL_COVERAGE_ARITHMETIC_H
#define TESTS_MODEL_COVERAGE_ARITHMETIC_H

#include "base/util.h"

__extension__ typedef __int128 wide;

struct type {
    unsigned bits;
    bool is_signed;
};

/* NOLINTNEXTLINE(bugprone-macro-parentheses): n is a name that it declares. */
#define FOR(n, count) for (unsigned n = 0; (n) < (count); (n)++)

/* The low bits of a value, extended as the type is. */
static inline wide field(wide value, unsigned bits, struct type type) {
    if (bits >= type.bits + 1 || !bits)
        return bits ? value : 0;
    return type.is_signed ? (wide)sign_extend(value, bits) : (wide)(value & low_bits(bits));
}

static inline wide limited(wide value, struct type type) {
    const wide most = low_bits(type.bits - type.is_signed);
    return MAX(MIN(value, most), type.is_signed ? -most - 1 : 0);
}

static inline bool fits(wide value, struct type type) {
    return limited(value, type) == value;
}

static inline wide pair(wide low, wide high, struct type type) {
    return (limited(low, type) & low_bits(type.bits)) | (limited(high, type) & low_bits(type.bits))
                                                            << type.bits;
}

static inline bool bit(wide value, unsigned place) {
    return value >> place & 1;
}

static inline wide byte(wide value, unsigned place) {
    return value >> 8 * place & 0xff;
}

static inline wide distance(wide a, wide b) {
    return a > b ? a - b : b - a;
}

static inline wide byte_distances(wide a, wide b, bool skips_zeros) {
    wide sum = 0;
    FOR(n, 4) sum += skips_zeros && !byte(b, n) ? 0 : distance(byte(a, n), byte(b, n));
    return sum;
}

static inline int first_one(wide value, unsigned bits) {
    FOR(n, bits) if (bit(value, n)) return (int)n;
    return -1;
}

static inline int leading_zeros(wide value, unsigned bits) {
    FOR(n, bits) if (bit(value, bits - 1 - n)) return (int)n;
    return -1;
}

static inline wide permuted(wide bytes, wide selector) {
    if (selector < 8)
        return byte(bytes, selector);
    return selector > 12 || (selector < 12 && bit(bytes, 16 * (selector - 8) + 15)) ? 0xff : 0;
}

struct state {
    struct type type;
    unsigned lane;
    uint64_t sources[3];
    wide result;
    wide exec;
    bool flag;
};

enum { CLAMPS = 1, EACH_HALF = 2, TESTS_RESULT = 4, ON_EXEC = 8, CLAMPS_BEFORE_GFX125X = 16 };

struct formula {
    const char *text;
    const char *types;
    unsigned traits;
};

static const struct formula formulas[] = {
#define FORMULA(text, types, traits, ...) {text, types, traits},
#include "model/coverage/formulas.def"
#undef FORMULA
};

/* Runs the statement of the formula with this index. */
static inline void evaluate_formula(size_t index, struct state *state) {
    const struct type type = state->type;
    const unsigned w = type.bits;
    const unsigned lane = state->lane;
    const uint64_t A = state->sources[0];
    const uint64_t B = state->sources[1];
    const uint64_t C = state->sources[2];
    const wide a = field(A, w, type);
    const wide b = field(B, w, type);
    const wide c = field(C, w, type);
    wide d = C;
    wide exec = 0;
    bool f = state->flag;
    size_t at = 0;
#define FORMULA(text, types, traits, ...)                                                          \
    if (at++ == index) {                                                                           \
        __VA_ARGS__;                                                                               \
    }
#include "model/coverage/formulas.def"
#undef FORMULA
    state->result = d;
    state->exec = exec;
    state->flag = f;
}

#endif
