#include "conform/fitting.h"

#include "conform/draft.h"

bool fitting_exists(struct isa isa, const struct opcode *op) {
    struct draft draft;
    return draft_start(&draft, isa, op, 0);
}

bool fitting_make(cop_probe *probe, const struct opcode *op, cop_message *error) {
    const struct isa isa = {probe->target.target, probe_wave(probe)};
    struct draft draft;
    if (!draft_start(&draft, isa, op, 0))
        return refuse(error,
                      "cop cannot make a probe of %s for %s in wave%u\nwrite its operands out",
                      opcode_name(op), isa.target->name, isa.wave);
    return draft_write(&draft, probe, error);
}
