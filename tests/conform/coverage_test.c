#include "conform/fitting.h"
#include "conform/scripts.h"
#include "model/meaning.h"

#include <criterion/criterion.h>

Test(conform_suite, every_modelled_instruction_has_a_probe_unless_it_is_unsafe) {
    for (size_t i = 0; i < target_count; i++) {
        const struct isa isa = {&targets[i], target_default_wave(&targets[i])};
        for (const struct opcode *op = opcodes; op < opcodes + opcode_count; op++)
            if (opcode_exists(op, isa.target) && is_modelled(isa.target, op) &&
                !is_unsafe_alone(op->mnemonic) && !fitting_exists(isa, op))
                cr_expect_fail("%s on %s", opcode_name(op), isa.target->name);
    }
}
