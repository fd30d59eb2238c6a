/* Whatever a vectorised function gives must be what the exact one gives. */
#include "base/hash.h"
#include "model/float/rows.h"
#include "support/reference_float.h"

static const struct {
    lane_function *exact;
    wave_function *quick;
} pairs[] = {
#define FUNCTION(name)
#define QUICK_FUNCTION(name) {name, name##_quickly},
#include "model/float/functions.def"
};

struct registers {
    uint32_t low[MOST_SOURCES + 1][64];
    uint32_t high[MOST_SOURCES + 1][64];
    struct lane lanes[64];
};

static void fill(uint64_t *seed, const struct operation *operation, struct registers *registers) {
    for (unsigned lane = 0; lane < 64; lane++)
        for (unsigned i = 0; i < MOST_SOURCES; i++) {
            uint64_t *sources = registers->lanes[lane].sources;
            sources[i] = awkward_float(seed, float_type_of(operation->sources[i]), sources[0]);
            registers->low[i][lane] = (uint32_t)sources[i];
            registers->high[i][lane] = (uint32_t)(sources[i] >> 32);
        }
}

/* Returns how many lanes took the quick way. */
static unsigned compare_wave(uint64_t *seed, const struct float_row *row, wave_function *quick,
                             const struct operation *operation) {
    struct registers registers = {0};
    struct wave_operands wave = {random_next(seed) % 2 ? 32 : 64,
                                 {registers.low[0], registers.low[1], registers.low[2]},
                                 {registers.high[0], registers.high[1], registers.high[2]},
                                 registers.low[MOST_SOURCES],
                                 registers.high[MOST_SOURCES]};
    fill(seed, operation, &registers);
    const uint64_t done = ~quick(operation, &wave) & low_bits(wave.lanes);
    for (unsigned lane = 0; lane < wave.lanes; lane++) {
        const struct outcome exact = row->function(operation, &registers.lanes[lane]);
        const uint64_t bits = wave.result_low[lane] | (uint64_t)wave.result_high[lane] << 32;
        if (done >> lane & 1 && (bits != exact.bits || exact.unknown || exact.evidence ||
                                 (wave.flags_out >> lane & 1) != exact.flag))
            cr_assert_fail("%s of %lx, %lx, %lx", row->name, registers.lanes[lane].sources[0],
                           registers.lanes[lane].sources[1], registers.lanes[lane].sources[2]);
    }
    return __builtin_popcountll(done);
}

static unsigned compare_row(const struct float_row *row, wave_function *quick) {
    uint64_t seed = 5;
    unsigned done = 0;
    for (unsigned i = 0; i < 256; i++) {
        struct operation operation = operation_of(row, i % 3 ? "gfx1100" : "gfx942");
        operation.modes.denorm32 = operation.modes.denorm16 = i % 4;
        operation.modes.round32 = operation.modes.round16 = i < 240 ? 0 : i / 4 % 4;
        done += compare_wave(&seed, row, quick, &operation);
    }
    return done;
}

static bool host_fuses(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
    return true;
#endif
}

Test(float_quick, equals_the_exact_path_in_every_mode) {
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        unsigned done = 0;
        for (size_t j = 0; j < COUNT_OF(float_rows); j++)
            if (float_rows[j].function == pairs[i].exact && float_rows[j].sources[0] <= ELEMENT_F64)
                done += compare_row(&float_rows[j], pairs[i].quick);
        cr_expect(done > 1000 || (pairs[i].exact == float_fma && !host_fuses()),
                  "vectorised function %zu took only %u lanes", i, done);
    }
}
