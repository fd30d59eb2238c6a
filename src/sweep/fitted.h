/* Operands for a mnemonic that a sweep's value puts on a line of its own. */
#ifndef SWEEP_FITTED_H
#define SWEEP_FITTED_H

#include "isa/opcode.h"
#include "probe/probe.h"

/* What --random-rows asks for; a count of 0 if it is not given. */
struct random_rows {
    uint64_t count;
    uint64_t seed;
};

/* The instruction that the value names, if that is nothing but a mnemonic that needs operands,
 * and cop can run it safely. */
const struct opcode *bare_mnemonic(const cop_probe *probe, struct text value);

/* Makes the probe one for this instruction alone. Without rows it gets edge rows; random ones are
 * made again if it has more inputs. */
bool fit_probe(cop_probe *probe, const struct opcode *op, struct random_rows random,
               cop_message *error);

#endif
