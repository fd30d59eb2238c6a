#include "isa/counters.h"

#include "isa/symbolic/symbolic.h"

#include <stdio.h>

/* The instructions that test one counter, or two. */
static const struct {
    uint16_t mnemonic;
    uint8_t counter;
    uint8_t shift;
} single_waits[] = {
    {OP_S_WAIT_LOADCNT, COUNTER_LOAD, 0},
    {OP_S_WAIT_SAMPLECNT, COUNTER_SAMPLE, 0},
    {OP_S_WAIT_BVHCNT, COUNTER_BVH, 0},
    {OP_S_WAIT_STORECNT, COUNTER_STORE, 0},
    {OP_S_WAIT_EXPCNT, COUNTER_EXP, 0},
    {OP_S_WAIT_DSCNT, COUNTER_DS, 0},
    {OP_S_WAIT_KMCNT, COUNTER_KM, 0},
    {OP_S_WAIT_XCNT, COUNTER_X, 0},
    {OP_S_WAIT_ASYNCCNT, COUNTER_ASYNC, 0},
    {OP_S_WAIT_TENSORCNT, COUNTER_TENSOR, 0},
    {OP_S_WAIT_LOADCNT_DSCNT, COUNTER_LOAD, 8},
    {OP_S_WAIT_LOADCNT_DSCNT, COUNTER_DS, 0},
    {OP_S_WAIT_STORECNT_DSCNT, COUNTER_STORE, 8},
    {OP_S_WAIT_STORECNT_DSCNT, COUNTER_DS, 0},
    {OP_S_WAITCNT_VMCNT, COUNTER_LOAD, 0},
    {OP_S_WAITCNT_VSCNT, COUNTER_STORE, 0},
    {OP_S_WAITCNT_EXPCNT, COUNTER_EXP, 0},
    {OP_S_WAITCNT_LGKMCNT, COUNTER_DS, 0},
    {OP_S_WAITCNT_LGKMCNT, COUNTER_KM, 0},
};

static unsigned counter_width(const struct target *target, enum counter counter) {
    switch (counter) {
    case COUNTER_BVH:
    case COUNTER_EXP:
    case COUNTER_VM_VSRC: return 3;
    case COUNTER_VA_VDST: return 4;
    case COUNTER_KM: return target_in(target, FROM_GFX12) ? 5 : target_in(target, ANY_GFX9) ? 4 : 6;
    case COUNTER_DS: return target_in(target, ANY_GFX9) ? 4 : 6;
    default: return 6;
    }
}

unsigned counter_limit(const struct target *target, enum counter counter) {
    return (1U << counter_width(target, counter)) - 2;
}

static struct counts counts_of_waitcnt(const struct target *target, unsigned operand) {
    struct counts counts = counts_any();
    counts.most[COUNTER_LOAD] = (uint8_t)wait_field_get(target, WAIT_FIELD_VMCNT, operand);
    counts.most[COUNTER_EXP] = (uint8_t)wait_field_get(target, WAIT_FIELD_EXPCNT, operand);
    counts.most[COUNTER_DS] = (uint8_t)wait_field_get(target, WAIT_FIELD_LGKMCNT, operand);
    counts.most[COUNTER_KM] = counts.most[COUNTER_DS];
    return counts;
}

struct counts counts_of_wait(const struct target *target, enum mnemonic mnemonic,
                             unsigned operand) {
    struct counts counts = counts_any();
    /* On gfx12, s_waitcnt ignores its operand and waits for everything. */
    if (mnemonic == OP_S_WAIT_IDLE || (mnemonic == OP_S_WAITCNT && target_in(target, FROM_GFX12)))
        return (struct counts){{0}};
    if (mnemonic == OP_S_WAITCNT)
        return counts_of_waitcnt(target, operand);
    if (mnemonic == OP_S_WAITCNT_DEPCTR) {
        counts.most[COUNTER_VA_VDST] = (uint8_t)wait_field_get(target, WAIT_FIELD_VA_VDST, operand);
        counts.most[COUNTER_VM_VSRC] = (uint8_t)wait_field_get(target, WAIT_FIELD_VM_VSRC, operand);
        return counts;
    }
    for (size_t i = 0; i < COUNT_OF(single_waits); i++) {
        const enum counter counter = single_waits[i].counter;
        if (mnemonic == single_waits[i].mnemonic)
            counts.most[counter] =
                (uint8_t)field_get(operand, single_waits[i].shift, counter_width(target, counter));
    }
    return counts;
}

struct wait_text ds_wait_text(const struct target *target, unsigned left) {
    struct wait_text wait;
    snprintf(wait.text, sizeof wait.text,
             target_in(target, FROM_GFX12) ? "s_wait_dscnt %u" : "s_waitcnt lgkmcnt(%u)",
             MIN(left, counter_limit(target, COUNTER_DS)));
    return wait;
}
