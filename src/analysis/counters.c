#include "analysis/counters.h"

#include "isa/symbolic/symbolic.h"

#include <stdio.h>

/* The fields of s_waitcnt_depctr, and the kind of a wait that has all those bits clear. */
static const struct {
    uint16_t bits;
    uint8_t kind;
} alu_fields[] = {
    {0x001c, KIND_WAIT_VM_VSRC}, {0xf000, KIND_WAIT_VA_VDST}, {0x0001, KIND_WAIT_SA_SDST},
    {0x0e00, KIND_WAIT_VA_SDST}, {0x0002, KIND_WAIT_VA_VCC},  {0x0e01, KIND_WAIT_SDST},
};

struct counts counts_after(const struct target *target, const struct step *step) {
    struct counts counts = counts_of_wait(target, step->op->mnemonic, step->immediate);
    if (step->kinds & KIND(VALU))
        counts.most[COUNTER_EXP] = (uint8_t)step->immediate;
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
    static const char names[][7] = {"load", "sample", "bvh", "store", "exp",
                                    "ds",   "km",     "x",   "async", "tensor"};
    if (!target_in(target, FROM_GFX12)) {
        add_waitcnt(defect, counts);
        return;
    }
    for (enum counter counter = 0; counter < COUNT_OF(names); counter++)
        if (counts.most[counter] != ANY_COUNT)
            cure_add(defect, "s_wait_%scnt %u", names[counter], counts.most[counter]);
    unsigned operand = no_alu_wait(target);
    operand = wait_field_set(target, WAIT_FIELD_VA_VDST, operand, counts.most[COUNTER_VA_VDST]);
    operand = wait_field_set(target, WAIT_FIELD_VM_VSRC, operand, counts.most[COUNTER_VM_VSRC]);
    if (operand != no_alu_wait(target))
        add_alu_wait(defect, target, operand);
}
