#include "banks/measure.h"

#include "backend/runner.h"
#include "banks/discover.h"

#include <stdio.h>
#include <stdlib.h>

static bool find_gpu(cop_runner *runner, const cop_probe *settings, const char *option,
                     struct placement *placement, cop_message *error) {
    struct target_id target = settings->target;
    return runner_place(runner, &target, placement, error) &&
           (placement->backend->kind != BACKEND_MODEL ||
            fail(error, COP_UNSUPPORTED,
                 "%s needs a %s GPU: the model has no clock\n'cop doctor' says which GPUs there "
                 "are; without %s, cop banks predicts",
                 option, target.target->name, option));
}

bool measure_access(cop_runner *runner, const cop_probe *settings, const struct lds_access *access,
                    struct measurement *measurement, cop_message *error) {
    enum { PROBES = 8, SAMPLE_COUNT = PROBES * PROBE_SAMPLES };
    struct lds_access accesses[2 * PROBES]; /* as given, and then with consecutive addresses */
    double samples[2 * SAMPLE_COUNT];
    struct placement placement;
    for (unsigned i = 0; i < 2 * PROBES; i++) {
        accesses[i] = *access;
        for (unsigned lane = 0; i >= PROBES && lane < access->isa.wave; lane++)
            accesses[i].addresses[lane] = lane * access_pitch(access->insn.op);
    }
    if (!find_gpu(runner, settings, "--measure", &placement, error) ||
        !timing_run(runner, settings, accesses, COUNT_OF(accesses), samples, error))
        return false;
    *measurement = (struct measurement){
        placement.backend->devices[placement.device].name, backend_names[placement.backend->kind],
        timing_summarise(samples, SAMPLE_COUNT),
        timing_summarise(samples + SAMPLE_COUNT, SAMPLE_COUNT), SAMPLE_COUNT};
    return true;
}

bool measure_phases(cop_runner *runner, const cop_probe *settings, const struct lds_access *access,
                    void (*announce)(size_t probes), struct phase_table *table,
                    cop_message *error) {
    struct placement placement;
    struct buffer accesses = {0};
    double *samples = NULL;
    if (!find_gpu(runner, settings, "--discover", &placement, error))
        return false;
    bool ok = discover_plan(access, &accesses, error);
    const size_t count = accesses.size / sizeof *access;
    ok = ok && ((samples = calloc(count, PROBE_SAMPLES * sizeof *samples)) || out_of_memory(error));
    if (ok)
        announce(count);
    ok = ok && timing_run(runner, settings, accesses.data, count, samples, error) &&
         discover_solve(access, samples, table, error);
    if (ok)
        snprintf(table->source, sizeof table->source, "cop banks --discover on %s",
                 placement.backend->devices[placement.device].name);
    free(samples);
    buffer_free(&accesses);
    return ok;
}
