#include "conform/draft.h"
#include "conform/scripts.h"
#include "model/meaning.h"

#include <criterion/criterion.h>

Test(conform_suite, every_modelled_instruction_has_a_probe_unless_it_is_unsafe) {
    for (size_t i = 0; i < target_count; i++) {
        const struct isa isa = {&targets[i], target_default_wave(&targets[i])};
        for (const struct opcode *op = opcodes; op < opcodes + opcode_count; op++)
            if (opcode_exists(op, isa.target) && is_modelled(isa.target, op) &&
                !is_unsafe_alone(op) && !draft_exists(isa, op))
                cr_expect_fail("%s on %s", opcode_name(op), isa.target->name);
    }
}

Test(conform_suite, nothing_jumps_to_a_rows_value_or_sends_a_message) {
    static const char *const names[] = {"s_cbranch_g_fork", "s_cbranch_i_fork", "s_cbranch_join",
                                        "s_sendmsg",        "s_endpgm",         "s_rfe_b64",
                                        "s_trap",           "s_sethalt"};
    struct target_id id;
    cop_message error;
    cr_assert(target_id_parse("gfx900", &id, &error));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        cr_assert_not(
            draft_exists((struct isa){id.target, 64}, opcode_named(id.target, text_of(names[i]))),
            "%s", names[i]);
}
