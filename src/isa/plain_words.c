#include "isa/plain_words.h"

enum { WORD_WIDTH = 9, LISTED_WORD_WIDTH = 20 }; /* with a separator */

/* Eight hex digits, the first in the lowest byte, to four bytes in the same order. Sets bits in
 * `faults` unless they all are digits or small letters. */
static uint32_t hex_bytes(uint64_t digits, uint64_t *faults) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    uint64_t values = (digits & 15 * ones) + 9 * (digits >> 6 & ones);
    const uint64_t letters = (values + 6 * ones) >> 4 & ones;
    *faults |= (values & 16 * ones) | (digits ^ (values + '0' * ones + ('a' - '0' - 10) * letters));
    values = (values << 4 | values >> 8) & UINT64_C(0x00ff00ff00ff00ff);
    values = (values | values >> 8) & UINT64_C(0x0000ffff0000ffff);
    return (uint32_t)(values | values >> 16);
}

/* Reads "0x00,0x00,0x34,0xd8", which has digits at 2, 7, 12 and 17. */
static uint32_t listed_word(const char *at, uint64_t *faults) {
    const uint64_t first = load64(at + 1);
    const uint64_t second = load64(at + 11);
    const uint64_t marks = load64("x\0\0,0x\0");
    const uint64_t digits = UINT64_C(0xffff000000ffff00);
    *faults |= ((first & ~digits) ^ marks) | ((second & ~digits) ^ marks) | (at[0] != '0') |
               (at[9] != ',') | (at[10] != '0');
    return hex_bytes((first >> 8 & 0xffff) | first >> 48 << 16 | (second >> 8 & 0xffff) << 32 |
                         second >> 48 << 48,
                     faults);
}

size_t plain_words_parse(struct text line, uint32_t words[PLAIN_WORDS_MOST]) {
    const bool is_list = line.length && line.start[0] == '[';
    const size_t count = is_list ? line.length / LISTED_WORD_WIDTH : (line.length + 1) / WORD_WIDTH;

    uint64_t faults =
        line.length != (is_list ? count * LISTED_WORD_WIDTH + 1 : count * WORD_WIDTH - 1);
    if (count > PLAIN_WORDS_MOST || faults)
        return 0;
    for (size_t i = 0; i < count && is_list; i++) {
        const char *const at = line.start + 1 + i * LISTED_WORD_WIDTH;
        words[i] = listed_word(at, &faults);
        faults |= at[LISTED_WORD_WIDTH - 1] != (i + 1 < count ? ',' : ']');
    }
    for (size_t i = 0; i < count && !is_list; i++) {
        const char *const at = line.start + i * WORD_WIDTH;
        words[i] = __builtin_bswap32(hex_bytes(load64(at), &faults));
        faults |= i && at[-1] != ' ';
    }
    return faults ? 0 : count;
}
