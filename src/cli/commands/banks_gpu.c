#include "cli/commands/banks_gpu.h"

#include "backend/runner.h"
#include "banks/discover.h"
#include "base/file.h"
#include "cli/output/report.h"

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

enum exit_status banks_measure(cop_runner *runner, const cop_probe *settings,
                               const struct lds_access *access, struct measurement *measurement) {
    enum { PROBES = 8, SAMPLE_COUNT = PROBES * PROBE_SAMPLES };
    struct lds_access accesses[2 * PROBES];
    double samples[2 * SAMPLE_COUNT];
    struct placement placement;
    cop_message error;
    for (unsigned i = 0; i < 2 * PROBES; i++) {
        accesses[i] = *access;
        for (unsigned lane = 0; i >= PROBES && lane < access->isa.wave; lane++)
            accesses[i].addresses[lane] = lane * access_pitch(access->insn.op);
    }
    if (!find_gpu(runner, settings, "--measure", &placement, &error) ||
        !timing_run(runner, settings, accesses, COUNT_OF(accesses), samples, &error))
        return report_error(NULL, &error);
    *measurement = (struct measurement){
        placement.backend->devices[placement.device].name, backend_names[placement.backend->kind],
        timing_summarise(samples, SAMPLE_COUNT),
        timing_summarise(samples + SAMPLE_COUNT, SAMPLE_COUNT), SAMPLE_COUNT};
    if (measurement->access.median <= 0)
        notice("the access took no time, so this clock is not a real GPU's");
    return EXIT_DONE;
}

static bool sweep(cop_runner *runner, const cop_probe *settings, const struct lds_access *access,
                  struct phase_table *table, cop_message *error) {
    struct buffer accesses = {0};
    double *samples = NULL;
    bool ok = discover_plan(access, &accesses, error);
    const size_t count = accesses.size / sizeof *access;
    ok = ok && ((samples = calloc(count, PROBE_SAMPLES * sizeof *samples)) || out_of_memory(error));
    if (ok)
        notice("timing %zu probes", count);
    ok = ok && timing_run(runner, settings, accesses.data, count, samples, error) &&
         discover_solve(access, samples, table, error);
    free(samples);
    buffer_free(&accesses);
    return ok;
}

enum exit_status banks_discover(cop_runner *runner, const cop_probe *settings,
                                const struct lds_access *access, const char *path) {
    struct placement placement;
    struct phase_table table;
    struct buffer text = {0};
    cop_message error;
    if (!find_gpu(runner, settings, "--discover", &placement, &error) ||
        !sweep(runner, settings, access, &table, &error))
        return report_error(NULL, &error);
    snprintf(table.source, sizeof table.source, "cop banks --discover on %s",
             placement.backend->devices[placement.device].name);
    phases_write(&table, &text);
    const bool ok =
        (!text.failed || out_of_memory(&error)) && file_replace(path, text.data, text.size, &error);
    buffer_free(&text);
    if (ok)
        notice("found %u banks and %u phase%s", table.banks, table.phase_count,
               table.phase_count > 1 ? "s" : "");
    return ok ? EXIT_DONE : report_error(NULL, &error);
}
