/* Between a row's values and scalar registers. An instruction that runs once gets the first lane's
 * values, and all lanes show its result. One that runs for each lane gets and gives that lane's. A
 * vector instruction's lane mask has a bit from each row: its sign. */
#include "conform/scaffold.h"

static struct operand part_of(struct operand registers, unsigned index) {
    return (struct operand){(uint16_t)(registers.code + index), 1};
}

static bool is_lane_mask(const struct scaffold *scaffold, struct use use) {
    return !scaffold->loops && (use.operand.type == TYPE_MASK || use.slot == SLOT_COUNT);
}

/* VCC and EXEC are written whole, since gfx9 updates VCCZ only then. */
static bool needs_go_between(struct operand operand) {
    return operand.code >= REG_VCC;
}

static unsigned bits_of(struct operand operand) {
    return 32U * operand.count;
}

void scaffold_feed_scalar(struct scaffold *scaffold, struct use use) {
    const struct operand to = use.operand;
    if (is_lane_mask(scaffold, use)) {
        scaffold_add(scaffold, STAGE_FETCH, "v_cmp_gt_i32 %s, 0, %s", NAME(scaffold, to),
                     NAME(scaffold, scaffold_new_input(scaffold, 1)));
        return;
    }
    const struct operand input = scaffold_new_input(scaffold, to.count);
    const struct operand held = needs_go_between(to) ? scaffold_new_sgprs(scaffold, to.count) : to;
    for (unsigned i = 0; i < to.count; i++) {
        if (scaffold->loops)
            scaffold_add(scaffold, STAGE_FETCH, "v_readlane_b32 s%u, %s, s%u", held.code + i,
                         NAME(scaffold, part_of(input, i)), scaffold->counter);
        else
            scaffold_add(scaffold, STAGE_FETCH, "v_readfirstlane_b32 s%u, %s", held.code + i,
                         NAME(scaffold, part_of(input, i)));
    }
    if (to.code == SOURCE_SCC)
        scaffold_add(scaffold, STAGE_ARM, "s_bitcmp1_b32 s%u, 31", held.code);
    else if (needs_go_between(to))
        scaffold_add(scaffold, STAGE_ARM, "s_mov_b%u %s, %s", bits_of(to), NAME(scaffold, to),
                     NAME(scaffold, held));
}

void scaffold_show_scalar(struct scaffold *scaffold, struct use use) {
    struct operand from = use.operand;
    if (from.code == SOURCE_SCC || from.code == REG_EXEC) {
        const struct operand held = scaffold_new_sgprs(scaffold, from.count);
        if (from.code == SOURCE_SCC)
            scaffold_add(scaffold, STAGE_SAVE, "s_cselect_b32 s%u, 1, 0", held.code);
        else
            scaffold_add(scaffold, STAGE_SAVE, "s_mov_b%u %s, %s", bits_of(from),
                         NAME(scaffold, held), NAME(scaffold, from));
        from = held;
    }
    if (is_lane_mask(scaffold, use)) {
        scaffold_add(scaffold, STAGE_DELIVER, "v_cndmask_b32_e64 %s, 0, 1, %s",
                     NAME(scaffold, scaffold_new_output(scaffold, 1)), NAME(scaffold, from));
        return;
    }
    const struct operand output = scaffold_new_output(scaffold, from.count);
    for (unsigned i = 0; i < from.count; i++)
        scaffold_add(scaffold, STAGE_DELIVER,
                     scaffold->loops ? "v_writelane_b32 %s, %s, m0" : "v_mov_b32 %s, %s",
                     NAME(scaffold, part_of(output, i)), NAME(scaffold, part_of(from, i)));
}
