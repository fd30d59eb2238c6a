/* Where the instructions are tried. */
#ifndef TESTS_MODEL_COVERAGE_MACHINES_H
#define TESTS_MODEL_COVERAGE_MACHINES_H

#include "support/llvm.h"
#include "support/probes.h"
#include "support/tally.h"

/* Between them these have every instruction, and both wave sizes. */
static const struct machine {
    const char *target;
    unsigned wave;
} machines[] = {{"gfx900", 64},  {"gfx90a", 64},  {"gfx950", 64},  {"gfx1010", 32},
                {"gfx1030", 64}, {"gfx1100", 32}, {"gfx1201", 64}, {"gfx1250", 32}};

static inline struct isa isa_of(const struct machine *machine) {
    return (struct isa){target_named(machine->target), machine->wave};
}

#endif
