#include "cli/options/wave_options.h"

#include "backend/runner.h"

const struct option_group wave_options = {
    "Target", (const struct option_doc[]){{"target", "GPU", "such as gfx942 or gfx1100"},
                                          {"wave", "SIZE", "32 or 64 (64 on gfx9, else 32)"},
                                          {"wave32", NULL, "the same as --wave 32"},
                                          {"wave64", NULL, "the same as --wave 64"},
                                          {0}}};

enum exit_status load_wave(const struct arguments *arguments, cop_runner *runner, cop_probe *probe,
                           struct isa *isa) {
    const enum exit_status status = load_settings(arguments, probe);
    struct placement placement;
    cop_message error;
    if (status)
        return status;
    if ((runner && !runner_place(runner, &probe->target, &placement, &error)) ||
        !probe_check(probe, &error))
        return report_error(NULL, &error);
    *isa = (struct isa){probe->target.target, probe_wave(probe)};
    return EXIT_DONE;
}

enum exit_status load_isa(const struct arguments *arguments, struct isa *isa) {
    cop_probe settings;
    probe_init(&settings);
    const enum exit_status status = load_wave(arguments, NULL, &settings, isa);
    probe_release(&settings);
    return status;
}
