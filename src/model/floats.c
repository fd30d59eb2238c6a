#include "model/floats.h"

struct float_format float_format_of(enum value_type type) {
    const unsigned exponent_bits = type == TYPE_F16 ? 5 : type == TYPE_F64 ? 11 : 8;
    return (struct float_format){exponent_bits, type_bits(type) - 1 - exponent_bits};
}

static uint64_t sign_bit(struct float_format format) {
    return UINT64_C(1) << (format.exponent_bits + format.fraction_bits);
}

static uint64_t infinity(struct float_format format) {
    return low_bits(format.exponent_bits) << format.fraction_bits;
}

static uint64_t quiet_bit(struct float_format format) {
    return UINT64_C(1) << (format.fraction_bits - 1);
}

static uint64_t magnitude(struct float_format format, uint64_t bits) {
    return bits & (sign_bit(format) - 1);
}

bool float_is_nan(struct float_format format, uint64_t bits) {
    return magnitude(format, bits) > infinity(format);
}

static bool is_signalling(struct float_format format, uint64_t bits) {
    return float_is_nan(format, bits) && !(bits & quiet_bit(format));
}

bool float_is_denormal(struct float_format format, uint64_t bits) {
    return magnitude(format, bits) && !(bits & infinity(format));
}

static uint64_t flush_unless(unsigned keeps, struct float_format format, uint64_t bits) {
    return !keeps && float_is_denormal(format, bits) ? bits & sign_bit(format) : bits;
}

bool float_split(struct float_format format, uint64_t bits, uint64_t *significand, int *exponent) {
    const uint64_t biased = magnitude(format, bits) >> format.fraction_bits;
    *significand = (bits & low_bits(format.fraction_bits)) | (uint64_t)(biased != 0)
                                                                 << format.fraction_bits;
    *exponent = (int)MAX(biased, 1);
    return magnitude(format, bits) < infinity(format);
}

/* The magnitude of large + small or large - small, both finite. */
static uint64_t add_magnitudes(struct float_format format, uint64_t large, uint64_t small,
                               bool subtracts) {
    enum { SPARE = 3 }; /* guard, round and sticky bits */
    const uint64_t leading = UINT64_C(1) << (format.fraction_bits + SPARE);
    uint64_t sum;
    uint64_t addend;
    int exponent;
    int small_exponent;
    float_split(format, large, &sum, &exponent);
    float_split(format, small, &addend, &small_exponent);
    const unsigned gap = (unsigned)MIN(exponent - small_exponent, 63);
    addend <<= SPARE;
    addend = addend >> gap | ((addend & low_bits(gap)) != 0);
    sum = subtracts ? (sum << SPARE) - addend : (sum << SPARE) + addend;
    if (!sum)
        return 0;
    if (sum >= 2 * leading) {
        sum = sum >> 1 | (sum & 1);
        exponent++;
    }
    for (; sum < leading && exponent > 1; exponent--)
        sum <<= 1;
    sum = (sum + 3 + (sum >> SPARE & 1)) >> SPARE;
    /* The leading bit adds one to the exponent, and so does a carry from rounding. */
    return MIN(((uint64_t)(exponent - 1) << format.fraction_bits) + sum, infinity(format));
}

uint64_t float_add(struct float_format format, unsigned denormals, uint64_t memory, uint64_t data) {
    if (float_is_nan(format, data) || float_is_nan(format, memory))
        return (float_is_nan(format, data) ? data : memory) | quiet_bit(format);
    memory = flush_unless(denormals & KEEP_INPUTS, format, memory);
    data = flush_unless(denormals & KEEP_INPUTS, format, data);
    const bool memory_leads = magnitude(format, memory) >= magnitude(format, data);
    const uint64_t large = memory_leads ? memory : data;
    const uint64_t small = memory_leads ? data : memory;
    const bool subtracts = (large ^ small) & sign_bit(format);
    if (magnitude(format, large) == infinity(format))
        return subtracts && magnitude(format, small) == infinity(format)
                   ? sign_bit(format) | infinity(format) | quiet_bit(format)
                   : large;
    const uint64_t sum = add_magnitudes(format, large, small, subtracts);
    const uint64_t sign = subtracts && !sum ? 0 : large & sign_bit(format);
    return flush_unless(denormals & KEEP_OUTPUTS, format, sign | sum);
}

/* Puts numbers in order, with -0 below +0. */
static int64_t rank(struct float_format format, uint64_t bits) {
    const int64_t size = (int64_t)magnitude(format, bits);
    return bits & sign_bit(format) ? -size - 1 : size;
}

static struct float_outcome choose_among_nans(struct float_format format, bool prefers_numbers,
                                              uint64_t memory, uint64_t data) {
    const uint64_t quiet = quiet_bit(format);
    const bool both = float_is_nan(format, memory) && float_is_nan(format, data);
    const bool disputed = both && memory != data && !((memory ^ data) & quiet);
    if (!prefers_numbers && (is_signalling(format, data) || is_signalling(format, memory)))
        return (struct float_outcome){(is_signalling(format, data) ? data : memory) | quiet,
                                      disputed};
    if (both)
        return (struct float_outcome){data | quiet, disputed};
    return (struct float_outcome){float_is_nan(format, memory) ? data : memory, false};
}

struct float_outcome float_min_max(struct float_format format, unsigned denormals, bool is_max,
                                   bool prefers_numbers, uint64_t memory, uint64_t data) {
    const uint64_t held = flush_unless(denormals & KEEP_INPUTS, format, memory);
    const uint64_t given = flush_unless(denormals & KEEP_INPUTS, format, data);
    struct float_outcome outcome = {
        (rank(format, given) > rank(format, held)) == is_max ? given : held, false};
    if (float_is_nan(format, memory) || float_is_nan(format, data))
        outcome = choose_among_nans(format, prefers_numbers, held, given);
    /* The emulator stores a winner as it was before flushing. */
    outcome.disputed |=
        (outcome.bits == held && held != memory) || (outcome.bits == given && given != data);
    return outcome;
}

struct float_outcome float_compare_store(struct float_format format, unsigned denormals,
                                         uint64_t memory, uint64_t compared, uint64_t data) {
    const uint64_t held = flush_unless(denormals & KEEP_INPUTS, format, memory);
    const uint64_t wanted = flush_unless(denormals & KEEP_INPUTS, format, compared);
    const bool equal =
        !float_is_nan(format, held) && (held == wanted || !magnitude(format, held | wanted));
    if (!equal)
        return (struct float_outcome){memory, held != memory};
    return (struct float_outcome){data, false};
}
