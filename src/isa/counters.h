/* What a wait instruction waits for. */
#ifndef ISA_COUNTERS_H
#define ISA_COUNTERS_H

#include "isa/insn.h"

/* By their names on gfx12. Before that, vmcnt is COUNTER_LOAD, vscnt is COUNTER_STORE, and lgkmcnt
 * is both COUNTER_DS and COUNTER_KM. */
enum counter {
    COUNTER_LOAD,
    COUNTER_SAMPLE,
    COUNTER_BVH,
    COUNTER_STORE,
    COUNTER_EXP,
    COUNTER_DS,
    COUNTER_KM,
    COUNTER_X,
    COUNTER_ASYNC,
    COUNTER_TENSOR,
    COUNTER_VA_VDST,
    COUNTER_VM_VSRC,
    COUNTER_COUNT,
};

enum { ANY_COUNT = UINT8_MAX };

/* How high each counter may be once a wait is over. */
struct counts {
    uint8_t most[COUNTER_COUNT];
};

static inline struct counts counts_any(void) {
    struct counts counts;
    memset(&counts, ANY_COUNT, sizeof counts);
    return counts;
}

/* `operand` is the instruction's immediate, plus its register if it has one. */
struct counts counts_of_wait(const struct target *target, enum mnemonic mnemonic, unsigned operand);

/* The highest count that a wait can ask for and still wait. */
unsigned counter_limit(const struct target *target, enum counter counter);

/* Whether a cache instruction counts as a load. LLVM 22 counts only global_inv, but its fences wait
 * for buffer_wbl2 with vmcnt, and later versions count that too. */
static inline bool cache_control_counts_as_load(enum mnemonic mnemonic) {
    return mnemonic == OP_GLOBAL_INV || mnemonic == OP_BUFFER_WBL2;
}

/* Whether of two vector loads into one register the later one wins. From gfx12 they only count down
 * in order. LLVM's name for this is vmem-write-vgpr-in-order. */
static inline bool loads_write_in_order(const struct target *target) {
    return !target_in(target, FROM_GFX12);
}

/* Whether an instruction may use one half of a VGPR while a load fills the other. gfx11's loads may
 * still spoil a VALU's use of it. */
static inline bool halves_are_apart(const struct target *target, bool is_valu) {
    return target_in(target, is_valu ? FROM_GFX12 : FROM_GFX11);
}

/* Spells the wait that leaves `left` DS instructions under way. */
struct wait_text {
    char text[40];
};
struct wait_text ds_wait_text(const struct target *target, unsigned left);

#endif
