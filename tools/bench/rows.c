/* Many rows on the model: one fused multiply-add for each, beside MPFR's. */
#include "base/hash.h"
#include "jobs.h"
#include "timing.h"

#include <cop/run.h>
#include <mpfr.h>
#include <sched.h>

enum { ROWS = 1000000, WIDTH = 4 };

static float inputs[ROWS][WIDTH];
static float expected[ROWS];

struct run {
    cop_runner *runner;
    cop_probe *probe;
    cop_record *record;
};

/* Both signs, and magnitudes from 2^-16 to 2^16, so that MPFR needs no step for denormals. */
static void fill_inputs(void) {
    uint64_t seed = 1;
    for (size_t row = 0; row < ROWS; row++)
        for (size_t i = 0; i < WIDTH; i++)
            store32(&inputs[row][i], ((uint32_t)random_next(&seed) & 0x8fffffff) + (111U << 23));
}

/* Like cop, it goes from the operands' bits to the result's. */
static void run_mpfr(void *context) {
    MPFR_DECL_INIT(a, 24);
    MPFR_DECL_INIT(b, 24);
    MPFR_DECL_INIT(c, 24);
    MPFR_DECL_INIT(result, 24);
    (void)context;
    for (size_t row = 0; row < ROWS; row++) {
        mpfr_set_flt(a, inputs[row][0], MPFR_RNDN);
        mpfr_set_flt(b, inputs[row][1], MPFR_RNDN);
        mpfr_set_flt(c, inputs[row][2], MPFR_RNDN);
        mpfr_fma(result, a, b, c, MPFR_RNDN);
        expected[row] = mpfr_get_flt(result, MPFR_RNDN);
    }
}

static void run_cop(void *context) {
    const struct run *const run = context;
    require(cop_run(run->runner, run->probe, run->record) == COP_OK, "cop_run");
}

static struct timing time_cop(void) {
    static const char body[] = "v_fma_f32 v10, v4, v5, v6";
    const cop_run_options options = {.size = sizeof options, .backend = "model"};
    struct run run = {NULL, cop_probe_new(), cop_record_new()};
    cop_message error;
    size_t columns;
    require(cop_runner_open(&options, &run.runner, &error) == COP_OK &&
                cop_probe_set(run.probe, "target", TARGET, &error) == COP_OK &&
                cop_probe_set_body(run.probe, body, sizeof body - 1, &error) == COP_OK &&
                cop_probe_set_rows(run.probe, (const void *)inputs, ROWS, &error) == COP_OK,
            "making the probe");
    const struct timing timing = time_function(run_cop, &run, 11, 1);
    const cop_values out = cop_record_out(run.record, &columns);
    require(out.count == ROWS && memcmp(out.words, (const void *)expected, sizeof expected) == 0,
            "agreeing with MPFR");
    cop_runner_close(run.runner);
    cop_probe_free(run.probe);
    cop_record_free(run.record);
    return timing;
}

void time_rows(void) {
    cpu_set_t all;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    fill_inputs();
    require(sched_getaffinity(0, sizeof all, &all) == 0 &&
                sched_setaffinity(0, sizeof one, &one) == 0,
            "keeping to one core");
    const double peer = time_function(run_mpfr, NULL, 5, 1).seconds;
    print_row("a million rows of v_fma_f32, one core", time_cop(), "MPFR", peer);
    require(sched_setaffinity(0, sizeof all, &all) == 0, "taking all cores again");
    print_row("the same, all cores", time_cop(), "MPFR, one core", peer);
}
