#include "model/memory/fast_path.h"

#include "model/memory/map.h"

struct spread {
    uint32_t highest;
    bool is_dense; /* each lane's words follow the last one's */
};

VECTORISED static struct spread spread_of(const struct word_access *access) {
    const uint32_t *const offsets = access->offsets;
    const uint32_t size = 4 * access->words;
    uint32_t highest = 0;
    uint32_t strays = 0;
    for (size_t first = 0; first < access->lanes; first += 32) {
        const uint32_t start = offsets[0] + (uint32_t)first * size;
        for (uint32_t i = 0; i < 32; i++) {
            highest = MAX(highest, offsets[first + i]);
            strays |= offsets[first + i] ^ (start + i * size);
        }
    }
    return (struct spread){highest, !strays && highest == offsets[access->lanes - 1]};
}

static bool all_lie_in(const struct model *model, const struct word_access *access,
                       struct spread spread, uint64_t from, size_t size) {
    return !model->memory.follows_races &&
           span_fits(access->start - from, spread.highest + UINT64_C(4) * access->words, size);
}

/* Inlined with a constant number of words, so that a lane's words move together. */
__attribute__((always_inline)) static inline void load_words(const uint8_t *from,
                                                             const struct word_access *access,
                                                             bool is_dense, uint32_t *const into[4],
                                                             const size_t words) {
    for (size_t first = 0; first < access->lanes; first += 32) {
        uint8_t gathered[32 * 16];
        uint32_t columns[4][32];
        const uint8_t *const rows = is_dense ? from + access->offsets[first] : gathered;
        for (size_t lane = 0; lane < 32 && !is_dense; lane++)
            memcpy(&gathered[4 * words * lane], from + access->offsets[first + lane], 4 * words);
        for (size_t lane = 0; lane < 32; lane++)
#pragma GCC unroll 4
            for (size_t word = 0; word < words; word++)
                columns[word][lane] = load32(rows + 4 * (words * lane + word));
        for (size_t word = 0; word < words; word++)
            memcpy(into[word] + first, columns[word], sizeof columns[word]);
    }
}

VECTORISED bool try_fast_load(const struct model *model, const struct word_access *access,
                              uint32_t *const into[4]) {
    const uint64_t start = region_address(REGION_INPUT);
    const struct spread spread = spread_of(access);
    if (!all_lie_in(model, access, spread, start, model->dispatch->input_size))
        return false;
    const uint8_t *const from = model->dispatch->input + (access->start - start);
    switch (access->words) {
    case 1: load_words(from, access, spread.is_dense, into, 1); break;
    case 2: load_words(from, access, spread.is_dense, into, 2); break;
    case 3: load_words(from, access, spread.is_dense, into, 3); break;
    default: load_words(from, access, spread.is_dense, into, 4); break;
    }
    return true;
}

/* Returns bits that are not 0 if any byte was stored before. */
__attribute__((always_inline)) static inline uint64_t store_run(uint8_t *output, uint8_t *causes,
                                                                uint32_t at, const uint32_t *values,
                                                                const size_t words) {
    const uint64_t never = causes_for(UINT64_MAX, CAUSE_NEVER_STORED);
    uint64_t collisions = words % 2 ? load32(causes + at + 4 * (words - 1)) ^ (uint32_t)never : 0;
    for (size_t pair = 0; pair < words / 2; pair++)
        collisions |= load64(causes + at + 8 * pair) ^ never;
    memcpy(output + at, values, 4 * words);
    memset(causes + at, 0, 4 * words);
    return collisions;
}

/* Returns whether any byte was stored before. */
__attribute__((always_inline)) static inline bool
store_words(uint8_t *output, uint8_t *causes, const struct word_access *access, bool is_dense,
            const struct view data[4], const size_t words) {
    uint64_t collisions = 0;
    for (size_t first = 0; first < access->lanes; first += 32) {
        uint32_t rows[32 * 4];
        for (size_t lane = 0; lane < 32; lane++)
#pragma GCC unroll 4
            for (size_t word = 0; word < words; word++)
                rows[lane * words + word] = data[word].values[first + lane];
        if (is_dense)
            collisions |= store_run(output, causes, access->offsets[first], rows, 32 * words);
        for (size_t lane = 0; lane < 32 && !is_dense; lane++)
            collisions |= store_run(output, causes, access->offsets[first + lane],
                                    &rows[lane * words], words);
    }
    return collisions;
}

VECTORISED bool try_fast_store(struct model *model, const struct word_access *access,
                               const struct view data[4]) {
    const uint64_t start = region_address(REGION_OUTPUT);
    const size_t share = memory_share_size(model);
    const struct spread spread = spread_of(access);
    if (!all_lie_in(model, access, spread, start + model->memory.group * share, share))
        return false;
    uint8_t *const output = model->dispatch->output + (access->start - start);
    uint8_t *const causes = model->dispatch->output_causes + (access->start - start);
    bool *const collides = &model->memory.must_restart;
    switch (access->words) {
    case 1: *collides |= store_words(output, causes, access, spread.is_dense, data, 1); break;
    case 2: *collides |= store_words(output, causes, access, spread.is_dense, data, 2); break;
    case 3: *collides |= store_words(output, causes, access, spread.is_dense, data, 3); break;
    default: *collides |= store_words(output, causes, access, spread.is_dense, data, 4); break;
    }
    for (size_t word = 0; word < access->words; word++)
        for (size_t lane = 0; data[word].causes && lane < access->lanes; lane++)
            store32(causes + access->offsets[lane] + 4 * word, data[word].causes[lane]);
    return true;
}
