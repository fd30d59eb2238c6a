#include "base/text.h"

const uint8_t digit_values_plus_one[256] = {
    ['0'] = 1,  2,  3,  4,  5,  6,  7, 8, 9, 10, /* */
    ['A'] = 11, 12, 13, 14, 15, 16,              /* */
    ['a'] = 11, 12, 13, 14, 15, 16,
};

int text_compare(struct text a, struct text b) {
    const int order = memcmp(a.start, b.start, MIN(a.length, b.length));
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

bool text_starts_with(struct text text, const char *lower_prefix) {
    const size_t length = strlen(lower_prefix);
    return text.length >= length && text_is((struct text){text.start, length}, lower_prefix);
}

struct text text_trim(struct text text) {
    while (text.length && is_blank(text.start[0]))
        text = text_between(text.start + 1, text_end(text));
    while (text.length && is_blank(text.start[text.length - 1]))
        text.length--;
    return text;
}

struct text text_without_bom(struct text text) {
    const bool marked = text.length >= 3 && memcmp(text.start, "\xef\xbb\xbf", 3) == 0;
    return marked ? text_between(text.start + 3, text_end(text)) : text;
}

/* Looks at eight bytes at a time, since two calls of memchr cost more than a short line's decoding.
 */
static const char *find_line_end(const char *at, const char *end) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    for (;; at++) {
        for (; end - at >= 8; at += 8) {
            const uint64_t controls = (load64(at) - ones * ('\r' + 1)) & ~load64(at) & ones * 0x80;
            if (controls) {
                at += __builtin_ctzll(controls) / 8;
                break;
            }
        }
        if (at == end || *at == '\n' || *at == '\r')
            return at;
    }
}

bool text_next_line(struct text *rest, struct text *line) {
    const char *const end = text_end(*rest);
    if (!rest->length)
        return false;
    const char *stop = find_line_end(rest->start, end);
    *line = text_between(rest->start, stop);
    if (end - stop >= 2 && stop[0] == '\r' && stop[1] == '\n')
        stop++;
    *rest = text_between(stop + (stop < end), end);
    return true;
}

bool text_to_unsigned(struct text text, uint64_t *value) {
    unsigned base = 10;
    if (text.length > 2 && text.start[0] == '0') {
        const char mark = to_lower(text.start[1]);
        base = mark == 'x' ? 16 : mark == 'o' ? 8 : mark == 'b' ? 2 : 10;
    }
    *value = 0;
    for (size_t i = base == 10 ? 0 : 2; i < text.length; i++) {
        const unsigned digit = digit_value(text.start[i]);
        if (digit >= base)
            return false;
        if (__builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, digit, value))
            *value = UINT64_MAX;
    }
    return text.length > 0;
}

/* Levenshtein's distance, with two swapped letters counting as one slip. Every bad line of assembly
 * is set beside hundreds of names, so a column of the usual table is worked out at once, as the
 * bits of its rises and falls (Hyyro, "A bit-vector algorithm for computing Levenshtein and Damerau
 * edit distances", 2003). */
unsigned text_distance(struct text typed, const char *word) {
    enum { LONGEST = 48 };
    const size_t length = strlen(word);
    uint64_t places[256]; /* of each letter in `typed`; set only for the letters that are read */
    if (typed.length > LONGEST || length > LONGEST)
        return LONGEST;
    for (size_t i = 0; i < length; i++)
        places[(uint8_t)word[i]] = 0;
    for (size_t i = 0; i < typed.length; i++)
        places[(uint8_t)to_lower(typed.start[i])] = 0;
    for (size_t i = 0; i < typed.length; i++)
        places[(uint8_t)to_lower(typed.start[i])] |= UINT64_C(1) << i;
    uint64_t rises = UINT64_MAX, falls = 0, level = 0, earlier = 0;
    for (size_t i = 0; i < length; i++) {
        const uint64_t equal = places[(uint8_t)word[i]];
        const uint64_t swapped = (~level & equal) << 1 & earlier;
        level = (((equal & rises) + rises) ^ rises) | equal | falls | swapped;
        const uint64_t rises_across = (falls | ~(level | rises)) << 1 | 1;
        rises = (level & rises) << 1 | ~(level | rises_across);
        falls = rises_across & level;
        earlier = equal;
    }
    const uint64_t column = low_bits((unsigned)typed.length);
    return (unsigned)((int)length + __builtin_popcountll(rises & column) -
                      __builtin_popcountll(falls & column));
}

/* Eight decimal digits in eight bytes, by halving all of them at once. */
static uint64_t spread_decimal(uint32_t value) {
    const uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    const uint64_t hundreds = (fours * 10486 >> 20) & UINT64_C(0x0000007f0000007f);
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = (twos * 103 >> 10) & UINT64_C(0x000f000f000f000f);
    return tens | (twos - 10 * tens) << 8;
}

char *put_decimal(char *out, uint32_t value) {
    const uint64_t zeros = UINT64_C(0x3030303030303030);
    const uint32_t top = value / 100000000;
    const uint64_t digits = spread_decimal(value % 100000000);
    if (top) {
        *out = (char)('0' + top / 10);
        out += top >= 10;
        *out++ = (char)('0' + top % 10);
    }
    const unsigned skipped = top ? 0 : (unsigned)__builtin_ctzll(digits | UINT64_C(1) << 56) / 8;
    store64(out, (digits + zeros) >> 8 * skipped);
    return out + 8 - skipped;
}

char *put_hex(char *out, uint64_t value) {
    out = put_string(out, "0x");
    for (int shift = (63 - __builtin_clzll(value | 1)) & ~3; shift >= 0; shift -= 4)
        *out++ = "0123456789abcdef"[value >> shift & 15];
    return out;
}

char *put_hex8(char *out, uint32_t value) {
    uint64_t digits = value;
    digits = (digits | digits << 16) & UINT64_C(0x0000ffff0000ffff);
    digits = (digits | digits << 8) & UINT64_C(0x00ff00ff00ff00ff);
    digits = (digits | digits << 4) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    const uint64_t ones = UINT64_C(0x0101010101010101);
    const uint64_t letters = (digits + 6 * ones) >> 4 & ones;
    store64(out, __builtin_bswap64(digits + '0' * ones + ('a' - '0' - 10) * letters));
    return out + 8;
}
