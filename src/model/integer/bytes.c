/* Functions on the bytes, or other small parts, of a register. */
#include "model/integer/integer.h"

static uint64_t part_of(uint64_t bits, unsigned index, unsigned width) {
    return bits >> index * width & low_bits(width);
}

/* Selectors 0 to 7 take a byte, 8 to 11 the sign of a half, 12 gives zeros and the rest ones. */
struct outcome integer_permute(const struct operation *operation, const struct lane *lane) {
    const uint64_t bytes = lane->sources[0] << 32 | lane->sources[1];
    uint64_t result = 0;
    (void)operation;
    for (unsigned i = 0; i < 4; i++) {
        const unsigned selector = (unsigned)part_of(lane->sources[2], i, 8);
        uint64_t byte = selector == 12 ? 0 : 0xff;
        if (selector < 8)
            byte = part_of(bytes, selector, 8);
        else if (selector < 12)
            byte = part_of(bytes, selector - 8, 16) >> 15 ? 0xff : 0;
        result |= byte << 8 * i;
    }
    return (struct outcome){result};
}

/* Sixteen indexes into a table of sixteen entries, whose width is the variant. */
struct outcome integer_look_up(const struct operation *operation, const struct lane *lane) {
    const unsigned width = operation->variant;
    const unsigned low_width = element_bits(operation->sources[1]);
    for (unsigned bit = 0; bit < 16 * width; bit++) {
        const unsigned from =
            (unsigned)part_of(lane->sources[2], bit / width, 4) * width + bit % width;
        const uint64_t found =
            from < low_width ? lane->sources[1] >> from : lane->sources[0] >> (from - low_width);
        lane->result_words[bit / 32] |= (uint32_t)(found & 1) << bit % 32;
    }
    return (struct outcome){0};
}

/* Bit 0 of each byte of the third source rounds a half up. */
struct outcome integer_average(const struct operation *operation, const struct lane *lane) {
    uint64_t result = 0;
    (void)operation;
    for (unsigned i = 0; i < 4; i++)
        result |= (part_of(lane->sources[0], i, 8) + part_of(lane->sources[1], i, 8) +
                   (part_of(lane->sources[2], i, 8) & 1)) /
                      2
                  << 8 * i;
    return (struct outcome){result};
}

/* The parts are unsigned, also in v_sad_u32, whose manual says otherwise (Mesa's README-ISA). */
static uint64_t add_distances(const struct operation *operation, uint64_t a, uint64_t b,
                              uint64_t start, unsigned result_bits) {
    const unsigned width = operation->variant & PART_BITS;
    uint64_t sum = 0;
    for (unsigned at = 0; at < 32; at += width) {
        const uint64_t left = a >> at & low_bits(width);
        const uint64_t right = b >> at & low_bits(width);
        if (right || !(operation->variant & SKIPS_ZEROS))
            sum += MAX(left, right) - MIN(left, right);
    }
    sum = start + (operation->variant & INTO_HIGH_HALF ? sum << 16 : sum);
    return operation->clamp ? MIN(sum, low_bits(result_bits)) : sum & low_bits(result_bits);
}

struct outcome integer_distance(const struct operation *operation, const struct lane *lane) {
    return (struct outcome){
        add_distances(operation, lane->sources[0], lane->sources[1], lane->sources[2], 32)};
}

/* The same at four byte offsets into the first source, with sums of 16 bits or of whole words. */
struct outcome integer_four_distances(const struct operation *operation, const struct lane *lane) {
    uint64_t packed = 0;
    for (unsigned i = 0; i < 4; i++) {
        const uint64_t window = lane->sources[0] >> 8 * i;
        if (operation->result == ELEMENT_WORDS)
            lane->result_words[i] =
                (uint32_t)add_distances(operation, window, lane->sources[1], lane->words[2][i], 32);
        else
            packed |= add_distances(operation, window, lane->sources[1],
                                    part_of(lane->sources[2], i, 16), 16)
                      << 16 * i;
    }
    return (struct outcome){packed};
}

/* Saturates each part of a word, whose element is the variant, to half its width. Only signed
 * bytes stay signed. */
struct outcome integer_narrow_parts(const struct operation *operation, const struct lane *lane) {
    const enum element element = operation->variant;
    const unsigned width = element == ELEMENT_I16 ? 16 : 8;
    uint64_t result = 0;
    for (unsigned i = 0; i < 32 / width; i++) {
        const uint64_t part = part_of(lane->sources[0], i, width);
        const int64_t number =
            element_is_signed(element) ? sign_extend(part, width) : (int64_t)part;
        result |=
            ((uint64_t)saturate(number, width / 2, element == ELEMENT_I8) & low_bits(width / 2))
            << i * width / 2;
    }
    return (struct outcome){result};
}

/* Which of four shader engines a rectangle of tiles covers: the table of the Vega manual. */
struct outcome integer_screen_partition(const struct operation *operation,
                                        const struct lane *lane) {
    static const uint64_t nibbles[] = {
        0xfffffff7fff5f731, 0xffffffbfffafe62f, 0xfffffdfff5ffc4fd, 0xffffefffafff8fb9,
        0xfffefff6fdc4ffff, 0xffdff99fb98fffff, 0xfbfff9ff31f7ffff, 0x7fff6ff62fe6ffff,
        0xfffafb32fffffffb, 0xff5fd91fffffff7f, 0xfaffc8fefffffeff, 0x5fff4f76ffffdfff,
        0xfec8fffffffdfff9, 0x764fffffffeff66f, 0x32fbfffff7fff6ff, 0x1fd9ffffbfff9ff9};
    (void)operation;
    return (struct outcome){part_of(nibbles[lane->sources[0] / 16], lane->sources[0] % 16, 4)};
}

struct outcome integer_dot(const struct operation *operation, const struct lane *lane) {
    const unsigned width = operation->variant & DOT_WIDTH_MASK;
    /* Before gfx11 the "iu" forms are named "i", and always signed. */
    const unsigned chosen = target_in(operation->target, FROM_GFX11) ? operation->neg : 3;
    const unsigned signs = operation->variant & DOT_SIGNED_BY_NEG ? chosen
                           : operation->variant & DOT_SIGNED      ? 3
                                                                  : 0;
    int64_t sum = (int64_t)lane->sources[2];
    for (unsigned at = 0; at < 32; at += width) {
        int64_t product = 1;
        for (unsigned i = 0; i < 2; i++) {
            const uint32_t factor = field_get((uint32_t)lane->sources[i], at, width);
            product *= signs >> i & 1 ? sign_extend(factor, width) : factor;
        }
        sum += product;
    }
    return (struct outcome){
        (uint64_t)(operation->clamp ? saturate_to(operation->result, sum) : sum)};
}
