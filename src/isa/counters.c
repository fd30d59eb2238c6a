#include "isa/counters.h"

#include "isa/symbolic/symbolic.h"

#include <stdio.h>

struct wait wait_of(const struct target *target, const struct insn *insn) {
    const uint32_t flags = insn->op->flags;
    if (insn->op->immediate == IMMEDIATE_WAITCNT) {
        if (target_in(target, FROM_GFX12)) /* where it ignores its operand and waits for all */
            return (struct wait){{0, 0, 0}};
        const uint8_t shared = (uint8_t)wait_field_get(target, WAIT_FIELD_LGKMCNT, insn->immediate);
        return (struct wait){
            {shared, shared, (uint8_t)wait_field_get(target, WAIT_FIELD_VMCNT, insn->immediate)}};
    }
    if (insn->operands[SLOT_SOURCE0].count && insn->operands[SLOT_SOURCE0].code != REG_NULL)
        return (struct wait){{NO_WAIT, NO_WAIT, NO_WAIT}}; /* a register adds to the count */
    const uint8_t count = insn->immediate & 63;
    const uint8_t loads = flags & WAITS_DS ? insn->immediate >> 8 & 63 : count;
    return (struct wait){{flags & WAITS_DS ? count : NO_WAIT,
                          flags & WAITS_SCALAR ? count : NO_WAIT,
                          flags & WAITS_LOADS ? loads : NO_WAIT}};
}

struct wait_text ds_wait_text(const struct target *target, unsigned left) {
    struct wait_text wait;
    if (target_in(target, FROM_GFX12))
        snprintf(wait.text, sizeof wait.text, "s_wait_dscnt %u", MIN(left, 62));
    else
        snprintf(wait.text, sizeof wait.text, "s_waitcnt lgkmcnt(%u)",
                 MIN(left, target_in(target, ANY_GFX9) ? 14U : 62U));
    return wait;
}
