/* Mixing bits, for tables, fingerprints and seeded values. Not for secrets. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include "base/util.h"

/* The finaliser of SplitMix64 (Steele, Lea and Flood, 2014): one to one on 64 bits. */
static inline uint64_t hash_mix(uint64_t value) {
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}

/* Steps `state` and returns the next number of its sequence. */
static inline uint64_t random_next(uint64_t *state) {
    *state += UINT64_C(0x9e3779b97f4a7c15);
    return hash_mix(*state);
}

/* Folds bytes, and their number, into `hash`. */
static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += 8) {
        uint64_t chunk = 0;
        memcpy(&chunk, (const char *)bytes + at, MIN(8, size - at));
        hash = random_next(&hash) ^ chunk;
    }
    return random_next(&hash) ^ hash_mix(size);
}

#endif
