#include "isa/counters.h"

#include "isa/symbolic/symbolic.h"

#include <stdio.h>

struct wait wait_of(const struct target *target, const struct insn *insn) {
    const struct operand added = insn->operands[SLOT_SOURCE0];
    const uint32_t operand = insn_field(insn, FIELD_IMMEDIATE);
    const uint8_t count = added.count && added.code != REG_NULL ? NO_WAIT : operand & 63;
    switch (insn_mnemonic(insn)) {
    case OP_S_WAITCNT: {
        if (target_in(target, FROM_GFX12)) /* where it ignores its operand and waits for all */
            return (struct wait){{0, 0, 0}};
        const uint8_t shared = (uint8_t)wait_field_get(target, WAIT_FIELD_LGKMCNT, operand);
        return (struct wait){
            {shared, shared, (uint8_t)wait_field_get(target, WAIT_FIELD_VMCNT, operand)}};
    }
    case OP_S_WAIT_IDLE: return (struct wait){{0, 0, 0}};
    case OP_S_WAITCNT_LGKMCNT: return (struct wait){{count, count, NO_WAIT}};
    case OP_S_WAIT_DSCNT:
    case OP_S_WAIT_STORECNT_DSCNT: return (struct wait){{count, NO_WAIT, NO_WAIT}};
    case OP_S_WAIT_LOADCNT_DSCNT: return (struct wait){{count, NO_WAIT, operand >> 8 & 63}};
    case OP_S_WAIT_KMCNT: return (struct wait){{NO_WAIT, count, NO_WAIT}};
    case OP_S_WAITCNT_VMCNT:
    case OP_S_WAIT_LOADCNT: return (struct wait){{NO_WAIT, NO_WAIT, count}};
    default: return (struct wait){{NO_WAIT, NO_WAIT, NO_WAIT}};
    }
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
