#include "isa/swizzle.h"

#include "isa/expression.h"

#include <inttypes.h>

enum { QUAD_MODE = 0x8000, ROTATE_MODE = 0xc000, FFT_MODE = 0xe000, LANES = 31 };

static unsigned reverse_lane_bits(unsigned lane) {
    return (lane & 1) << 4 | (lane & 2) << 2 | (lane & 4) | (lane & 8) >> 2 | (lane & 16) >> 4;
}

void swizzle_sources(uint16_t offset, uint8_t sources[32]) {
    const unsigned mask = offset & LANES;
    const unsigned middle = offset >> 5 & LANES;
    if (offset < QUAD_MODE) {
        for (unsigned lane = 0; lane < 32; lane++)
            sources[lane] = (uint8_t)(((lane & mask) | middle) ^ offset >> 10);
    } else if (offset < ROTATE_MODE) {
        for (unsigned lane = 0; lane < 32; lane++)
            sources[lane] = (uint8_t)((lane & ~3U) | (offset >> 2 * (lane & 3) & 3));
    } else if (offset < FFT_MODE) {
        const unsigned step = offset & 0x400 ? 32 - middle : middle;
        for (unsigned lane = 0; lane < 32; lane++)
            sources[lane] = (uint8_t)((lane & mask) | ((lane + step) & ~mask & LANES));
    } else {
        const int shift = __builtin_popcount(mask);
        for (unsigned lane = 0; lane < 32; lane++)
            sources[lane] = (uint8_t)(reverse_lane_bits(lane) >> shift | (lane & mask));
    }
}

static unsigned bitmask_offset(unsigned and_mask, unsigned or_mask, unsigned xor_mask) {
    return and_mask | or_mask << 5 | xor_mask << 10;
}

static bool scan_argument(struct scanner *scanner, const char *what, int64_t low, int64_t high,
                          unsigned *argument) {
    int64_t value = 0;
    const bool ok = scan_require(scanner, ',') && scan_bounded(scanner, what, low, high, &value);
    *argument = (unsigned)value;
    return ok;
}

static bool scan_group_size(struct scanner *scanner, int64_t low, int64_t high, unsigned *size) {
    const char *const place = scanner->at + (*scanner->at == ',');
    return scan_argument(scanner, "the group size", low, high, size) &&
           ((*size & (*size - 1)) == 0 ||
            scan_refuse(scanner, place,
                        "the group size %u is not a power of two\nuse one from %" PRId64
                        " to %" PRId64,
                        *size, low, high));
}

static bool scan_quad_perm(struct scanner *scanner, unsigned *offset) {
    *offset = QUAD_MODE;
    for (unsigned i = 0, lane; i < 4; i++) {
        if (!scan_argument(scanner, "a lane of the quad", 0, 3, &lane))
            return false;
        *offset |= lane << 2 * i;
    }
    return true;
}

static bool scan_bitmask_perm(struct scanner *scanner, unsigned *offset) {
    if (!scan_require(scanner, ','))
        return false;
    const bool quoted = scan_peek(scanner) == '"';
    const char *const at = scanner->at;
    if (!quoted || strspn(at + 1, "01pi") != 5 || at[6] != '"')
        return scan_refuse(scanner, at,
                           "the mask must be five characters in double quotes, such as "
                           "\"01pip\"\neach is a bit of the lane, highest first: 0, 1, p to keep "
                           "it or i to invert it");
    *offset = 0;
    for (unsigned i = 0; i < 5; i++) {
        const char c = at[5 - i];
        *offset |= bitmask_offset(c == 'p' || c == 'i', c == '1', c == 'i') << i;
    }
    scanner->at += 7;
    return true;
}

static bool is_mode(struct text name, const char *mode) {
    return text_compare(name, text_of(mode)) == 0;
}

static bool scan_mode(struct scanner *scanner, unsigned *offset) {
    const struct text mode = scan_name(scanner);
    unsigned first = 0;
    unsigned second = 0;
    bool ok;
    if (is_mode(mode, "QUAD_PERM"))
        return scan_quad_perm(scanner, offset);
    if (is_mode(mode, "BITMASK_PERM"))
        return scan_bitmask_perm(scanner, offset);
    if (is_mode(mode, "BROADCAST")) {
        ok = scan_group_size(scanner, 2, 32, &first) &&
             scan_argument(scanner, "the lane in the group", 0, first - 1, &second);
        *offset = bitmask_offset(32 - first, second, 0);
    } else if (is_mode(mode, "SWAP")) {
        ok = scan_group_size(scanner, 1, 16, &first);
        *offset = bitmask_offset(LANES, 0, first);
    } else if (is_mode(mode, "REVERSE")) {
        ok = scan_group_size(scanner, 2, 32, &first);
        *offset = bitmask_offset(LANES, 0, first - 1);
    } else if (is_mode(mode, "FFT")) {
        ok = scan_argument(scanner, "the FFT mask", 0, LANES, &first);
        *offset = FFT_MODE | first;
    } else if (is_mode(mode, "ROTATE")) {
        ok = scan_argument(scanner, "the direction (0 is left, 1 right)", 0, 1, &first) &&
             scan_argument(scanner, "the number of lanes", 0, LANES, &second);
        *offset = ROTATE_MODE | first << 10 | second << 5;
    } else {
        return scan_refuse(scanner, mode.start,
                           "unknown swizzle mode '" QUOTE "'\nthe modes, in capitals, are "
                           "QUAD_PERM, BITMASK_PERM, BROADCAST, SWAP, REVERSE, FFT and ROTATE",
                           QUOTED(mode));
    }
    return ok;
}

bool scan_swizzle_macro(struct scanner *scanner, uint16_t *offset) {
    unsigned value = 0;
    const bool ok =
        scan_require(scanner, '(') && scan_mode(scanner, &value) && scan_require(scanner, ')');
    *offset = (uint16_t)value;
    return ok;
}

static char *put_macro(char *out, const char *mode, const unsigned *arguments, size_t count) {
    out = put_string(put_string(out, "swizzle("), mode);
    for (size_t i = 0; i < count; i++)
        out = put_decimal(put_string(out, ","), arguments[i]);
    return put_string(out, ")");
}

static bool is_power_of_two(unsigned value) {
    return value && (value & (value - 1)) == 0;
}

static char *put_bitmask_mode(char *out, uint16_t offset) {
    const unsigned and_mask = offset & LANES;
    const unsigned or_mask = offset >> 5 & LANES;
    const unsigned xor_mask = offset >> 10;
    const unsigned group = 32 - and_mask;
    if (and_mask == LANES && !or_mask && is_power_of_two(xor_mask))
        return put_macro(out, "SWAP", &xor_mask, 1);
    if (and_mask == LANES && !or_mask && xor_mask && is_power_of_two(xor_mask + 1))
        return put_macro(out, "REVERSE", (unsigned[]){xor_mask + 1}, 1);
    if (group > 1 && is_power_of_two(group) && or_mask < group && !xor_mask)
        return put_macro(out, "BROADCAST", (unsigned[]){group, or_mask}, 2);
    if ((and_mask & or_mask) || (xor_mask & ~and_mask))
        return put_decimal(out, offset);
    out = put_string(out, "swizzle(BITMASK_PERM,\"");
    for (unsigned bit = 16; bit; bit >>= 1)
        *out++ = "01pi"[and_mask & bit ? 2 + !!(xor_mask & bit) : !!(or_mask & bit)];
    return put_string(out, "\")");
}

char *put_swizzle(char *out, uint16_t offset) {
    if (offset < QUAD_MODE)
        return put_bitmask_mode(out, offset);
    if ((offset & ~0xff) == QUAD_MODE)
        return put_macro(
            out, "QUAD_PERM",
            (unsigned[]){offset & 3U, offset >> 2 & 3U, offset >> 4 & 3U, offset >> 6 & 3U}, 4);
    if ((offset & ~0x7e0) == ROTATE_MODE)
        return put_macro(out, "ROTATE", (unsigned[]){offset >> 10 & 1U, offset >> 5 & 31U}, 2);
    if ((offset & ~LANES) == FFT_MODE)
        return put_macro(out, "FFT", (unsigned[]){offset & 31U}, 1);
    return put_decimal(out, offset);
}
