/* The bank counts and phases that others have measured on hardware and published. */
#include "banks/phases.h"

#include <stdio.h>

/* Latencies, in docs/empirical-lds/lds_summary.md. It gives the bank count for each GPU. */
#define SHARK "nod-ai/amd-shark-ai"
/* Conflict counters, in analysis/paper_experiments/phases. */
#define KITTENS "HazyResearch/HipKittens"

/* clang-format off */
/* `phases` has a digit for each four lanes: the phase that serves them. */
static const struct {
    const char *target, *op;
    unsigned banks;
    const char *phases, *source;
} rows[] = {
    {"gfx950",  "ds_read_b32",  64, "0000000000000000", SHARK},
    {"gfx950",  "ds_read_b64",  64, "0000000011111111", SHARK " and " KITTENS},
    {"gfx950",  "ds_read_b96",  32, "0123103245675476", KITTENS},
    {"gfx950",  "ds_read_b128", 64, "0110100123323223", SHARK " and " KITTENS},
    {"gfx950",  "ds_write_b64", 32, "0000111122223333", KITTENS},
    {"gfx942",  "ds_read_b32",  32, "0000000011111111", SHARK},
    {"gfx942",  "ds_read_b64",  32, "0000111122223333", SHARK},
    {"gfx942",  "ds_read_b128", 32, "0123103245675476", SHARK},
    {"gfx1100", "ds_load_b32",  32, "00000000",         SHARK},
    {"gfx1100", "ds_load_b64",  32, "00001111",         SHARK},
    {"gfx1100", "ds_load_b128", 32, "01231032",         SHARK},
    {"gfx1201", "ds_load_b32",  32, "00000000",         SHARK},
    {"gfx1201", "ds_load_b64",  32, "00001111",         SHARK},
    {"gfx1201", "ds_load_b128", 32, "00112233",         SHARK},
};
/* clang-format on */

const size_t published_count = COUNT_OF(rows);

void published_table(size_t index, struct phase_table *table) {
    const char *const digits = rows[index].phases;
    const struct target *target = targets;
    while (strcmp(target->name, rows[index].target) != 0)
        target++;
    *table = (struct phase_table){.isa = {target, 4 * (unsigned)strlen(digits)},
                                  .op = ds_opcode_named(target, text_of(rows[index].op)),
                                  .banks = rows[index].banks};
    for (unsigned quad = 0; digits[quad]; quad++) {
        const unsigned phase = digit_value(digits[quad]);
        table->phases[phase] |= UINT64_C(0xf) << 4 * quad;
        table->phase_count = MAX(table->phase_count, phase + 1);
    }
    snprintf(table->source, sizeof table->source, "%s", rows[index].source);
}
