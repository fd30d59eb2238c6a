#include "banks/discover.h"

enum {
    WIDEST_STRIDE = BANK_BYTES * MOST_BANKS, /* which puts all lanes on one bank */
    STRIDE_PROBES = 8,                       /* for each stride */
    STRIDE_SAMPLES = STRIDE_PROBES * PROBE_SAMPLES,
    MOST_STRIDES = 8,
};

static uint32_t narrowest_stride(const struct lds_access *subject) {
    return access_pitch(subject->insn.op);
}

bool discover_plan(const struct lds_access *subject, struct buffer *accesses, cop_message *error) {
    const unsigned wave = subject->isa.wave;
    struct lds_access access = {subject->isa, subject->insn, low_bits(wave)};
    if (access_parts(subject) > 1 || access_adds_lane(subject))
        return refuse(error, "--discover needs an instruction with one address a lane\nuse one "
                             "such as ds_read_b64");
    insn_set_field(&access.insn, FIELD_OFFSET, 0);
    for (uint32_t stride = narrowest_stride(subject); stride <= WIDEST_STRIDE; stride *= 2) {
        for (unsigned lane = 0; lane < wave; lane++)
            access.addresses[lane] = lane * stride;
        for (unsigned i = 0; i < STRIDE_PROBES; i++)
            buffer_append(accesses, &access, sizeof access);
    }
    /* Each pair has its own control, since the time may depend on which phases are idle. */
    for (unsigned high = 1; high < wave; high++) {
        for (unsigned low = 0; low < high; low++) {
            memset(access.addresses, 0, sizeof access.addresses);
            access.active = UINT64_C(1) << low | UINT64_C(1) << high;
            access.addresses[high] = WIDEST_STRIDE;
            buffer_append(accesses, &access, sizeof access);
            access.addresses[high] = narrowest_stride(subject);
            buffer_append(accesses, &access, sizeof access);
        }
    }
    return !accesses->failed || out_of_memory(error);
}

static double take_median(double **samples, size_t count) {
    *samples += count;
    return timing_summarise(*samples - count, count).median;
}

/* The time doubles with the stride until that spans all banks. Sets `*cycle` to about what one
 * more way costs: the worst stride adds nearly one for each lane. */
static bool solve_banks(const struct lds_access *subject, double **samples, unsigned *banks,
                        double *cycle) {
    double times[MOST_STRIDES] = {0};
    unsigned count = 0;
    double noise = 0;
    double worst = 0;
    for (uint32_t stride = narrowest_stride(subject); stride <= WIDEST_STRIDE; stride *= 2) {
        const struct timing_summary summary = timing_summarise(*samples, STRIDE_SAMPLES);
        noise = MAX(noise, summary.spread);
        worst = times[count++] = summary.median;
        *samples += STRIDE_SAMPLES;
    }
    const double rise = worst - times[0];
    unsigned full = 0;
    while (full + 1 < count && times[full] < worst - rise / 4)
        full++;
    *banks = (narrowest_stride(subject) << full) / BANK_BYTES;
    *cycle = rise / subject->isa.wave;
    return rise > 4 * noise && *banks >= 4;
}

/* Lanes of one phase collide with the same lanes, so a few wrong pairs are outvoted. */
static uint64_t lanes_like(const uint64_t *collisions, unsigned wave, unsigned lane) {
    uint64_t alike = 0;
    for (unsigned other = 0; other < wave; other++)
        if (3 * __builtin_popcountll(collisions[lane] & collisions[other]) >
            __builtin_popcountll(collisions[lane] | collisions[other]))
            alike |= UINT64_C(1) << other;
    return alike;
}

/* False unless the likenesses cut the wave cleanly into phases of one size. */
static bool solve_phases(const uint64_t *collisions, struct phase_table *table) {
    const unsigned wave = table->isa.wave;
    for (unsigned lane = 0; lane < wave; lane++) {
        const uint64_t alike = lanes_like(collisions, wave, lane);
        const unsigned first = (unsigned)__builtin_ctzll(alike);
        if (first == lane)
            table->phases[table->phase_count++] = alike;
        if (alike != lanes_like(collisions, wave, first) ||
            __builtin_popcountll(alike) != __builtin_popcountll(table->phases[0]))
            return false;
    }
    unsigned wrong = 0;
    for (unsigned lane = 0; lane < wave; lane++)
        wrong +=
            (unsigned)__builtin_popcountll(collisions[lane] ^ lanes_like(collisions, wave, lane));
    return table->phase_count < wave && wrong <= wave * wave / 10;
}

bool discover_solve(const struct lds_access *subject, double *samples, struct phase_table *table,
                    cop_message *error) {
    uint64_t collisions[MAX_LANES] = {0};
    double cycle;
    *table = (struct phase_table){.isa = subject->isa, .op = subject->insn.op};
    if (!solve_banks(subject, &samples, &table->banks, &cycle))
        return fail(error, COP_UNSUPPORTED,
                    "the timings show no bank conflicts, even with all lanes on one bank\nuse an "
                    "idle GPU; an emulator has no banks");
    for (unsigned high = 0; high < subject->isa.wave; high++) {
        collisions[high] = UINT64_C(1) << high;
        for (unsigned low = 0; low < high; low++) {
            const double together = take_median(&samples, PROBE_SAMPLES);
            const uint64_t collides = together - take_median(&samples, PROBE_SAMPLES) > cycle / 2;
            collisions[high] |= collides << low;
            collisions[low] |= collides << high;
        }
    }
    return solve_phases(collisions, table) ||
           fail(error, COP_UNSUPPORTED,
                "the timings are too noisy to tell the phases\nrun it again when the GPU is idle");
}
