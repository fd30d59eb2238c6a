#include "model/memory/usual.h"

#include "model/memory/map.h"

VECTORISED static uint32_t highest_offset(const uint32_t *offsets, size_t lanes) {
    uint32_t highest = 0;
    for (size_t first = 0; first < lanes; first += 32)
        for (size_t i = first; i < first + 32; i++)
            highest = MAX(highest, offsets[i]);
    return highest;
}

static bool all_lie_in(const struct model *model, const struct strands *strands, uint64_t from,
                       size_t size) {
    const uint64_t reach =
        (uint64_t)highest_offset(strands->offsets, strands->lanes) + 4 * (uint64_t)strands->words;
    return !model->memory.is_careful && span_fits(strands->start - from, reach, size);
}

/* Inlined with a constant number of words, so that a lane's words move together. */
__attribute__((always_inline)) static inline void load_words(const uint8_t *from,
                                                             const struct strands *strands,
                                                             uint32_t *const into[4],
                                                             const size_t words) {
    for (size_t first = 0; first < strands->lanes; first += 32) {
        uint32_t rows[32 * 4];
        for (size_t lane = 0; lane < 32; lane++)
            memcpy(&rows[lane * words], from + strands->offsets[first + lane], 4 * words);
        uint32_t columns[4][32];
        for (size_t lane = 0; lane < 32; lane++)
#pragma GCC unroll 4
            for (size_t word = 0; word < words; word++)
                columns[word][lane] = rows[lane * words + word];
        for (size_t word = 0; word < words; word++)
            memcpy(into[word] + first, columns[word], sizeof columns[word]);
    }
}

VECTORISED bool load_usually(const struct model *model, const struct strands *strands,
                             uint32_t *const into[4]) {
    const uint64_t start = region_address(REGION_INPUT);
    if (!all_lie_in(model, strands, start, model->dispatch->input_size))
        return false;
    const uint8_t *const from = model->dispatch->input + (strands->start - start);
    switch (strands->words) {
    case 1: load_words(from, strands, into, 1); break;
    case 2: load_words(from, strands, into, 2); break;
    case 3: load_words(from, strands, into, 3); break;
    default: load_words(from, strands, into, 4); break;
    }
    return true;
}

/* Returns whether any byte was stored before. */
__attribute__((always_inline)) static inline bool store_words(uint8_t *output, uint8_t *causes,
                                                              const struct strands *strands,
                                                              const struct view data[4],
                                                              const size_t words) {
    const uint32_t never = all_bytes(CAUSE_NEVER_STORED);
    uint32_t collisions = 0;
    for (size_t first = 0; first < strands->lanes; first += 32) {
        uint32_t rows[32 * 4];
        for (size_t lane = 0; lane < 32; lane++)
#pragma GCC unroll 4
            for (size_t word = 0; word < words; word++)
                rows[lane * words + word] = data[word].values[first + lane];
        for (size_t lane = 0; lane < 32; lane++) {
            const uint32_t at = strands->offsets[first + lane];
#pragma GCC unroll 4
            for (size_t word = 0; word < words; word++)
                collisions |= load32(causes + at + 4 * word) ^ never;
            memcpy(output + at, &rows[lane * words], 4 * words);
            memset(causes + at, 0, 4 * words);
        }
    }
    return collisions;
}

VECTORISED bool store_usually(struct model *model, const struct strands *strands,
                              const struct view data[4]) {
    const uint64_t start = region_address(REGION_OUTPUT);
    const size_t share = map_share_size(model);
    if (!all_lie_in(model, strands, start + model->memory.group * share, share))
        return false;
    uint8_t *const output = model->dispatch->output + (strands->start - start);
    uint8_t *const causes = model->dispatch->output_causes + (strands->start - start);
    bool *const collides = &model->memory.needs_care;
    switch (strands->words) {
    case 1: *collides |= store_words(output, causes, strands, data, 1); break;
    case 2: *collides |= store_words(output, causes, strands, data, 2); break;
    case 3: *collides |= store_words(output, causes, strands, data, 3); break;
    default: *collides |= store_words(output, causes, strands, data, 4); break;
    }
    for (size_t word = 0; word < strands->words; word++)
        for (size_t lane = 0; data[word].causes && lane < strands->lanes; lane++)
            store32(causes + strands->offsets[lane] + 4 * word, data[word].causes[lane]);
    return true;
}
