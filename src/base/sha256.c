#include "base/sha256.h"

#include "base/text.h"

enum { BLOCK = 64, ROUNDS = 64, STATE_WORDS = 8 };

/* The fractions of the cube roots of the first primes. */
static const uint32_t round_constants[ROUNDS] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

static uint32_t rotate(uint32_t word, unsigned right) {
    return word >> right | word << (32 - right);
}

static void compress(uint32_t state[STATE_WORDS], const uint8_t *block) {
    enum { A, B, C, D, E, F, G, H };
    uint32_t schedule[ROUNDS];
    uint32_t v[STATE_WORDS];
    for (size_t i = 0; i < BLOCK / 4; i++)
        schedule[i] = __builtin_bswap32(load32(block + 4 * i));
    for (size_t i = BLOCK / 4; i < ROUNDS; i++) {
        const uint32_t early = schedule[i - 15];
        const uint32_t late = schedule[i - 2];
        schedule[i] = schedule[i - 16] + (rotate(early, 7) ^ rotate(early, 18) ^ early >> 3) +
                      schedule[i - 7] + (rotate(late, 17) ^ rotate(late, 19) ^ late >> 10);
    }
    memcpy(v, state, sizeof v);
    for (size_t i = 0; i < ROUNDS; i++) {
        const uint32_t choice = (v[E] & v[F]) ^ (~v[E] & v[G]);
        const uint32_t majority = (v[A] & v[B]) ^ (v[A] & v[C]) ^ (v[B] & v[C]);
        const uint32_t first = v[H] + (rotate(v[E], 6) ^ rotate(v[E], 11) ^ rotate(v[E], 25)) +
                               choice + round_constants[i] + schedule[i];
        const uint32_t second = (rotate(v[A], 2) ^ rotate(v[A], 13) ^ rotate(v[A], 22)) + majority;
        memmove(&v[B], &v[A], sizeof v - sizeof v[H]);
        v[E] += first;
        v[A] = first + second;
    }
    for (size_t i = 0; i < STATE_WORDS; i++)
        state[i] += v[i];
}

struct sha256_text sha256_text(const void *bytes, size_t size) {
    /* The fractions of the square roots of the first primes. */
    uint32_t state[STATE_WORDS] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                   0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
    const size_t rest = size % BLOCK;
    const size_t tail_size = rest + 1 + sizeof(uint64_t) > BLOCK ? 2 * BLOCK : BLOCK;
    uint8_t tail[2 * BLOCK] = {0};
    struct sha256_text digest = {""};
    for (size_t at = 0; at + BLOCK <= size; at += BLOCK)
        compress(state, (const uint8_t *)bytes + at);
    if (rest)
        memcpy(tail, (const uint8_t *)bytes + size - rest, rest);
    tail[rest] = 0x80;
    store64(tail + tail_size - sizeof(uint64_t), __builtin_bswap64(UINT64_C(8) * size));
    for (size_t at = 0; at < tail_size; at += BLOCK)
        compress(state, tail + at);
    for (size_t i = 0; i < STATE_WORDS; i++)
        put_hex8(digest.text + 8 * i, state[i]);
    return digest;
}
