/* Arithmetic and byte access that every layer needs. */
#ifndef BASE_UTIL_H
#define BASE_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "code objects are little-endian, and cop reads them in place");

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

static inline uint32_t divide_up(uint32_t value, uint32_t unit) {
    return (value + unit - 1) / unit;
}

static inline uint32_t round_up(uint32_t value, uint32_t unit) {
    return divide_up(value, unit) * unit;
}

static inline uint64_t low_bits(unsigned count) {
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static inline uint32_t field_get(uint32_t word, unsigned shift, unsigned width) {
    return (word >> shift) & (uint32_t)low_bits(width);
}

static inline uint32_t field_set(uint32_t word, unsigned shift, unsigned width, uint32_t value) {
    const uint32_t mask = (uint32_t)low_bits(width) << shift;
    return (word & ~mask) | ((value << shift) & mask);
}

static inline int64_t sign_extend(uint64_t value, unsigned width) {
    return (int64_t)(value << (64 - width)) >> (64 - width);
}

/* Whether `size` bytes at `offset` lie within `total`, without overflow. */
static inline bool span_fits(uint64_t offset, uint64_t size, uint64_t total) {
    return offset <= total && size <= total - offset;
}

static inline uint16_t load16(const void *from) {
    uint16_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline uint32_t load32(const void *from) {
    uint32_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline uint64_t load64(const void *from) {
    uint64_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline void store32(void *to, uint32_t value) {
    memcpy(to, &value, sizeof value);
}

static inline void store64(void *to, uint64_t value) {
    memcpy(to, &value, sizeof value);
}

#endif
