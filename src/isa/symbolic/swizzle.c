/* LLVM's macros for the offset of ds_swizzle_b32. */
#include "isa/swizzle.h"

#include "isa/expression.h"
#include "isa/symbolic/kinds.h"
#include "isa/symbolic/names.h"

#include <inttypes.h>

enum { LANES = 31 };

static unsigned bitmask_offset(unsigned and_mask, unsigned or_mask, unsigned xor_mask) {
    return and_mask | or_mask << 5 | xor_mask << 10;
}

static bool scan_argument(struct scanner *scanner, const char *what, unsigned low, unsigned high,
                          unsigned *argument) {
    return scan_require(scanner, ',') && scan_unsigned(scanner, what, low, high, argument);
}

static bool scan_group_size(struct scanner *scanner, unsigned low, unsigned high, unsigned *size) {
    const char *const place = scanner->at + (*scanner->at == ',');
    return scan_argument(scanner, "the group size", low, high, size) &&
           ((*size & (*size - 1)) == 0 ||
            scan_refuse(scanner, place,
                        "the group size %u is not a power of two\nuse one from %u to %u", *size,
                        low, high));
}

static bool scan_quad_perm(struct scanner *scanner, unsigned *offset) {
    *offset = SWIZZLE_QUAD;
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

static bool scan_mode(struct scanner *scanner, unsigned *offset) {
    const struct text mode = scan_name(scanner);
    unsigned first = 0;
    unsigned second = 0;
    bool ok;
    if (text_equals(mode, "QUAD_PERM"))
        return scan_quad_perm(scanner, offset);
    if (text_equals(mode, "BITMASK_PERM"))
        return scan_bitmask_perm(scanner, offset);
    if (text_equals(mode, "BROADCAST")) {
        ok = scan_group_size(scanner, 2, 32, &first) &&
             scan_argument(scanner, "the lane in the group", 0, first - 1, &second);
        *offset = bitmask_offset(32 - first, second, 0);
    } else if (text_equals(mode, "SWAP")) {
        ok = scan_group_size(scanner, 1, 16, &first);
        *offset = bitmask_offset(LANES, 0, first);
    } else if (text_equals(mode, "REVERSE")) {
        ok = scan_group_size(scanner, 2, 32, &first);
        *offset = bitmask_offset(LANES, 0, first - 1);
    } else if (text_equals(mode, "FFT")) {
        ok = scan_argument(scanner, "the FFT mask", 0, LANES, &first);
        *offset = SWIZZLE_FFT | first;
    } else if (text_equals(mode, "ROTATE")) {
        ok = scan_argument(scanner, "the direction (0 is left, 1 right)", 0, 1, &first) &&
             scan_argument(scanner, "the number of lanes", 0, LANES, &second);
        *offset = SWIZZLE_ROTATE | first << 10 | second << 5;
    } else {
        return scan_refuse(scanner, mode.start,
                           "unknown swizzle mode '" QUOTE "'\nthe modes, in capitals, are "
                           "QUAD_PERM, BITMASK_PERM, BROADCAST, SWAP, REVERSE, FFT and ROTATE",
                           QUOTED(mode));
    }
    return ok;
}

bool swizzle_parse(struct scanner *scanner, const struct target *target, uint32_t *value) {
    (void)target;
    if (scan_call(scanner, "swizzle"))
        return scan_mode(scanner, value) && scan_require(scanner, ')');
    const char *const place = scanner->at;
    int64_t offset = 0;
    if (!scan_expression(scanner, &offset))
        return false;
    *value = (uint32_t)offset;
    return (uint64_t)offset <= UINT16_MAX ||
           scan_refuse(scanner, place,
                       "the swizzle pattern %" PRId64 " is outside the range 0-65535\nuse 16 "
                       "bits, or a macro such as swizzle(SWAP,1)",
                       offset);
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

static char *put_bitmask_mode(char *out, uint32_t offset) {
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

char *swizzle_print(char *out, const struct target *target, uint32_t offset) {
    (void)target;
    if (offset < SWIZZLE_QUAD)
        return put_bitmask_mode(out, offset);
    if ((offset & ~0xffU) == SWIZZLE_QUAD)
        return put_macro(
            out, "QUAD_PERM",
            (unsigned[]){offset & 3U, offset >> 2 & 3U, offset >> 4 & 3U, offset >> 6 & 3U}, 4);
    if ((offset & ~0x7e0U) == SWIZZLE_ROTATE)
        return put_macro(out, "ROTATE", (unsigned[]){offset >> 10 & 1U, offset >> 5 & 31U}, 2);
    if ((offset & ~(unsigned)LANES) == SWIZZLE_FFT)
        return put_macro(out, "FFT", (unsigned[]){offset & 31U}, 1);
    return put_decimal(out, offset);
}
