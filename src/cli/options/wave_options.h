/* --target and --wave, for the commands that reason about one wave and need no probe. */
#ifndef CLI_WAVE_OPTIONS_H
#define CLI_WAVE_OPTIONS_H

#include "cli/options/backend_options.h"
#include "cli/options/probe_options.h"
#include "isa/insn.h"

extern const struct option_group wave_options;

/* Fills in both the probe's settings and `isa`. With a runner, the target may be left to it. */
enum exit_status load_wave(const struct arguments *arguments, cop_runner *runner, cop_probe *probe,
                           struct isa *isa);

/* The same for a command that runs no probe. */
enum exit_status load_isa(const struct arguments *arguments, struct isa *isa);

#endif
