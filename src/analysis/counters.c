#include "analysis/counters.h"

#include "isa/symbolic/symbolic.h"

#include <stdio.h>

/* The fields of s_waitcnt_depctr, which gfx12 calls s_wait_alu. */
enum { VA_VDST_SHIFT = 12, VA_VDST_WIDTH = 4, VM_VSRC_SHIFT = 2, VM_VSRC_WIDTH = 3 };
static const struct {
    uint16_t bits;
    uint8_t kind;
} alu_fields[] = {
    {0x001c, KIND_WAIT_VM_VSRC}, {0xf000, KIND_WAIT_VA_VDST}, {0x0001, KIND_WAIT_SA_SDST},
    {0x0e00, KIND_WAIT_VA_SDST}, {0x0002, KIND_WAIT_VA_VCC},  {0x0e01, KIND_WAIT_SDST},
};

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
    case COUNTER_VA_VDST: return VA_VDST_WIDTH;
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

struct counts counts_after(const struct target *target, const struct step *step) {
    struct counts counts = counts_any();
    /* On gfx12, s_waitcnt ignores its operand and waits for everything. */
    if (step_is(step, OP_S_WAIT_IDLE) ||
        (step_is(step, OP_S_WAITCNT) && target_in(target, FROM_GFX12)))
        return (struct counts){{0}};
    if (step_is(step, OP_S_WAITCNT))
        return counts_of_waitcnt(target, step->immediate);
    if (step_is(step, OP_S_WAITCNT_DEPCTR)) {
        counts.most[COUNTER_VA_VDST] =
            (uint8_t)field_get(step->immediate, VA_VDST_SHIFT, VA_VDST_WIDTH);
        counts.most[COUNTER_VM_VSRC] =
            (uint8_t)field_get(step->immediate, VM_VSRC_SHIFT, VM_VSRC_WIDTH);
        return counts;
    }
    if (step->kinds & KIND(VALU)) /* v_interp has a wait of its own */
        counts.most[COUNTER_EXP] = (uint8_t)step->immediate;
    for (size_t i = 0; i < COUNT_OF(single_waits); i++) {
        const enum counter counter = single_waits[i].counter;
        if (step_is(step, single_waits[i].mnemonic))
            counts.most[counter] = (uint8_t)field_get(step->immediate, single_waits[i].shift,
                                                      counter_width(target, counter));
    }
    return counts;
}

uint64_t wait_kinds(const struct target *target, const struct step *step) {
    uint64_t kinds = 0;
    if (step_is(step, OP_S_WAITCNT_DEPCTR) || step_is(step, OP_S_WAIT_IDLE)) {
        for (size_t i = 0; i < COUNT_OF(alu_fields); i++)
            if (step_is(step, OP_S_WAIT_IDLE) || !(step->immediate & alu_fields[i].bits))
                kinds |= UINT64_C(1) << alu_fields[i].kind;
    }
    const struct counts counts = counts_after(target, step);
    kinds |= counts.most[COUNTER_DS] ? 0 : KIND(WAIT_LGKM);
    kinds |= counts.most[COUNTER_STORE] ? 0 : KIND(WAIT_STORES);
    if (!counts.most[COUNTER_LOAD] && !counts.most[COUNTER_EXP] && !counts.most[COUNTER_DS])
        kinds |= KIND(WAIT_ALL);
    return kinds;
}

static void add_alu_wait(struct defect *defect, const struct target *target, unsigned operand) {
    cure_add(defect, "%s 0x%04x", target_in(target, FROM_GFX12) ? "s_wait_alu" : "s_waitcnt_depctr",
             operand);
}

/* The operand with every field at its highest. gfx101x lacks one field. */
static unsigned no_alu_wait(const struct target *target) {
    return target_in(target, GFX101X) ? 0xff1f : 0xff9f;
}

void cure_add_alu_wait(struct defect *defect, const struct target *target, uint64_t kinds) {
    unsigned operand = no_alu_wait(target);
    for (size_t i = 0; i < COUNT_OF(alu_fields); i++)
        if (kinds >> alu_fields[i].kind & 1)
            operand &= ~(unsigned)alu_fields[i].bits;
    add_alu_wait(defect, target, operand);
}

static void add_waitcnt(struct defect *defect, struct counts counts) {
    const struct {
        const char *name;
        unsigned most;
    } fields[] = {{"vmcnt", counts.most[COUNTER_LOAD]},
                  {"expcnt", counts.most[COUNTER_EXP]},
                  {"lgkmcnt", MIN(counts.most[COUNTER_DS], counts.most[COUNTER_KM])}};
    char text[CURE_SIZE] = "";
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const size_t used = strlen(text);
        if (fields[i].most != ANY_COUNT)
            snprintf(text + used, sizeof text - used, " %s(%u)", fields[i].name, fields[i].most);
    }
    cure_add(defect, "s_waitcnt%s", text);
}

void cure_add_waits(struct defect *defect, const struct target *target, struct counts counts) {
    static const char names[][7] = {"load", "sample", "bvh", "store", "exp", "ds", "km", "x"};
    if (!target_in(target, FROM_GFX12)) {
        add_waitcnt(defect, counts);
        return;
    }
    for (enum counter counter = 0; counter <= COUNTER_X; counter++)
        if (counts.most[counter] != ANY_COUNT)
            cure_add(defect, "s_wait_%scnt %u", names[counter], counts.most[counter]);
    unsigned operand = no_alu_wait(target);
    operand = field_set(operand, VA_VDST_SHIFT, VA_VDST_WIDTH, counts.most[COUNTER_VA_VDST]);
    operand = field_set(operand, VM_VSRC_SHIFT, VM_VSRC_WIDTH, counts.most[COUNTER_VM_VSRC]);
    if (operand != no_alu_wait(target))
        add_alu_wait(defect, target, operand);
}
